"""What a title supplies so that its games can be played through integers and vectors."""

from __future__ import annotations

from typing import Final

from librt.vecs import vec
from mypy_extensions import i16, i64

from gym18xx.envs.engine.moves import NO_MOVE, price_of, top_price_of
from gym18xx.envs.engine.state import State
from gym18xx.envs.engine.tables import Stack

NO_ACTION: Final = -1
LARGEST_VALUE: Final = 32_000

# The rungs of the price ladder. Where two give one price, only the earlier is offered.
RUNGS: Final = ("lowest", "highest", "usual", "+5", "+10", "+25", "+50", "1/4", "1/2", "3/4")
RUNG_COUNT: Final[i64] = 10
DIGITS: Final[i64] = 10
_RAISES: Final = vec[i64]([5, 10, 25, 50])


class Block:
    """A named part of the observation: equal rows of named values, each with a scale."""

    def __init__(
        self, name: str, start: i64, rows: list[str], columns: list[tuple[str, int]]
    ) -> None:
        self.name: Final = name
        self.start: Final = start
        self.rows: Final = rows
        self.columns: Final = [column for column, _ in columns]
        self.scales: Final = [scale for _, scale in columns]
        self.width: Final[i64] = len(columns)
        self.end: Final[i64] = start + len(rows) * len(columns)


class Draft:
    """A half-made move: the actions so far, and what is left of its price range."""

    def __init__(self) -> None:
        self.actions: Final = Stack()
        self.move: i64 = NO_MOVE  # set once only its price is open
        self.lowest: i64 = 0
        self.highest: i64 = 0
        self.place: i64 = 0  # 1, 10, 100... while the price is being spelled, else 0


class Pen:
    """Writes whole numbers into one game's stretch of a shared buffer.

    One NumPy multiplication later scales all games at once, which is faster than making floats.
    """

    def __init__(self, values: vec[i16], start: i64) -> None:
        self.values: Final = values
        self.start: Final = start
        self.at: i64 = start
        self.drawn: Final = Stack()  # for the encoding to note what need not be written again

    def seek(self, place: i64) -> None:
        self.at = self.start + place

    def put(self, value: i64) -> None:
        self.values[self.at] = i16(max(-LARGEST_VALUE, min(value, LARGEST_VALUE)))
        self.at += 1

    def flag(self, value: bool) -> None:
        self.values[self.at] = i16(1) if value else i16(0)
        self.at += 1

    def bits(self, bits: i64, count: i64) -> None:
        at = self.at
        for index in range(count):
            self.values[at + index] = i16(bits >> index & 1)
        self.at = at + count

    def one_hot(self, index: i64, count: i64) -> None:
        self.bits(i64(1) << index if index >= 0 else 0, count)


class Encoding:
    """One version of a title's actions and observation. It depends on the title alone."""

    def __init__(self, title_id: str, version: i64) -> None:
        self.title_id: Final = title_id
        self.version: Final = version
        self.action_names: Final[list[str]] = []
        self.action_groups: Final[list[tuple[str, int, int]]] = []  # name, first action, count
        self.blocks: Final[list[Block]] = []
        self.action_count: i64 = 0
        self.observation_size: i64 = 0
        self.first_rung: Final = self.add_actions("price", list(RUNGS))
        self.spell_price: Final = self.add_actions("spell price", [""])
        self.first_digit: Final = self.add_actions("digit", [str(n) for n in range(DIGITS)])

    def add_actions(self, group: str, names: list[str]) -> i64:
        first = self.action_count
        self.action_names.extend([f"{group} {name}".strip() for name in names])
        self.action_groups.append((group, first, len(names)))
        self.action_count += len(names)
        return first

    def add_block(self, name: str, rows: list[str], columns: list[tuple[str, int]]) -> Block:
        block = Block(name, self.observation_size, rows, columns)
        self.blocks.append(block)
        self.observation_size = block.end
        return block

    def action_of(self, move: i64, depth: i64) -> i64:
        """Return the move's action at this depth, price apart, or NO_ACTION past its last.

        No move's actions are the start of another's.
        """
        raise NotImplementedError

    def usual_price(self, state: State, move: i64) -> i64:
        """Return a price that players often choose, such as face value."""
        raise NotImplementedError

    def observe(self, state: State, seat: i64, draft: Draft, pen: Pen) -> None:
        raise NotImplementedError

    def rung_price(self, state: State, move: i64, rung: i64) -> i64:
        """Return the price of a rung. It may lie outside the listed move's range."""
        lowest, highest = price_of(move), top_price_of(move)
        if rung < 2:
            return highest if rung else lowest
        if rung == 2:
            return self.usual_price(state, move)
        if rung < 7:
            return lowest + _RAISES[rung - 3]
        return lowest + (highest - lowest) * (rung - 6) // 4
