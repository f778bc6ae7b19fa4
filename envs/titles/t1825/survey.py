"""How a company's traces enter each hex: what the tests of an upgrade need beyond its reach."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from gym18xx.envs.engine.board import ALL_EDGES, CITY, EDGES, HALT, NOWHERE, Board, first_edge
from gym18xx.envs.engine.state import NOBODY
from gym18xx.envs.engine.tables import bit, filled, has_bit
from gym18xx.envs.titles.t1825.position import Position1825

FAR: Final = 99


class Survey:
    """The tables are by the side through which a trace enters a hex. Every trace is followed."""

    def __init__(self, board: Board) -> None:
        sides = board.hex_count * EDGES
        self.company: i64 = NOBODY
        self.map_version: i64 = 0
        self.stations: Final = filled(sides)  # the fewest cities and towns before it
        self.cities: Final = filled(sides)  # the fewest cities before it
        self.unused: Final = filled(sides)  # the hex's edges that some such trace has not left by
        self.joins_stations = False  # whether a token's city is joined to another city or a town
        self._left: Final = filled(board.hex_count)  # by hex: edges that this trace left by
        self._crossed: Final = filled(board.hex_count)  # by hex: edges of this trace
        self._passing: Final = filled(len(board.stop_hex))

    def take(self, pos: Position1825, company: i64) -> None:
        self.company = company
        self.map_version = pos.map_version
        self.joins_stations = False
        for side in range(len(self.unused)):
            self.stations[side] = self.cities[side] = FAR
            self.unused[side] = 0
        for stop in range(len(pos.tokens)):
            if has_bit(pos.tokens[stop], company):
                self._passing[stop] = 1
                self._leave(pos, pos.board.stop_hex[stop], pos.stop(stop).exits, 1, 1)
                self._passing[stop] = 0

    def _leave(self, pos: Position1825, hex_: i64, edges: i64, stations: i64, cities: i64) -> None:
        edges &= ~self._crossed[hex_]
        while edges:
            edge = first_edge(edges)
            edges ^= bit(edge)
            side = pos.board.across[hex_ * 6 + edge]
            if side == NOWHERE:
                continue
            beyond, entry = side // 6, side % 6
            self.stations[side] = min(self.stations[side], stations)
            self.cities[side] = min(self.cities[side], cities)
            self.unused[side] |= ALL_EDGES & ~self._left[beyond]
            self._cross(hex_, edge, beyond, entry)
            self._enter(pos, beyond, entry, stations, cities)
            self._cross(hex_, edge, beyond, entry)

    def _cross(self, hex_: i64, edge: i64, beyond: i64, entry: i64) -> None:
        self._left[hex_] ^= bit(edge)
        self._crossed[hex_] ^= bit(edge)
        self._crossed[beyond] ^= bit(entry)

    def _enter(self, pos: Position1825, hex_: i64, edge: i64, stations: i64, cities: i64) -> None:
        layout = pos.layout(hex_)
        if layout.onward[edge]:
            self._leave(pos, hex_, layout.onward[edge], stations, cities)
        index = layout.stop_at[edge]
        stop = pos.board.first_stop[hex_] + index
        if index == NOWHERE or self._passing[stop]:
            return
        details = layout.stops[index]
        if details.kind != HALT:
            self.joins_stations = True
            stations += 1
            cities += 1 if details.kind == CITY else 0
        # A trace that starts at one of the company's own cities finds all that lies beyond it.
        if not has_bit(pos.tokens[stop], self.company) and pos.may_pass_through(self.company, stop):
            self._passing[stop] = 1
            self._leave(pos, hex_, details.exits, stations, cities)
            self._passing[stop] = 0


def survey_of(pos: Position1825, company: i64) -> Survey:
    """Return the company's survey. It holds until the map changes or another company's is asked."""
    survey = pos.survey
    if survey is None:
        survey = pos.survey = Survey(pos.board)
    if survey.company != company or survey.map_version != pos.map_version:
        survey.take(pos, company)
    return survey
