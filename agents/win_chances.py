"""Each seat's chance to win, by a network's values."""

from collections.abc import Iterator, Sequence

import numpy as np

from gym18xx.agents.names import TRAINED
from gym18xx.agents.network.architecture import WIN
from gym18xx.agents.network.checkpoint import load_shipped
from gym18xx.agents.network.policy import Policy
from gym18xx.agents.runner import Runner, Sampler
from gym18xx.agents.runners import AT_ONCE, idle_runner
from gym18xx.envs.engine.match import Match
from gym18xx.envs.game import Game, match_to_judge
from gym18xx.envs.rewards import scores_of, win_shares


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
        for row, chances in _judge(critic, views):
            rows[part[row]] = chances
    return rows


def _judge(critic: Policy, views: list[Match]) -> Iterator[tuple[int, list[float]]]:
    runner = idle_runner(critic.network.encoding, AT_ONCE, views[0])
    sampler = Sampler(critic.evaluator, 0, critic.is_frozen, lambda: [0.0])
    runner.abandon()
    for row, view in enumerate(views):
        critic.check_title(view.rules.title_id)
        runner.start(row, view, [sampler] * view.state.players)
    for row in runner.stopped:
        yield row, win_shares(scores_of(views[row].state))
    if (turn := runner.decide()) is None:
        return
    for row, values in zip(turn.rows, critic.evaluator.values(turn.judged), strict=True):
        seats = views[row].state.seats_from(views[row].state.to_act)
        odds = np.zeros(len(seats))
        if len(values) >= len(seats):
            odds[seats] = values[: len(seats), WIN]
        else:
            odds[:] = _each_for_itself(critic, runner, row)
        odds = odds.clip(1e-9, None)
        yield row, (odds / odds.sum()).tolist()


def _each_for_itself(critic: Policy, runner: Runner, number: int) -> list[float]:
    """Ask a network that values only its observer about each seat's observation in turn."""
    row, encoding, odds = runner.rows[number], runner.encoding, []
    state, options = row.chooser.match.state, row.chooser.options.to_list()
    for seat in range(state.players):
        row.out.begin()
        encoding.observe(state, seat, row.chooser.draft, row.out)
        seen = runner.buffers.values, encoding.observation_size, [number], [len(options)], options
        odds.append(float(critic.evaluator.values(critic.evaluator.judge(*seen)[1])[0, 0, WIN]))
    return odds
