"""Rewards from net worths. Each kind sums to zero over the seats."""

from collections.abc import Callable
from typing import Final

from gym18xx.envs.engine.match import Match
from gym18xx.envs.engine.state import State

REWARDS: Final = ("win", "rank", "worth")
BySeat = Callable[[Match], list[float]]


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
    A function of the match may stand for the kind of reward, or for the weighted potential.
    """

    def __init__(self, kind: str | BySeat, shaping: float | BySeat) -> None:
        self.kind: Final = kind
        self.shaping: Final = shaping
        self.is_shaped: Final[bool] = not isinstance(shaping, float) or shaping != 0.0

    def standing(self, match: Match) -> list[float]:
        """Return what each seat has earned so far. A step's reward is the change in it."""
        kind, shaping = self.kind, self.shaping
        if not match.state.finished:
            if isinstance(shaping, float):
                return [shaping * share for share in worth_shares(scores_of(match.state))]
            return shaping(match)
        if not isinstance(kind, str):
            return kind(match)
        scores = scores_of(match.state)
        if kind == "win":
            return [share - 1.0 / len(scores) for share in win_shares(scores)]
        if kind == "worth":
            return worth_shares(scores)
        rivals = len(scores) - 1
        return [sum([(a > b) - (a < b) for b in scores]) / (2 * rivals) for a in scores]
