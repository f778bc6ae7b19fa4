"""Reads a title's folder of data files."""

import tomllib
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import Any

from librt.vecs import vec
from mypy_extensions import i64

from gym18xx.envs.engine.board import (
    CITY,
    COLOURS,
    FIXED,
    OFFMAP,
    STOP_KINDS,
    Board,
    Hex,
    Stop,
    Tile,
)
from gym18xx.envs.engine.title import Title

_COLOURS = COLOURS | {"fixed": FIXED, "offboard": FIXED, "offmap": OFFMAP}


def read_data(package: str, name: str) -> dict[str, Any]:
    return tomllib.loads((files(package) / name).read_text(encoding="utf-8"))


def load_title(package: str, overlays: Sequence[str] = ()) -> Title:
    """An overlay is a variant's file of changes, shaped like title.toml.

    Its table `tiles` changes tiles.toml, and each hex under `map` replaces the one of its name.
    """
    data = read_data(package, "title.toml")
    on_board = []
    for name in overlays:
        changes = read_data(package, name)
        data = _merged(data, changes)
        if "map" in changes or "tiles" in changes:
            on_board.append(name)
    return Title(data, _load_board(package, tuple(on_board), data.get("least_room", 0)))


def _merged(data: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    return data | {
        key: _merged(data.get(key, {}), value) if isinstance(value, dict) else value
        for key, value in changes.items()
    }


@cache
def _load_board(package: str, overlays: tuple[str, ...], least_room: int) -> Board:
    tiles, maps = read_data(package, "tiles.toml"), [read_data(package, "map.toml")]
    for changes in (read_data(package, name) for name in overlays):
        tiles = _merged(tiles, changes.get("tiles", {}))
        maps.append(changes.get("map", {}))
    supply = [
        _tile(name, colour, data) for colour, group in tiles.items() for name, data in group.items()
    ]
    hexes = {
        name: _hex(name, colour, data)
        for map_ in maps
        for colour, group in map_.items()
        for name, data in group.items()
    }
    for hex_ in hexes.values():
        hex_.room = max(hex_.room, least_room)
    return Board(sorted(hexes.values(), key=lambda hex_: (hex_.row, hex_.column)), supply)


def _edges(edges: list[int]) -> int:
    return sum(1 << edge for edge in edges)


def _stop(data: dict[str, Any]) -> Stop:
    kind = next(index for index, name in enumerate(STOP_KINDS) if name in data)
    value = data[STOP_KINDS[kind]]
    revenue = [0, *value] if isinstance(value, list) else [value] * len(COLOURS)
    slots = data.get("slots", 1) if kind == CITY else 0
    exits, bank = _edges(data.get("exits", [])), _edges(data.get("bank", []))
    return Stop(kind, vec[i64](revenue), slots, exits, bank, data.get("toll", 0))


def _tile(name: str, colour: str, data: dict[str, Any]) -> Tile:
    tile = Tile(
        name,
        _COLOURS[colour],
        data.get("label", ""),
        data.get("count", 0),
        [_stop(stop) for stop in data.get("stops", [])],
        [(one, other) for one, other in data.get("track", [])],
    )
    tile.successors = data.get("upgrades")
    tile.promotions = data.get("promotes", {})
    tile.rotations = _edges(data.get("rotations", range(6)))
    return tile


def _hex(name: str, colour: str, data: dict[str, Any]) -> Hex:
    hex_ = Hex(
        name,
        data.get("place", ""),
        _tile(data.get("record_id", f"{name}-0"), colour, data),
        data.get("cost", 0),
        _edges(data.get("barriers", [])),
        data.get("group", ""),
    )
    hex_.room = data.get("room", hex_.room)
    return hex_
