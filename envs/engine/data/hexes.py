"""Builds a board from the data of a map and its tiles."""

from collections.abc import Iterable, Sequence

from librt.vecs import vec
from mypy_extensions import i64

from gym18xx.envs.engine.board import (
    CITY,
    COLOURS,
    FIXED,
    OFFMAP,
    STOP_KINDS,
    UNLIMITED,
    Board,
    Hex,
    Stop,
    Tile,
)
from gym18xx.envs.engine.data.schema import (
    FaceData,
    HexData,
    MapData,
    RailwayData,
    StopData,
    TileData,
    TilesData,
)

_COLOURS = COLOURS | {"fixed": FIXED, "offboard": FIXED, "offmap": OFFMAP}


def build_board(title: RailwayData, tiles: TilesData, maps: Sequence[MapData]) -> Board:
    """A hex of a later map replaces the one of its name."""
    is_flat = title.hexes == "flat"
    supply = [_tile(name, colour, data) for colour, group in tiles for name, data in group.items()]
    hexes = {
        name: _hex(name, colour, data, is_flat, title.least_room)
        for map_ in maps
        for colour, group in map_
        for name, data in group.items()
    }
    return Board(sorted(hexes.values(), key=lambda hex_: (hex_.row, hex_.column)), supply, is_flat)


def _edges(edges: Iterable[int]) -> int:
    return sum(1 << edge for edge in set(edges))


def kinds_of(data: StopData) -> list[int]:
    return [kind for kind, name in enumerate(STOP_KINDS) if getattr(data, name) is not None]


def revenues_of(data: StopData) -> list[int]:
    """Return a stop's revenue for each colour of phase."""
    value = getattr(data, STOP_KINDS[kinds_of(data)[0]])
    revenues = [0, *value] if isinstance(value, list) else [value]
    return revenues + revenues[-1:] * (len(COLOURS) - len(revenues))


def _stop(data: StopData) -> Stop:
    kind, revenue = kinds_of(data)[0], vec[i64](revenues_of(data))
    slots = data.slots if kind == CITY else 0
    exits, bank = _edges(data.exits), _edges(data.bank)
    return Stop(kind, revenue, slots, exits, bank, data.toll, data.diesel or 0)


def _face(name: str, colour: str, count: int, data: FaceData) -> Tile:
    stops = [_stop(stop) for stop in data.stops]
    tile = Tile(name, _COLOURS[colour], data.label, count, stops, data.track)
    tile.cost, tile.successors, tile.promotions = data.cost, data.upgrades, data.promotes
    return tile


def _tile(name: str, colour: str, data: TileData) -> Tile:
    tile = _face(name, colour, UNLIMITED if data.count is None else data.count, data)
    tile.rotations, tile.by_private = _edges(data.rotations), data.by_private
    return tile


def _hex(name: str, colour: str, data: HexData, is_flat: bool, least_room: int) -> Hex:
    printed = _face(data.record_id or f"{name}-0", colour, 0, data)
    hex_ = Hex(name, data.place, printed, _edges(data.barriers), data.group, is_flat)
    hex_.room = max(hex_.room, data.room, least_room)
    hex_.terrain, hex_.is_offboard = data.terrain, colour == "offboard"
    return hex_
