"""The games that decide a promotion."""

from collections import Counter

import pytest

from gym18xx.agents.loading import load_policy
from gym18xx.envs.settings import check_settings
from gym18xx.training.config import LEARNER, LeagueConfig
from gym18xx.training.gate import CHAMPION, GateSchedule, try_gate
from gym18xx.training.runtime.workers import Workers
from networks import new_policy


def setups(title, *counts):
    return tuple(check_settings(title, players, [], 0, "win", 0, 3_000) for players in counts)


def test_the_two_change_seats_at_tables_with_the_rest_of_the_population():
    schedule = GateSchedule(setups("1830", 2, 4, 6), {LEARNER: 1, CHAMPION: 1, "greedy": 2}, 0)
    other, seats, majorities = {LEARNER: CHAMPION, CHAMPION: LEARNER}, Counter(), set()
    for pair in range(60):
        (setup, seed, names), second = schedule.game(2 * pair), schedule.game(2 * pair + 1)
        assert second == (setup, seed, [other.get(name, name) for name in names])
        assert {LEARNER, CHAMPION} <= set(names)
        seats.update(names)
        majorities.add(max(names, key=names.count))
    assert majorities == seats.keys() == {LEARNER, CHAMPION, "greedy"}


@pytest.mark.parametrize("opponents", [["self"], ["heuristic", "random"]])
def test_the_edge_goes_to_the_better_of_the_two_and_is_nothing_between_equals(opponents):
    config = LeagueConfig(steps=1, opponents=opponents, gate_games=24)
    good, bad = load_policy("trained-v1", "mergers"), new_policy("mergers", 0)

    def gate(learner, champion):
        policies = {LEARNER: learner, CHAMPION: champion}
        return try_gate(config, policies, setups("mergers", 3, 4), 0, Workers())

    better = gate(good, bad)
    assert better["edge_interval"][0] > 0
    assert better["win_rate"] > better["par"] > better["champion_win_rate"]
    assert gate(bad, good)["edge"] == pytest.approx(-better["edge"])
    assert gate(good, good)["edge"] == pytest.approx(0)
