"""The stock market's grid."""

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

# Zones accumulate: orange is also yellow, and brown is also orange.
PLAIN: Final[i64] = 0
YELLOW_ZONE: Final = 1
ORANGE_ZONE: Final = 2
BROWN_ZONE: Final = 3
_ZONES: Final = {"y": YELLOW_ZONE, "o": ORANGE_ZONE, "b": BROWN_ZONE}


class Market:
    """Cells by number, each with the cell that a marker moves to in every direction."""

    def __init__(self, rows: list[str]) -> None:
        cells = [
            (row, column, text)
            for row, line in enumerate(rows)
            for column, text in enumerate(line.split())
            if text != "-"
        ]
        places = [(row, column) for row, column, _ in cells]
        self.row: Final = vec[i64]([row for row, _ in places])
        self.column: Final = vec[i64]([column for _, column in places])
        self.price: Final = vec[i64]([int(text.rstrip("yob*")) for _, _, text in cells])
        marks = [text.rstrip("*")[-1] for _, _, text in cells]
        self.zone: Final = vec[i64]([_ZONES.get(mark, PLAIN) for mark in marks])
        starred = [cell for cell, (_, _, text) in enumerate(cells) if text.endswith("*")]
        by_price = sorted([(int(self.price[cell]), cell) for cell in starred])
        self.par_cells: Final = vec[i64]([cell for _, cell in by_price])
        self.up: Final = _moves(places, [(-1, 0)])
        self.down: Final = _moves(places, [(1, 0)])
        self.right: Final = _moves(places, [(0, 1), (-1, 0)])
        self.left: Final = _moves(places, [(0, -1), (1, 0)])

    def par_price(self, index: i64) -> i64:
        return self.price[self.par_cells[index]]


def _moves(places: list[tuple[int, int]], directions: list[tuple[int, int]]) -> vec[i64]:
    """For each cell, take the first direction that has a cell, or stay."""
    number = {place: cell for cell, place in enumerate(places)}
    targets = []
    for row, column in places:
        tried = [(row + down, column + right) for down, right in directions] + [(row, column)]
        targets.append(next(number[place] for place in tried if place in number))
    return vec[i64](targets)
