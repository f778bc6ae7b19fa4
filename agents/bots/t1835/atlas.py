"""The empty map as a builder sees it: distances, and the effort of reaching each city."""

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from gym18xx.envs.engine.board import EDGES, FIXED, GREEN, NOWHERE, TOWN, Board, Layout
from gym18xx.envs.engine.tables import filled

FAR: Final[i64] = 14  # in half tiles


def _green_value(layout: Layout) -> i64:
    while layout.colour < GREEN and len(layout.upgrades):
        layout = layout.upgrades[0]
    return layout.stops[0].revenue[GREEN]


def _has_twin_before(board: Board, layout: Layout) -> bool:
    earlier = [board.layouts[number] for number in range(layout.tile * 6, layout.number)]
    return any(other.exits == layout.exits and other.keeps_track_of(layout) for other in earlier)


class Atlas:
    def __init__(self, board: Board) -> None:
        hexes = board.hex_count
        printed = [board.layouts[number] for number in board.printed]
        cities = [
            h for h, tile in enumerate(printed) if len(tile.stops) and tile.stops[0].kind != TOWN
        ]
        self.cities: Final = vec[i64](cities)  # hexes, off-board areas included
        self.values: Final = vec[i64]([_green_value(printed[hex_]) for hex_ in cities])
        self.steps: Final = vec[i64]([n for h in range(hexes) for n in board.distances_from(h)])
        self.is_twin: Final = vec[i64]([int(_has_twin_before(board, t)) for t in board.layouts])
        self.effort: Final = filled(len(cities) * hexes, FAR)  # by city and the hex to start on
        for number, city in enumerate(cities):
            self._spread(board, number * hexes, city, 0)

    def _spread(self, board: Board, row: i64, hex_: i64, effort: i64) -> None:
        is_fixed = board.layouts[board.printed[hex_]].colour == FIXED
        effort += 1 if is_fixed else 2 + board.cost[hex_] // 40
        if effort < self.effort[row + hex_]:
            self.effort[row + hex_] = effort
            for side in range(hex_ * EDGES, (hex_ + 1) * EDGES):
                facing = board.across[side]
                if facing != NOWHERE and board.across[facing] == side:
                    self._spread(board, row, facing // EDGES, effort)


_ATLASES: Final[dict[Board, Atlas]] = {}


def atlas_for(board: Board) -> Atlas:
    atlas = _ATLASES.get(board)
    if atlas is None:
        atlas = _ATLASES[board] = Atlas(board)
    return atlas
