"""Legs: the stretches of track that join one stop to the next."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from gym18xx.envs.engine.board import EDGES, NOWHERE, Board, first_edge, opposite
from gym18xx.envs.engine.position import Position
from gym18xx.envs.engine.tables import Stack, bit, fill, filled, has_bit


class Legs:
    """The legs of one position, found as they are asked for.

    Two legs that share an edge also share an edge at a switch, or are the same leg. So a leg keeps
    only those few edges, its *gates*, for the test of overlap.
    """

    def __init__(self, board: Board) -> None:
        self.first: Final = filled(len(board.stop_hex))  # by stop: its legs are first to last - 1
        self.last: Final = filled(len(board.stop_hex))
        self.origin: Final = Stack()
        self.target: Final = Stack()
        self.gates: Final = Stack()  # leg n has those from gates_from[n] to gates_from[n + 1]
        self.gates_from: Final = Stack()
        self.sides: Final = Stack()  # likewise, the sides by which a leg leaves each hex
        self.sides_from: Final = Stack()
        self.gate_count: i64 = 0
        self._gate_at: Final = filled(board.hex_count * 6, NOWHERE)
        self._gate_edges: Final = Stack()
        self._trace: Final = Stack()
        self._crossed: Final = filled(board.hex_count)

    def reset(self) -> None:
        fill(self.first, NOWHERE)
        for gate in range(self.gate_count):
            self._gate_at[self._gate_edges.items[gate]] = NOWHERE
        self.gate_count = self._gate_edges.count = 0
        self.origin.count = self.target.count = 0
        self.gates.count = self.gates_from.count = 0
        self.sides.count = self.sides_from.count = 0
        self.gates_from.add(0)
        self.sides_from.add(0)

    def find_from(self, pos: Position, stop: i64) -> None:
        if self.first[stop] == NOWHERE:
            self.first[stop] = self.target.count
            self._follow(pos, stop, pos.board.stop_hex[stop], pos.stop(stop).exits)
            self.last[stop] = self.target.count

    def edge_out(self, leg: i64) -> i64:
        """Return the edge by which a leg leaves its origin."""
        return self.sides.items[self.sides_from.items[leg]] % 6

    def edge_in(self, leg: i64) -> i64:
        """Return the edge by which a leg enters its target."""
        return (self.sides.items[self.sides_from.items[leg + 1] - 1] + 3) % 6

    def sides_of(self, leg: i64) -> list[int]:
        span = range(self.sides_from.items[leg], self.sides_from.items[leg + 1])
        return [self.sides.items[index] for index in span]

    def _follow(self, pos: Position, origin: i64, hex_: i64, edges: i64) -> None:
        edges &= ~self._crossed[hex_]
        while edges:
            edge = first_edge(edges)
            edges ^= bit(edge)
            beyond, entry = pos.board.beyond[hex_ * EDGES + edge], opposite(edge)
            if beyond == NOWHERE:
                continue
            place = pos.laid[beyond] * EDGES + entry
            index, onward = pos.board.stop_at[place], pos.board.onward[place]
            self._trace.add(hex_ * EDGES + edge)
            if index != NOWHERE:
                self._add(pos, origin, pos.board.first_stop[beyond] + index)
            if onward:
                self._crossed[hex_] ^= bit(edge)
                self._crossed[beyond] ^= bit(entry)
                self._follow(pos, origin, beyond, onward)
                self._crossed[hex_] ^= bit(edge)
                self._crossed[beyond] ^= bit(entry)
            self._trace.count -= 1

    def _add(self, pos: Position, origin: i64, target: i64) -> None:
        if origin == target or pos.is_closed(target):
            return
        gates_before = self.gates.count
        lowest = len(self._gate_at)
        for index in range(self._trace.count):
            side = self._trace.items[index]
            facing = pos.board.across[side]
            self.sides.add(side)
            lowest = min(lowest, min(side, facing))
            if _is_switch(pos, side) or _is_switch(pos, facing):
                self._add_gate(min(side, facing))
        if self.gates.count == gates_before:
            self._add_gate(lowest)
        self.origin.add(origin)
        self.target.add(target)
        self.gates_from.add(self.gates.count)
        self.sides_from.add(self.sides.count)

    def _add_gate(self, edge: i64) -> None:
        if self._gate_at[edge] == NOWHERE:
            self._gate_at[edge] = self.gate_count
            self._gate_edges.add(edge)
            self.gate_count += 1
        self.gates.add(self._gate_at[edge])


def _is_switch(pos: Position, side: i64) -> bool:
    return has_bit(pos.layout(side // 6).switches, side % 6)
