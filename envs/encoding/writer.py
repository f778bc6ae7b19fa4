"""Writes observations as whole numbers, and keeps a list of the places that changed."""

from __future__ import annotations

from typing import Final

from librt.vecs import vec
from mypy_extensions import i16, i64

from gym18xx.envs.engine.tables import fill, filled

LARGEST_VALUE: Final = 32_000
_UNKNOWN: Final[i64] = -(1 << 62)
_MOST_GROUPS: Final[i64] = 96


class Changes:
    """The places of a buffer that got a new value, with that value scaled.

    It holds only so many. Once `count` is past them, the whole buffer must be read.
    """

    def __init__(self, room: i64, scales: vec[float]) -> None:
        self.scales: Final = scales  # by place in one observation
        self.places: Final = filled(room)
        self.values: Final = vec[float]([0.0] * room)
        self.count: i64 = 0


class Writer:
    """Writes into one game's stretch of a shared buffer, which persists between steps.

    One observation may write a place only once. What it skips stays as it is, and is 0 at first.
    """

    def __init__(
        self, values: vec[i16], start: i64, size: i64, notes: i64, changes: Changes
    ) -> None:
        self._values: Final = values
        self._start: Final = start
        self._size: Final = size
        self._changes: Final = changes
        self._at: i64 = start
        self._notes: Final = filled(notes)
        # The groups of flags of the last observation, in order: each one's place, then its content.
        self._groups: Final = filled(2 * _MOST_GROUPS)
        self._groups_before: i64 = 0
        self._groups_now: i64 = 0
        self.memory: object = None  # the encoding's own, which outlasts a game
        self.erase()

    def erase(self) -> None:
        """Start afresh, for a new game."""
        self.blank(0, self._size)
        fill(self._notes, _UNKNOWN)
        self._groups_now = 0

    def blank(self, start: i64, end: i64) -> None:
        values = self._values
        for place in range(self._start + start, self._start + end):
            if values[place] != 0:
                self._change(place, 0)

    def begin(self) -> None:
        self._at = self._start
        self._groups_before = self._groups_now
        self._groups_now = 0

    def has_changed(self, note: i64, value: i64) -> bool:
        """Note a value, and say whether it differs from the last. In a new game all do."""
        if self._notes[note] == value:
            return False
        self._notes[note] = value
        return True

    def noted(self, note: i64) -> i64:
        """Return a note's value. It is negative in a new game."""
        return self._notes[note]

    def seek(self, place: i64) -> None:
        self._at = self._start + place

    def skip(self, count: i64) -> None:
        self._at += count

    def put(self, value: i64) -> None:
        at = self._at
        self._at = at + 1
        if i64(self._values[at]) != value:
            self._change(at, value)

    def flag(self, value: bool) -> None:
        self.put(i64(value))

    def bits(self, bits: i64, count: i64) -> None:
        """Write a flag for each of the lowest bits. With 0 it blanks any number of places."""
        at = self._at
        self._at = at + count
        old = self._recall(at << 12 | count << 1, bits)
        if old != bits:
            self._write_bits(at, count, bits, old)

    def one_hot(self, index: i64, count: i64) -> None:
        """Write `count` flags, of which one is set, or none if `index` is not among them."""
        at = self._at
        self._at = at + count
        old = self._recall(at << 12 | count << 1 | 1, index)
        if old != index:
            self._write_one_hot(at, count, index, old)

    def _recall(self, group: i64, content: i64) -> i64:
        """Return what the last observation wrote to this group, if it came at the same point."""
        slot = self._groups_now
        if slot == 2 * _MOST_GROUPS:
            return _UNKNOWN
        self._groups_now = slot + 2
        groups = self._groups
        old = groups[slot + 1] if slot < self._groups_before and groups[slot] == group else _UNKNOWN
        if old != content:
            groups[slot] = group
            groups[slot + 1] = content
        return old

    def _write_bits(self, at: i64, count: i64, bits: i64, old: i64) -> None:
        stale = i64(-1) if old == _UNKNOWN else old ^ bits
        for place in range(at, at + count):
            if stale == 0:
                return
            if i64(self._values[place]) != bits & 1:
                self._change(place, bits & 1)
            bits >>= 1
            stale >>= 1

    def _write_one_hot(self, at: i64, count: i64, index: i64, old: i64) -> None:
        if old == _UNKNOWN:
            for place in range(at, at + count):
                if self._values[place] != 0 and place != at + index:
                    self._change(place, 0)
        elif 0 <= old < count:
            self._change(at + old, 0)
        if 0 <= index < count and self._values[at + index] != 1:
            self._change(at + index, 1)

    def _change(self, place: i64, value: i64) -> None:
        value = max(-LARGEST_VALUE, min(value, LARGEST_VALUE))
        self._values[place] = i16(value)
        changes = self._changes
        count = changes.count
        changes.count = count + 1
        if count < len(changes.places):
            changes.places[count] = place
            changes.values[count] = float(value) * changes.scales[place - self._start]
