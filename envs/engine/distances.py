"""The stops worth building to, and how far each is from every hex side of the empty map."""

from typing import Final

from librt.vecs import append, vec
from mypy_extensions import i64

from gym18xx.envs.engine.board import BROWN, EDGES, FIXED, NOWHERE, TOWN, WHITE, Board, Layout
from gym18xx.envs.engine.tables import filled, has_bit

FAR: Final[i64] = 16  # in half tiles


def _final_value(layout: Layout, index: i64) -> i64:
    while len(layout.upgrades) and index < len(layout.upgrades[0].stops):
        layout = layout.upgrades[0]
    return layout.stops[index].revenue[BROWN]


class Distances:
    def __init__(self, board: Board) -> None:
        self.board: Final = board
        self.final_value: Final = filled(len(board.stop_hex))
        self.targets = vec[i64]()
        for stop in range(len(board.stop_hex)):
            hex_ = board.stop_hex[stop]
            printed, index = board.layouts[board.printed[hex_]], stop - board.first_stop[hex_]
            if index >= len(printed.stops):
                continue
            self.final_value[stop] = _final_value(printed, index)
            if printed.stops[index].kind != TOWN and index == 0:
                self.targets = append(self.targets, stop)
        # By the side through which track enters a hex, and by target.
        self.distance: Final = filled(board.hex_count * EDGES * len(self.targets), FAR)
        for target in range(len(self.targets)):
            self._measure(target)
        self.is_repeat: Final = vec[i64]([int(self._repeats(layout)) for layout in board.layouts])

    def _repeats(self, layout: Layout) -> bool:
        """Say whether a lower rotation of the tile gives the same track."""
        for number in range(layout.tile * 6, layout.number):
            other = self.board.layouts[number]
            if other.exits == layout.exits and other.keeps_track_of(layout):
                return True
        return False

    def _effort(self, hex_: i64) -> i64:
        if self.board.layouts[self.board.printed[hex_]].colour == FIXED:
            return 0
        return 2 + self.board.cost[hex_] // 60

    def _measure(self, target: i64) -> None:
        board, count = self.board, len(self.targets)
        home = board.stop_hex[self.targets[target]]
        queue = [(home * EDGES + edge, self._effort(home)) for edge in range(EDGES)]
        for side, distance in queue:
            if distance >= self.distance[side * count + target]:
                continue
            self.distance[side * count + target] = distance
            facing = board.across[side]
            if facing == NOWHERE:
                continue
            hex_, exit_ = facing // EDGES, facing % EDGES
            printed = board.layouts[board.printed[hex_]]
            for edge in range(EDGES):
                if self._joins(printed, edge, exit_):
                    queue.append((hex_ * EDGES + edge, distance + self._effort(hex_)))

    def _joins(self, printed: Layout, edge: i64, other: i64) -> bool:
        if edge == other or printed.colour != FIXED:
            is_straight = (edge - other) % 3 == 0
            has_city = len(printed.stops) > 0 and printed.stops[0].kind != TOWN
            return edge != other and printed.colour == WHITE and (is_straight or not has_city)
        if has_bit(printed.onward[edge], other):
            return True
        stop = printed.stop_at[edge]
        return stop != NOWHERE and stop == printed.stop_at[other] and printed.stops[0].kind <= TOWN


_KNOWN: Final[dict[Board, Distances]] = {}


def distances_of(board: Board) -> Distances:
    if board not in _KNOWN:
        _KNOWN[board] = Distances(board)
    return _KNOWN[board]
