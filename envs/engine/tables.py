"""Small helpers for flat tables and bit sets.

Bit sets stay under 63 bits, where compiled and interpreted integers behave alike.
"""

from inspect import isfunction
from typing import Final

from librt.vecs import vec
from mypy_extensions import i64


def is_compiled() -> bool:
    return not isfunction(filled)


def filled(size: i64, value: i64 = 0) -> vec[i64]:
    return vec[i64]([value] * size)


def fill(table: vec[i64], value: i64) -> None:
    for index in range(len(table)):
        table[index] = value


def clear(table: vec[i64]) -> None:
    fill(table, 0)


def bit(index: i64) -> i64:
    return i64(1) << index


def has_bit(bits: i64, index: i64) -> bool:
    return bits >> index & 1 != 0


# The powers of two below 2 ** 66 all differ modulo 67.
_POWER_OF: Final = vec[i64]([[2**n % 67 for n in range(66)].index(max(r, 1)) for r in range(67)])


def first_bit(bits: i64) -> i64:
    return _POWER_OF[(bits & -bits) % 67]


def count_bits(bits: i64) -> i64:
    count: i64 = 0
    while bits:
        bits &= bits - 1
        count += 1
    return count


def names_in(bits: i64, names: list[str]) -> list[str]:
    return [name for index, name in enumerate(names) if has_bit(bits, index)]


def members_of(bits: i64) -> list[int]:
    return [index for index in range(63) if has_bit(bits, index)]


class Stack:
    """A list of integers that keeps its storage when `count` is lowered."""

    def __init__(self) -> None:
        self.items = vec[i64]()
        self.count: i64 = 0

    def add(self, value: i64) -> None:
        count = self.count
        if count == len(self.items):
            self._grow(count + 1)
        self.items[count] = value
        self.count = count + 1

    def resize(self, count: i64) -> None:
        """Keep the first items. Any new ones hold no particular value."""
        if count > len(self.items):
            self._grow(count)
        self.count = count

    def _grow(self, size: i64) -> None:
        items = filled(size + size // 4 + 16)
        for index in range(len(self.items)):
            items[index] = self.items[index]
        self.items = items

    def zeroed(self, count: i64) -> None:
        """Become a list of `count` zeros."""
        self.resize(count)
        items = self.items
        for index in range(count):
            items[index] = 0

    def to_list(self) -> list[int]:
        return [self.items[index] for index in range(self.count)]
