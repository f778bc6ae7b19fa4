"""Decides a promotion: the learner and the champion meet the league's population together."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from gym18xx.agents.network.policy import Policy
from gym18xx.envs.rewards import win_shares, worth_shares
from gym18xx.envs.settings import Settings
from gym18xx.training.config import LEARNER, LeagueConfig
from gym18xx.training.evaluation.matches import play_games
from gym18xx.training.evaluation.statistics.intervals import Repeats, Tally, wilson_interval
from gym18xx.training.runtime.workers import Workers
from gym18xx.training.schedule import Schedule

CHAMPION = "the champion"


class GateSchedule(Schedule):
    """Games come in pairs, with one seed and table, in which the two change seats."""

    def game(self, number: int) -> tuple[Settings, int, list[str]]:
        pair, is_second = divmod(number, 2)
        setup, seed, names = super().game(pair)
        first = pair // len(self.setups) % setup.players  # it is the learner's
        names[(first + 1 + seed % (setup.players - 1)) % setup.players] = CHAMPION
        other = {LEARNER: CHAMPION, CHAMPION: LEARNER} if is_second else {}
        return setup, seed, [other.get(name, name) for name in names]


def _mean_for(name: str, names: list[str], values: list[float]) -> float:
    return sum(v for own, v in zip(names, values, strict=True) if own == name) / names.count(name)


def try_gate(
    config: LeagueConfig,
    policies: Mapping[str, Policy],
    setups: Sequence[Settings],
    seed: int,
    workers: Workers,
) -> dict[str, Any]:
    """Return the learner's results. Its `edge` is its lead over the champion, in what it learns by.

    The seats that `self` would fill go to either of the two, so neither always has the majority.
    """
    population = Counter(config.opponents)
    population[CHAMPION] = population[LEARNER]
    population.update(name for name in config.opponents if name != LEARNER)
    schedule = GateSchedule(tuple(setups), population, seed, alike=config.alike)
    games = config.gate_games + config.gate_games % 2
    edge, repeats, pair = Tally(), Repeats(), []
    won = conceded = par = 0.0
    for _, names, scores, fingerprint, *_ in play_games("Gate", schedule, policies, games, workers):
        wins, worths = win_shares(scores), worth_shares(scores)
        values = [len(wins) * a + config.win_weight * b for a, b in zip(worths, wins, strict=True)]
        pair.append(_mean_for(LEARNER, names, values) - _mean_for(CHAMPION, names, values))
        if len(pair) == 2:
            edge.add([sum(pair) / 2])
            pair.clear()
        repeats.add(str(fingerprint))
        won += _mean_for(LEARNER, names, wins)
        conceded += _mean_for(CHAMPION, names, wins)
        par += 1 / len(scores)
    return {
        "games": games,
        "effective_games": repeats.effective,
        "win_rate": won / games,
        "interval": list(wilson_interval(won * repeats.share, repeats.effective)),
        "par": par / games,
        "champion_win_rate": conceded / games,
        "edge": edge.mean,
        "edge_interval": edge.interval(repeats.share),
    }


def describe_gate(row: dict[str, Any]) -> str:
    (low, high), ends = row["interval"], row["edge_interval"]
    spread = f" ({ends[0]:+.3f} to {ends[1]:+.3f})" if ends else ""
    return (
        f"win rate {row['win_rate']:.1%} ({low:.1%} to {high:.1%}) in {row['games']:,} games, "
        f"where the champion had {row['champion_win_rate']:.1%}. Its edge is "
        f"{row['edge']:+.3f}{spread}"
    )
