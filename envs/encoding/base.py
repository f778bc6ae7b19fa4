"""What a title supplies so that its games can be played through integers and vectors."""

from __future__ import annotations

import struct
from typing import Final

from librt.vecs import extend, vec
from mypy_extensions import i64

from gym18xx.envs.encoding.writer import Writer
from gym18xx.envs.engine.moves import NO_MOVE, price_of, top_price_of
from gym18xx.envs.engine.state import State
from gym18xx.envs.engine.tables import Stack

NO_ACTION: Final[i64] = -1

# The rungs of the price ladder. Where two give one price, only the earlier is offered.
RUNGS: Final = ("lowest", "highest", "usual", "+5", "+10", "+25", "+50", "1/4", "1/2", "3/4")
RUNG_COUNT: Final[i64] = 10
DIGITS: Final[i64] = 10
_RAISES: Final = vec[i64]([5, 10, 25, 50])


def _single(number: float) -> float:
    """Round to 32 bits, so that NumPy and the compiled loop scale to the same float."""
    return float(struct.unpack("f", struct.pack("f", number))[0])


def each(prefix: str, names: list[str], scale: int = 1) -> list[tuple[str, int]]:
    """Return a block's columns for a list of names."""
    return [(f"{prefix} {name}".strip(), scale) for name in names]


def flags(names: str) -> list[tuple[str, int]]:
    return each("", names.split(", "))


def seat_names(count: int) -> list[str]:
    return [f"+{offset}" for offset in range(count)]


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

    def places(self, column: str) -> list[int]:
        """Return a column's place in the observation, for each row."""
        return list(range(self.start + self.columns.index(column), self.end, self.width))


class Draft:
    """A half-made move: the actions so far, and what is left of its price range."""

    def __init__(self) -> None:
        self.actions: Final = Stack()
        self.move: i64 = NO_MOVE  # set once only its price is open
        self.lowest: i64 = 0
        self.highest: i64 = 0
        self.place: i64 = 0  # 1, 10, 100... while the price is being spelled, else 0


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
        self.scales = vec[float]()  # by place: what its whole number is multiplied by
        self.note_count: i64 = 0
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
        self.scales = extend(
            self.scales, [_single(1 / scale) for scale in block.scales] * len(rows)
        )
        return block

    def block(self, name: str) -> Block:
        return {block.name: block for block in self.blocks}[name]

    def add_notes(self, count: i64 = 1) -> i64:
        """Set aside notes for `Writer.has_changed`, and return the first."""
        self.note_count += count
        return self.note_count - count

    def action_of(self, move: i64, depth: i64) -> i64:
        """Return the move's action at this depth, price apart, or NO_ACTION past its last.

        No move's actions are the start of another's.
        """
        raise NotImplementedError

    def usual_price(self, state: State, move: i64) -> i64:
        """Return a price that players often choose, such as face value."""
        raise NotImplementedError

    def observe(self, state: State, seat: i64, draft: Draft, out: Writer) -> None:
        raise NotImplementedError

    def extended(self) -> Encoding:
        """Return the next version, which holds this one."""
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


class Mark:
    """A column of a block that is 0 in every row but at most one."""

    def __init__(self, encoding: Encoding, block: Block, column: str) -> None:
        self._start: Final[i64] = block.start + block.columns.index(column)
        self._width: Final = block.width
        self._note: Final = encoding.add_notes()

    def move(self, out: Writer, row: i64) -> None:
        """Mark a row, or none if it is negative."""
        old = out.noted(self._note)
        if out.has_changed(self._note, row):
            self._write(out, old, False)
            self._write(out, row, True)

    def _write(self, out: Writer, row: i64, value: bool) -> None:
        if row >= 0:
            out.seek(self._start + row * self._width)
            out.flag(value)
