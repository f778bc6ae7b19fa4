"""Rewards from net worths. Each kind sums to zero over the seats."""

from typing import Final

from gym18xx.envs.engine.errors import InputError, one_of, quote
from gym18xx.envs.engine.state import State

REWARDS: Final = ("win", "rank", "worth")


def scores_of(state: State) -> list[int]:
    return [state.score(seat) for seat in range(state.players)]


def win_shares(scores: list[int]) -> list[float]:
    """Split 1 among the winners."""
    best = max(scores)
    return [1.0 / scores.count(best) if score == best else 0.0 for score in scores]


def worth_shares(scores: list[int]) -> list[float]:
    """Return each seat's part of all the net worth, less an equal part."""
    total, par = sum(scores), 1.0 / len(scores)
    return [score / total - par if total else 0.0 for score in scores]


class Rewards:
    """A final reward, with optional shaping whose potential is a seat's `worth` reward.

    The potential counts as 0 at the end, so a game's shaping sums to a constant for each seat.
    """

    def __init__(self, kind: object, shaping: object) -> None:
        if not isinstance(kind, str) or kind not in REWARDS:
            raise InputError(f"Unknown reward {quote(kind)}. The rewards are: {one_of(REWARDS)}.")
        if isinstance(shaping, bool) or not isinstance(shaping, int | float):
            raise InputError(f"shaping must be a number, not {quote(shaping)}.")
        weight = float(shaping)
        if not 0.0 <= weight <= 1000.0:
            raise InputError(f"shaping must be from 0 to 1000, not {quote(shaping)}.")
        self.kind: Final[str] = kind
        self.shaping: Final = weight

    def standing(self, state: State) -> list[float]:
        """Return what each seat has earned so far. A step's reward is the change in it."""
        scores = scores_of(state)
        if not state.finished:
            return [self.shaping * share for share in worth_shares(scores)]
        if self.kind == "win":
            return [share - 1.0 / len(scores) for share in win_shares(scores)]
        if self.kind == "worth":
            return worth_shares(scores)
        rivals = len(scores) - 1
        return [sum([(a > b) - (a < b) for b in scores]) / (2 * rivals) for a in scores]
