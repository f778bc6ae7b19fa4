"""Keeps the best of the moves that it is shown."""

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


def after(pos: Position, move: i64) -> Position:
    """Return a copy with the move made, and nothing played on from there."""
    trial = pos.copy()
    choice = pos.step.choice_for(move)
    assert choice is not None
    choice.play(trial, at_price(move, price_of(move)))
    return trial
