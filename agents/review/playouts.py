"""Plays on from a position after each of several moves, and tells what becomes of the mover."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from gym18xx.agents.network.architecture import WIN, WORTH
from gym18xx.agents.network.policy import Policy
from gym18xx.agents.simulation import Line, start_copies
from gym18xx.envs.engine.match import Match
from gym18xx.envs.engine.state import State
from gym18xx.envs.rewards import scores_of, win_shares, worth_shares

# Cooler players repeat one line of play, whose accidents would then pass for a move's merit.
TEMPERATURE = 1.0

Values = NDArray[np.float64]  # [lines, copies, 2]: the mover's WORTH and WIN


def play_out(
    policy: Policy, match: Match, lines: Sequence[Line], copies: int, horizon: int, seed: int
) -> Values:
    """Return the mean of the network's values over the next `horizon` decisions.

    Its errors differ from one position to the next, so the mean is steadier than the last value.
    """
    seat, runner = match.state.to_act, start_copies(policy, match, lines, copies, TEMPERATURE, seed)
    count = len(lines) * copies
    worths, wins, steps = [0.0] * count, [0.0] * count, [0] * count
    for _ in range(horizon):
        if (turn := runner.decide()) is None:
            break
        for row, values in zip(turn.rows, turn.evaluator.values(turn.judged).tolist(), strict=True):
            own = values[_place_of(seat, runner.match(row).state)]
            worths[row] += own[WORTH]
            wins[row] += own[WIN]
            steps[row] += 1
        runner.play(turn)
    for row in runner.stopped:
        scores, left = scores_of(runner.match(row).state), horizon - steps[row]
        worths[row] += left * worth_shares(scores)[seat] * len(scores)
        wins[row] += left * win_shares(scores)[seat]
    runner.abandon()
    sums = np.empty((count, 2))
    sums[:, WORTH], sums[:, WIN] = worths, wins
    return sums.reshape(len(lines), copies, 2) / horizon


def _place_of(seat: int, state: State) -> int:
    """The network counts the seats leftward from the one to act."""
    return state.seats_from(state.to_act).index(seat)
