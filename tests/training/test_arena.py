from collections import Counter

import pytest

import gym18xx
from gym18xx.training.arena import Tournament, play_game, run_arena
from gym18xx.training.statistics import wilson_interval


class Spy:
    """Plays at random, and spoils the game that it was shown."""

    def __init__(self, seed, seats):
        self.agent, self.seats = gym18xx.load_agent("random", seed), seats

    def choose(self, game):
        self.seats.add(game.to_act)
        move = self.agent.choose(game)
        game.play(move)
        return move


class Failing:
    def choose(self, game):
        raise KeyError("oops")


@pytest.mark.parametrize(
    ("wins", "games", "interval"),
    [(35, 100, (0.2636, 0.4475)), (0, 10, (0.0, 0.2775)), (400, 400, (0.9905, 1.0))],
)
def test_wilson_interval(wins, games, interval):
    assert wilson_interval(wins, games) == pytest.approx(interval, abs=1e-4)


def test_each_agent_takes_each_seat_in_turn_and_cannot_change_the_real_game():
    tournament = Tournament(("spy", "random", "random"), "1830", (), 0, max_moves=50)
    others = [lambda seed: gym18xx.load_agent("random", seed)] * 2
    taken = Counter()
    for number in range(6):
        seats = set()
        spied = play_game(tournament, [lambda seed, s=seats: Spy(seed, s), *others], number)
        assert spied == play_game(tournament, [others[0], *others], number)
        taken.update(seats)
    assert taken == {0: 2, 1: 2, 2: 2}


def test_rows_follow_the_arguments_and_win_rates_sum_to_one():
    rows = run_arena(["random", "random", "heuristic"], "1830", [], 9)["agents"]
    assert [row["name"] for row in rows] == ["random", "random", "heuristic"]
    assert sum(row["win_rate"] for row in rows) == pytest.approx(1)
    assert rows[2]["mean_worth"] > 2 * rows[0]["mean_worth"]


def test_results_depend_on_the_seed_and_not_on_the_workers():
    one, two, other = (
        run_arena(["greedy", "random", "greedy"], "1830", ["bonds"], 18, seed, workers)["agents"]
        for seed, workers in ((1, 1), (1, 2), (2, 1))
    )
    assert one == two != other


def test_a_failing_agent_is_named_with_its_game():
    tournament = Tournament(("random", "mine:Bot"), "1830", (), 0)
    makers = [lambda seed: gym18xx.load_agent("random", seed), lambda _: Failing()]
    with pytest.raises(
        gym18xx.InputError, match=r"'mine:Bot' failed in game 3: KeyError\('oops'\)"
    ):
        play_game(tournament, makers, 2)
