"""The blocks of the observation that show a hex map."""

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from gym18xx.envs.encoding.base import Encoding
from gym18xx.envs.encoding.writer import Writer
from gym18xx.envs.engine.board import CITY, EDGES, NOWHERE, Board, Layout
from gym18xx.envs.engine.position import Position
from gym18xx.envs.engine.reach import reach_of
from gym18xx.envs.engine.state import NOBODY
from gym18xx.envs.engine.steps.tokens import free_slots
from gym18xx.envs.engine.steps.track import terrain_cost
from gym18xx.envs.engine.tables import has_bit
from gym18xx.envs.engine.title import Title

_PAIRS: Final = [(one, other) for one in range(6) for other in range(one + 1, 6)]
_PAIR_COUNT: Final = 15
_MOST_TILES: Final[i64] = 20  # shown of a tile that never runs out


def printed_cities(board: Board) -> list[int]:
    kinds = [stop.kind for hex_ in board.hexes for stop in hex_.printed.stops]
    return [stop for stop, kind in enumerate(kinds) if kind == CITY]


def _joined_pairs(layout: Layout) -> i64:
    """Return a bit for each pair of edges that track joins, directly or through a stop."""
    bits: i64 = 0
    index: i64 = 0
    for one in range(EDGES):
        stop, joined = layout.stop_at[one], layout.onward[one]
        if stop != NOWHERE:
            joined |= layout.stops[stop].exits
        bits |= joined >> one + 1 << index
        index += EDGES - 1 - one
    return bits


class MapBlocks:
    def __init__(self, encoding: Encoding, title: Title, cities: list[int]) -> None:
        board = title.board
        self.cities: Final = vec[i64](cities)
        self.supply: Final = encoding.add_block("tiles", list(board.tile_named), [("left", 4)])
        self.city_block: Final = encoding.add_block(
            "cities",
            [board.stop_name(stop) for stop in cities],
            [("revenue", 50), ("free slots", 1), ("reached", 1), ("own token", 1)]
            + [(f"exit {edge}", 1) for edge in range(6)]
            + [(f"token {name}", 1) for name in title.company_names],
        )
        self.hex_block: Final = encoding.add_block(
            "hexes",
            [hex_.name for hex_ in board.hexes],
            [("touched", 1), ("colour", 3), ("cost", 100)]
            + [(f"joins {one}-{other}", 1) for one, other in _PAIRS],
        )
        self._view_note: Final = encoding.add_notes()
        self._map_note: Final = encoding.add_notes()
        self._hex_notes: Final = encoding.add_notes(board.hex_count)
        self._city_notes: Final = encoding.add_notes(len(cities))

    def observe(self, pos: Position, out: Writer) -> None:
        """Write only what has changed. Call it last, since it writes many groups of flags."""
        version = pos.map_version * 8 + pos.phase.colour
        if out.has_changed(self._map_note, version):
            out.seek(self.supply.start)
            for left in pos.supply:
                out.put(min(left, _MOST_TILES))
            self._cities(pos, out)
            self._hexes(pos, out)
        if out.has_changed(self._view_note, version * 64 + pos.operator):
            self._reach(pos, out)

    def _cities(self, pos: Position, out: Writer) -> None:
        out.seek(self.city_block.start)
        for row in range(len(self.cities)):
            stop = self.cities[row]
            details = pos.stop(stop)
            out.put(details.revenue[pos.phase.colour])
            out.put(free_slots(pos, stop))
            out.skip(2)
            marks = details.exits | pos.tokens[stop] << EDGES
            if out.has_changed(self._city_notes + row, marks):
                out.bits(marks, EDGES + pos.title.company_count)
            else:
                out.skip(EDGES + pos.title.company_count)

    def _hexes(self, pos: Position, out: Writer) -> None:
        for hex_ in range(pos.board.hex_count):
            if out.has_changed(self._hex_notes + hex_, pos.laid[hex_]):
                out.seek(self.hex_block.start + hex_ * self.hex_block.width + 1)
                layout = pos.layout(hex_)
                # A private's tile may have the track of an ordinary one, and another revenue.
                out.put(i64(4) if layout.by_private else min(layout.colour, 4))
                out.put(terrain_cost(pos, hex_))
                out.bits(_joined_pairs(layout), _PAIR_COUNT)

    def _reach(self, pos: Position, out: Writer) -> None:
        reach = None if pos.operator == NOBODY else reach_of(pos, pos.operator)
        for row in range(len(self.cities)):
            stop = self.cities[row]
            out.seek(self.city_block.start + row * self.city_block.width + 2)
            out.flag(reach is not None and reach.reached[stop] != 0)
            out.flag(reach is not None and has_bit(pos.tokens[stop], pos.operator))
        for hex_ in range(pos.board.hex_count):
            out.seek(self.hex_block.start + hex_ * self.hex_block.width)
            out.flag(reach is not None and reach.touched[hex_] != 0)
