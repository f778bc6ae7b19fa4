"""A network against copies of one opponent, with the seats rotated and the calls batched."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from gym18xx.agents.loading import load_opponent
from gym18xx.agents.network.policy import Policy
from gym18xx.envs.rewards import win_shares
from gym18xx.envs.settings import Settings
from gym18xx.training.config import LEARNER
from gym18xx.training.evaluation.statistics.intervals import Repeats, wilson_interval
from gym18xx.training.runtime.meter import METER
from gym18xx.training.runtime.monitor import progress
from gym18xx.training.runtime.workers import Workers
from gym18xx.training.schedule import Games, Result, Schedule, is_bot

JOB_GAMES = 25


def _play(schedule: Schedule, policies: Mapping[str, Policy], numbers: range) -> list[Result]:
    return Games(schedule, policies, numbers).play()


def play_games(
    label: str, schedule: Schedule, policies: Mapping[str, Policy], games: int, workers: Workers
) -> Iterator[Result]:
    """Yield a schedule's first results in their order, whatever the workers."""
    jobs = (range(first, min(first + JOB_GAMES, games)) for first in range(0, games, JOB_GAMES))
    with progress(label, games) as task:
        for results in METER.map(workers, partial(_play, schedule, policies), jobs):
            yield from results
            task.update(task.done + len(results))


def measure(
    policy: Policy,
    opponent: str,
    setups: Sequence[Settings],
    games: int,
    seed: int,
    workers: Workers,
) -> dict[str, Any]:
    policies = {LEARNER: policy}
    if not is_bot(opponent):
        policies[opponent] = load_opponent(opponent, setups[0].title)
    schedule = Schedule(tuple(setups), {opponent: 1}, seed)
    wins = worth = par = 0.0
    repeats = Repeats()  # networks at a low temperature can play one game again and again
    for result in play_games(f"Against {opponent}", schedule, policies, games, workers):
        seat = result.names.index(LEARNER)
        repeats.add(str(result.fingerprint))
        wins += win_shares(result.scores)[seat]
        worth += result.scores[seat]
        par += 1 / len(result.scores)
    return {
        "opponent": opponent,
        "games": games,
        "effective_games": repeats.effective,
        "win_rate": wins / games,
        "interval": list(wilson_interval(wins * repeats.share, repeats.effective)),
        "par": par / games,
        "mean_worth": worth / games,
    }


def describe_result(row: dict[str, Any]) -> str:
    (low, high), effective = row["interval"], row.get("effective_games", row["games"])
    repeats = f". Games repeat, so they count as {effective:,.1f}"
    return (
        f"win rate {row['win_rate']:.1%} ({low:.1%} to {high:.1%}) in {row['games']:,} games "
        f"against {row['opponent']}, with a mean worth of {row['mean_worth']:,.0f}"
        f"{repeats if effective < 0.95 * row['games'] else ''}"
    )
