"""What a title supplies to be drawn: a board, and the sheets that lie beside it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import ClassVar

from gym18xx.envs.engine.match import Match
from gym18xx.envs.engine.moves import price_of, top_price_of
from gym18xx.envs.render.colours import Palette
from gym18xx.envs.render.shapes import Drawing
from gym18xx.envs.render.words import described, ranking, round_name

Connections = Sequence[Sequence[str]]  # a route: the hexes from each stop to the next
Rows = Sequence[Sequence[object]]


@dataclass(frozen=True)
class Cell:
    text: str
    style: str = ""  # "company", "strong", "faint" or "active"
    hint: str = ""


@dataclass(frozen=True)
class Sheet:
    """A table whose first row is its head."""

    name: str
    rows: list[list[Cell]]


@dataclass(frozen=True)
class Spot:
    """Where a move is made. A link has its two ends, and a hex its centre and a corner."""

    kind: str  # "hex", "stop" or "link"
    name: str
    points: list[complex] = field(default_factory=list)


@dataclass(frozen=True)
class Lay:
    """A tile as it would lie. `picture` is SVG, round the hex's centre."""

    tile: str
    track: str  # the same for rotations that cannot be told apart
    picture: str


def sheet(name: str, rows: Rows) -> list[Sheet]:
    """Make a sheet without its empty columns, or none if it has only a head."""
    cells = [[cell if isinstance(cell, Cell) else Cell(str(cell)) for cell in row] for row in rows]
    used = [column for column in zip(*cells, strict=True) if any(c.text for c in column[1:])]
    return [Sheet(name, [list(row) for row in zip(*used, strict=True)])] if used else []


class Renderer:
    """One position, for the players of these names. It shows only what every seat may know."""

    words: ClassVar[Mapping[str, str]] = {}  # for the ids that no player would say

    def __init__(self, match: Match, names: Sequence[str]) -> None:
        self.match = match
        self.names = names

    def text(self) -> str:
        """Return the position as text that a player can follow."""
        raise NotImplementedError

    def board(self, routes: Sequence[Connections] = ()) -> Drawing:
        raise NotImplementedError

    def market(self) -> Drawing | None:
        return None

    def facts(self) -> list[str]:
        """Return the round, and then such things as the phase and the bank."""
        return [round_name(self.match.state).removeprefix("the ").capitalize()]

    def notes(self) -> list[str]:
        return []

    def sheets(self) -> list[Sheet]:
        return []

    def references(self) -> list[Sheet]:
        """Return the sheets that a player looks up now and then. A picture has no room for them."""
        return []

    def colours(self) -> Palette:
        return {}

    def money(self, amount: int) -> str:
        return str(amount)

    def task(self) -> str:
        """Say what the seat to act is asked."""
        return "Choose a move."

    def spot(self, move: int) -> Spot | None:
        return None

    def lay(self, move: int) -> Lay | None:
        return None

    def tiles(self) -> list[Lay]:
        """Return each tile of the game."""
        return []

    def supply(self) -> dict[str, int | None]:
        """Return how many of each tile are left, or None for one that never runs out."""
        return {}

    def button(self, move: int) -> tuple[str, str]:
        """Return the company or item that a move is filed under, and its short label.

        A label's second line is small print.
        """
        words = described(self.match, move, self.names)
        if top_price_of(move) > price_of(move):  # the price gets a field of its own
            price = re.escape(self.money(price_of(move)))
            words = re.sub(rf"( for| of)? {price}(?!\d)", "", words, count=1)
        return "", words[0].upper() + words[1:]

    def ledger(self) -> dict[object, str]:
        """Return sentences by their subject. A log prints those that a move has changed."""
        return {}

    def payments(self, move: int, words: str) -> dict[object, str]:
        """Tell the sums that a move brings about, beyond those in its `words`.

        A sentence stands in for the ledger's on the same subject.
        """
        return {}

    def secret_in_words(self) -> str:
        """Say what all may know of the secret move that is about to be made."""
        return "make a secret move"

    def ranking(self) -> list[Sheet]:
        """Return the result, once there is one."""
        state = self.match.state
        rows = [
            [place, Cell(self.names[seat], "strong" * (place == 1)), self.money(state.score(seat))]
            for place, seat in (ranking(state) if state.finished else [])
        ]
        return sheet("Result", [["Place", "Player", "Worth"], *rows])

    def player(self, seat: int) -> Cell:
        state = self.match.state
        return Cell(self.names[seat], "" if state.finished or seat != state.to_act else "active")
