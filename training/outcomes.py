"""What a network's values should have foreseen."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gym18xx.envs.engine.match import Match
from gym18xx.envs.rewards import win_shares, worth_shares
from gym18xx.training.buffer import MOST_SEATS

MOST_EMPTY_GAMES = 100  # in a row, in which the learner has no choice


def as_each_sees(by_seat: NDArray[Any], order: Sequence[int]) -> NDArray[Any]:
    """Return [seats, seats from that one on, ...], with zeros for those absent.

    `order` is the order of turns, which some openings change.
    """
    seen = np.zeros((len(order), MOST_SEATS, *by_seat.shape[1:]), by_seat.dtype)
    for place, seat in enumerate(order):
        seen[seat, : len(order)] = np.roll(by_seat[list(order)], -place, 0)
    return seen


def outcomes_of(scores: Sequence[int], order: Sequence[int]) -> NDArray[np.float32]:
    """Return each seat's view of every seat's worth and win."""
    by_seat = np.array([worth_shares(list(scores)), win_shares(list(scores))]).T * (len(scores), 1)
    return as_each_sees(by_seat.astype(np.float32), order)


def ended_stalled(match: Match) -> bool:
    return match.state.is_opening() and match.history.count < match.max_moves


def stalled_outcomes(players: int) -> NDArray[np.float32]:
    """Each seat takes a stalled game as its own loss.

    By net worth it would be a draw or a narrow win, and then whoever buys next often does worse.
    """
    return np.repeat(outcomes_of([1] + [2] * (players - 1), range(players))[:1], players, 0)
