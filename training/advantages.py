"""Turns the values along each seat's decisions into advantages, and into the values' targets."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gym18xx.agents.network.architecture import WIN, WORTH
from gym18xx.training.config import LeagueConfig

OVER = -1  # in place of a seat's next decision
STAGE = 32  # of a seat's decisions


class Trajectories(NamedTuple):
    """Decisions in the order of play. They may be a sample, where each stands for `weights`."""

    seats: NDArray[np.int64]  # a number for each seat of each game
    outcomes: NDArray[np.float32]
    weights: NDArray[np.float32]
    costs: NDArray[np.float32] | float = 0.0  # shaped as `outcomes`: those still to be paid


def lambda_returns(
    values: NDArray[np.float32], outcomes: NDArray[np.float32], nexts: NDArray[np.int64], mixes: Any
) -> NDArray[np.float32]:
    """`nexts` links each decision to its seat's next one. Nothing is discounted.

    `mixes` is lambda, for all or by decision: the part of the return that looks past its value.
    """
    returns = outcomes.copy()
    mixes = np.broadcast_to(mixes, len(nexts)).reshape(-1, *[1] * (values.ndim - 1))
    linked = np.flatnonzero(nexts != OVER)
    befores = np.full(len(nexts), OVER)
    befores[nexts[linked]] = linked
    later = np.flatnonzero(nexts == OVER)
    while len(later := later[befores[later] != OVER]):
        mix = mixes[later]
        returns[befores[later]] = (1 - mix) * values[later] + mix * returns[later]
        later = befores[later]
    return returns


def _next_decisions(seats: NDArray[np.int64]) -> NDArray[np.int64]:
    order, nexts = np.argsort(seats, kind="stable"), np.full(len(seats), OVER)
    nexts[order[:-1]] = np.where(seats[order[:-1]] == seats[order[1:]], order[1:], OVER)
    return nexts


def decisions_before(seats: NDArray[np.int64]) -> NDArray[np.int64]:
    """Count the earlier decisions of the same seat."""
    order = np.argsort(seats, kind="stable")
    counts = np.empty_like(order)
    counts[order] = np.arange(len(order)) - np.searchsorted(seats[order], seats[order])
    return counts


def evened(
    advantages: NDArray[np.float32], seats: NDArray[np.int64], power: float
) -> NDArray[np.float32]:
    """Bring the advantages of each stage of the game towards one spread.

    Late ones are far smaller and surer, and would drown among those of the middle game. A stage
    counts a seat's decisions so far, which gives away nothing of what follows.
    """
    stages, squares = decisions_before(seats) // STAGE, advantages**2
    overall = squares.mean() + 1e-12
    own = np.bincount(stages, squares) / np.bincount(stages)
    factors = (overall / (0.9 * own + 0.1 * overall)) ** (power / 2)
    return np.asarray(advantages * factors[stages], np.float32)


def advantages_and_targets(
    config: LeagueConfig, trajectories: Trajectories, values: NDArray[np.float32]
) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """A sampled decision's value counts for those left out, so a sample adds no bias."""
    seats, outcomes, weights, costs = trajectories
    # A value allows for the costs to come. Added back, they count at the step that pays them.
    nexts, values = _next_decisions(seats), values + costs
    near, far = (
        (1 - (1 - mix) * weights).clip(0) for mix in (config.gae_lambda, config.value_lambda)
    )
    gains = lambda_returns(values[:, 0], outcomes[:, 0], nexts, near) - values[:, 0]
    mixed = gains[:, WORTH] + config.win_weight * gains[:, WIN]
    targets = lambda_returns(values, outcomes, nexts, far) - costs
    return evened(mixed, seats, config.even_stages), targets
