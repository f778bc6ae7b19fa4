"""Reads a title's folder of data files."""

import tomllib
from importlib.resources import files
from typing import Any

from librt.vecs import vec
from mypy_extensions import i64

from gym18xx.envs.engine.board import CITY, COLOURS, FIXED, STOP_KINDS, Board, Hex, Stop, Tile
from gym18xx.envs.engine.title import Title


def read_data(package: str, name: str) -> dict[str, Any]:
    return tomllib.loads((files(package) / name).read_text(encoding="utf-8"))


def load_title(package: str) -> Title:
    supply = [
        _tile(name, colour, data)
        for colour, tiles in read_data(package, "tiles.toml").items()
        for name, data in tiles.items()
    ]
    hexes = [
        _hex(name, colour, data)
        for colour, group in read_data(package, "map.toml").items()
        for name, data in group.items()
    ]
    hexes.sort(key=lambda hex_: (hex_.row, hex_.column))
    return Title(read_data(package, "title.toml"), Board(hexes, supply))


def _edges(edges: list[int]) -> int:
    return sum(1 << edge for edge in edges)


def _stop(data: dict[str, Any]) -> Stop:
    kind = next(index for index, name in enumerate(STOP_KINDS) if name in data)
    value = data[STOP_KINDS[kind]]
    revenue = [0, *value] if isinstance(value, list) else [value] * len(COLOURS)
    slots = data.get("slots", 1) if kind == CITY else 0
    return Stop(kind, vec[i64](revenue), slots, _edges(data.get("exits", [])))


def _tile(name: str, colour: str, data: dict[str, Any]) -> Tile:
    return Tile(
        name,
        FIXED if colour in ("fixed", "offboard") else COLOURS[colour],
        data.get("label", ""),
        data.get("count", 0),
        [_stop(stop) for stop in data.get("stops", [])],
        [(one, other) for one, other in data.get("track", [])],
    )


def _hex(name: str, colour: str, data: dict[str, Any]) -> Hex:
    return Hex(
        name,
        data.get("place", ""),
        _tile(data.get("record_id", f"{name}-0"), colour, data),
        data.get("cost", 0),
        _edges(data.get("barriers", [])),
        data.get("group", ""),
    )
