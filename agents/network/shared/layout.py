"""Where a title's observation keeps its seats and companies, read from the blocks' names."""

import re
from dataclasses import dataclass, field

from gym18xx.envs.encoding.base import Block, Encoding

SEAT = re.compile(r"\+(\d)")
MONEY = 20  # a column with at least this scale is a sum of money
MAP_BLOCKS = ("hexes", "cities", "tiles", "towns", "links", "marks", "lay hex")
# Columns that one title names otherwise than the rest.
ALIASES = {"director": "president"}
# Groups of actions whose next word is a company.
COMPANY_GROUPS = (
    *("start", "buy share", "sell", "buy bond", "sell bond", "nationalise"),
    *("expand", "capitalise", "offer share", "acquirer"),
)


@dataclass
class Columns:
    """Named values of the observation. Each has a place for every row, and one scale."""

    names: list[str] = field(default_factory=list)
    scales: list[float] = field(default_factory=list)
    places: list[list[int]] = field(default_factory=list)

    def add(self, name: str, scale: float, places: list[int]) -> None:
        self.names.append(name)
        self.scales.append(scale)
        self.places.append(places)

    def row_by_row(self) -> list[int]:
        return [place for row in zip(*self.places, strict=True) for place in row]

    def scaled(self, prefix: str = "") -> list[tuple[str, float]]:
        return [(prefix + name, scale) for name, scale in zip(self.names, self.scales, strict=True)]


def place_of(block: Block, row: int, column: str) -> int:
    return block.start + row * block.width + block.columns.index(column)


def _down(block: Block, column: int) -> list[int]:
    return list(range(block.start + column, block.end, block.width))


class Layout:
    """`stakes` are what one seat has in one company, and their rows run seat by seat."""

    def __init__(self, encoding: Encoding) -> None:
        self.encoding = encoding
        self.blocks = {block.name: block for block in encoding.blocks}
        self.seat_names = self.blocks["seats"].rows
        self.company_names = self.blocks["companies"].rows
        self.game, self.seats, self.companies, self.stakes = (Columns() for _ in range(4))
        for block in encoding.blocks:
            if block.name in MAP_BLOCKS:
                continue
            if block.rows == self.seat_names:
                for column, name in enumerate(block.columns):
                    self.seats.add(name, block.scales[column], _down(block, column))
            elif block.rows == self.company_names:
                self._add_companies(block)
            else:
                self._add_to_game(block)
        if "cities" in self.blocks:
            for place in _down(self.blocks["cities"], 0):
                self.game.add("city", 1, [place])

    def _add_companies(self, block: Block) -> None:
        for column, name in enumerate(block.columns):
            if not SEAT.search(name):
                self.companies.add(name, block.scales[column], _down(block, column))
            elif "+0" in name:
                columns = [block.columns.index(name.replace("+0", s)) for s in self.seat_names]
                stake = name.removesuffix(" +0")
                places = [place for column in columns for place in _down(block, column)]
                self.stakes.add(ALIASES.get(stake, stake), block.scales[column], places)

    def _add_to_game(self, block: Block) -> None:
        sellers = [f"seller {name}" for name in self.company_names]
        if sellers[0] in block.columns:
            self.companies.add("selling a train", 1, [place_of(block, 0, s) for s in sellers])
        for column, name in enumerate(block.columns):
            if name not in sellers and not name.startswith("hex "):
                for place in _down(block, column):
                    self.game.add(name, block.scales[column], [place])

    def company_action(self, action: int) -> tuple[int, str] | None:
        """Return the company that an action is about, and the action's name without it."""
        name = self.encoding.action_names[action]
        group = next(
            g for g, first, n in self.encoding.action_groups if first <= action < first + n
        )
        company, _, rest = name.removeprefix(group).strip().partition(" ")
        if group == "buy train":
            company, rest = rest.removeprefix("from "), company
        elif group not in COMPANY_GROUPS:
            return None
        if company not in self.company_names:
            return None
        return self.company_names.index(company), f"{group} {rest}"
