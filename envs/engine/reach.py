"""The track and stops that a company can trace from its tokens."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from gym18xx.envs.engine.board import ALL_EDGES, EDGES, NOWHERE, Board, first_edge, opposite
from gym18xx.envs.engine.position import Position
from gym18xx.envs.engine.state import NOBODY
from gym18xx.envs.engine.tables import bit, clear, filled, has_bit

# A trace may not cross an edge twice, so in general every trace must be followed. Two quick
# floods bound the answer from below and above, and they nearly always agree.
_BELOW: Final = 0  # keeps that rule, and leaves by each side once
_ABOVE: Final = 1  # drops that rule
_EXACT: Final = 2  # keeps that rule, and follows every trace


class Reach:
    def __init__(self, board: Board, notes_entries: bool = False) -> None:
        self.company: i64 = NOBODY
        self.map_version: i64 = 0
        self.touched: Final = filled(board.hex_count)  # by hex: edges that reached track touches
        self.reached: Final = filled(len(board.stop_hex))
        self.has_route = False
        self._left: Final = filled(board.hex_count)  # by hex: edges already left by
        self._crossed: Final = filled(board.hex_count)  # by hex: edges of the current trace
        self._passing: Final = filled(len(board.stop_hex))  # stops of the current trace
        # By the side that a trace enters: the hex's edges that some such trace has not crossed.
        self.entries: Final = filled(board.hex_count * EDGES if notes_entries else i64(0))
        self.may_leave: Final = filled(board.hex_count if notes_entries else i64(0))  # at most
        self.has_all_entries = False
        self._notes_entries: Final = notes_entries
        self._mode: i64 = _BELOW
        self._origin: i64 = 0
        self._found: i64 = 0
        self._enough: i64 = 0
        self._turned_back = False

    def survey(self, pos: Position, company: i64) -> None:
        self.company = company
        self.map_version = pos.map_version
        self._enough = -1
        self._turned_back = False
        least = self._flood(pos, _BELOW)
        if self._turned_back:
            most = self._flood(pos, _ABOVE)
            if most != least:
                self._enough = most
                self._flood(pos, _EXACT)
        self._touch_own_hexes(pos)

    def sketch(self, pos: Position, company: i64) -> None:
        """Survey quickly, for a bot. On a tangled map it may miss a little."""
        self.company = company
        self.map_version = self._enough = -1
        self._flood(pos, _BELOW)
        self._touch_own_hexes(pos)

    def bound_entries(self, pos: Position, company: i64) -> None:
        """Find some of `entries`, and `may_leave`."""
        self.company = company
        self.map_version = pos.map_version
        self.has_all_entries = self._turned_back = False
        self._enough = -1
        clear(self.entries)
        self._flood(pos, _BELOW)
        if self._turned_back:
            self._flood(pos, _ABOVE)
        for hex_ in range(len(self._left)):
            self.may_leave[hex_] = self._left[hex_]

    def find_all_entries(self, pos: Position) -> None:
        self._flood(pos, _EXACT)
        self.has_all_entries = True

    def _touch_own_hexes(self, pos: Position) -> None:
        for stop in range(len(pos.tokens)):
            if has_bit(pos.tokens[stop], self.company):
                self.touched[pos.board.stop_hex[stop]] = ALL_EDGES

    def _flood(self, pos: Position, mode: i64) -> i64:
        """Trace from every token, and return how many things were found."""
        clear(self.touched)
        clear(self.reached)
        clear(self._left)
        self.has_route = False
        self._mode = mode
        self._found = 0
        for stop in range(len(pos.tokens)):
            if has_bit(pos.tokens[stop], self.company):
                self._origin = stop
                self._note(stop)
                self._leave(pos, pos.board.stop_hex[stop], pos.stop(stop).exits)
        return self._found

    def _note(self, stop: i64) -> None:
        if not self.reached[stop]:
            self.reached[stop] = 1
            self._found += 1
        if stop != self._origin and not self.has_route:
            self.has_route = True
            self._found += 1

    def _leave(self, pos: Position, hex_: i64, edges: i64) -> None:
        if self._mode != _ABOVE and edges & self._crossed[hex_]:
            self._turned_back = True
            edges &= ~self._crossed[hex_]
        while edges and self._found != self._enough:
            edge = first_edge(edges)
            edges ^= bit(edge)
            if self._mode != _EXACT and has_bit(self._left[hex_], edge):
                continue
            self._left[hex_] |= bit(edge)
            beyond, entry = pos.board.beyond[hex_ * EDGES + edge], opposite(edge)
            if beyond == NOWHERE:
                continue
            if not has_bit(self.touched[hex_], edge):
                self.touched[hex_] |= bit(edge)
                self.touched[beyond] |= bit(entry)
                self._found += 1
            self._crossed[hex_] ^= bit(edge)
            self._crossed[beyond] ^= bit(entry)
            self._enter(pos, beyond, entry)
            self._crossed[hex_] ^= bit(edge)
            self._crossed[beyond] ^= bit(entry)

    def _enter(self, pos: Position, hex_: i64, edge: i64) -> None:
        if self._notes_entries and self._mode != _ABOVE:
            self.entries[hex_ * EDGES + edge] |= ~self._crossed[hex_]
        place = pos.laid[hex_] * EDGES + edge
        if pos.board.onward[place]:
            self._leave(pos, hex_, pos.board.onward[place])
        index = pos.board.stop_at[place]
        if index == NOWHERE:
            return
        stop = pos.board.first_stop[hex_] + index
        self._note(stop)
        # A trace that starts at one of the company's own cities finds all that lies beyond it.
        if has_bit(pos.tokens[stop], self.company) or not pos.may_pass_through(self.company, stop):
            return
        if self._passing[stop] and self._mode != _ABOVE:
            self._turned_back = True
            return
        self._passing[stop] += 1
        self._leave(pos, hex_, pos.stop(stop).exits & ~bit(edge))
        self._passing[stop] -= 1


def reach_of(pos: Position, company: i64) -> Reach:
    """Return the company's reach. It holds until the map changes or another company's is asked."""
    reach = pos.reach
    if reach is None:
        reach = pos.reach = Reach(pos.board)
    if reach.company != company or reach.map_version != pos.map_version:
        reach.survey(pos, company)
    return reach


def has_route(pos: Position, company: i64) -> bool:
    return has_bit(pos.credited_route, company) or reach_of(pos, company).has_route
