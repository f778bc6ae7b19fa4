"""Trying moves, and keeping the best of them."""

from typing import Final

from mypy_extensions import i64

from gym18xx.envs.engine.moves import NO_MOVE, at_price, price_of
from gym18xx.envs.engine.position import Position


class Picker:
    def __init__(self, bar: float = -1e18, move: i64 = NO_MOVE) -> None:
        self.score = bar
        self.move = move

    def offer(self, move: i64, score: float) -> None:
        if score > self.score:
            self.score = score
            self.move = move


class Entry:
    def __init__(self) -> None:
        self.move: i64 = NO_MOVE
        self.score = 0.0
        self.rank = 0.0


class Shortlist:
    """The few best moves, by a score and a hope of more that a closer look must settle."""

    def __init__(self, size: int) -> None:
        self.entries: Final = [Entry() for _ in range(size)]

    def clear(self) -> None:
        for entry in self.entries:
            entry.move = NO_MOVE
            entry.rank = -1e18

    def offer(self, move: i64, score: float, hope: float) -> None:
        weakest = self.entries[0]
        for entry in self.entries:
            if entry.rank < weakest.rank:
                weakest = entry
        if score + hope > weakest.rank:
            weakest.move = move
            weakest.score = score
            weakest.rank = score + hope


def after(pos: Position, move: i64) -> Position:
    """Return a copy with the move made, and nothing played on from there."""
    trial = pos.copy()
    choice = pos.step.choice_for(move)
    assert choice is not None
    choice.play(trial, at_price(move, price_of(move)))
    return trial
