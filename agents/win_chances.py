"""Each seat's chance to win, by a network's values."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from gym18xx.agents.names import TRAINED
from gym18xx.agents.network.architecture import WIN, WORTH
from gym18xx.agents.network.checkpoint import load_shipped
from gym18xx.agents.network.policy import Policy
from gym18xx.agents.runner import Runner, Sampler
from gym18xx.agents.runners import AT_ONCE, idle_runner
from gym18xx.envs.engine.match import Match
from gym18xx.envs.game import Game, match_to_judge
from gym18xx.envs.rewards import scores_of, win_shares, worth_shares


def critic_for(policy: Policy | None, title: str) -> Policy:
    """An agent that has no values of its own borrows those of `trained`."""
    if policy is not None and policy.network.has_values:
        policy.check_title(title)
        return policy
    return load_shipped(TRAINED, title)


def win_chances(policy: Policy | None, games: Sequence[Game]) -> list[list[float]]:
    """Return a row of seats for each of some games of one title. The network's calls are batched.

    A position is judged as the seat to act sees it, once any forced moves are played.
    """
    matches = [match_to_judge(game) for game in games]
    rows = [win_shares(scores_of(match.state)) for match in matches]
    going = [number for number, match in enumerate(matches) if not match.state.finished]
    for first in range(0, len(going), AT_ONCE):
        part = going[first : first + AT_ONCE]
        critic = critic_for(policy, matches[part[0]].rules.title_id)
        views = [matches[number].view(matches[number].state.to_act) for number in part]
        for number, view, values in zip(part, views, values_by_seat(critic, views), strict=True):
            odds = values[:, WIN].clip(0 if view.state.finished else 1e-9, None)
            rows[number] = (odds / odds.sum()).tolist()
    return rows


def values_by_seat(critic: Policy, matches: list[Match]) -> list[NDArray[np.float64]]:
    """Play any forced moves in at most `AT_ONCE` matches. Return each seat's WORTH and WIN."""
    runner = idle_runner(critic.network.encoding, AT_ONCE, matches[0])
    sampler = Sampler(critic.evaluator, 0, critic.is_frozen, lambda: [0.0])
    runner.abandon()
    for row, match in enumerate(matches):
        critic.check_title(match.rules.title_id)
        runner.start(row, match, [sampler] * match.state.players)
    tables = [np.zeros((match.state.players, 2)) for match in matches]
    for row in runner.stopped:
        scores = scores_of(matches[row].state)
        tables[row][:, WORTH] = np.multiply(worth_shares(scores), len(scores))
        tables[row][:, WIN] = win_shares(scores)
    if (turn := runner.decide()) is not None:
        for row, values in zip(turn.rows, critic.evaluator.values(turn.judged), strict=True):
            seats = matches[row].state.seats_from(matches[row].state.to_act)
            if len(values) >= len(seats):
                tables[row][seats] = values[: len(seats)]
            else:
                tables[row][:] = _each_for_itself(critic, runner, row)
    return tables


def _each_for_itself(critic: Policy, runner: Runner, number: int) -> list[NDArray[np.float32]]:
    """Ask a network that values only its observer about each seat's observation in turn."""
    row, encoding, values = runner.rows[number], runner.encoding, []
    state, options = row.chooser.match.state, row.chooser.options.to_list()
    for seat in range(state.players):
        row.out.begin()
        encoding.observe(state, seat, row.chooser.draft, row.out)
        seen = runner.buffers.values, encoding.observation_size, [number], [len(options)], options
        values.append(critic.evaluator.values(critic.evaluator.judge(*seen)[1])[0, 0])
    return values
