"""Builds the bytes that tell one position from another."""

from typing import Any, Final

from librt.vecs import extend, vec
from mypy_extensions import i64, u8

_BLANK: Final = vec[u8]([u8(0)] * 1024)


class KeyWriter:
    """A small number takes one byte. Different runs of numbers never give the same bytes."""

    def __init__(self) -> None:
        self._bytes = _BLANK[:]
        self._count: i64 = 0

    def _make_room(self, numbers: i64) -> None:
        while self._count + 10 * numbers > len(self._bytes):
            self._bytes = extend(self._bytes, self._bytes[:])

    def add(self, number: i64) -> None:
        self._make_room(1)
        self._count = _write(self._bytes, self._count, number)

    def flag(self, value: bool) -> None:
        self.add(i64(value))

    def table(self, numbers: vec[i64]) -> None:
        self._make_room(len(numbers))
        out, count = self._bytes, self._count
        for number in numbers:
            if 0 <= number < 64:
                out[count] = u8(number << 1)
                count += 1
            else:
                count = _write(out, count, number)
        self._count = count

    def finish(self) -> bytes:
        written: Any = self._bytes[: self._count]
        return bytes(memoryview(written))


def _write(out: vec[u8], count: i64, number: i64) -> i64:
    """Write the sign and six bits, and then seven at a time. The top bit says that more follow."""
    size = ~number if number < 0 else number
    byte, rest = (size & 63) << 1 | i64(number < 0), size >> 6
    while rest:
        out[count] = u8(byte | 128)
        byte, rest, count = rest & 127, rest >> 7, count + 1
    out[count] = u8(byte)
    return count + 1
