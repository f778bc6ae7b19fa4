"""The intervals and tests keep their promises, on simulated games whose truth is known."""

import numpy as np
import pytest

from gym18xx.agents.loading import agent_maker
from gym18xx.training.evaluation.arena import Tournament
from gym18xx.training.evaluation.arena.playing import Outcome
from gym18xx.training.evaluation.arena.standings import Standings
from gym18xx.training.evaluation.statistics import wilson_interval
from gym18xx.training.evaluation.statistics.intervals import Repeats, Tally
from gym18xx.training.evaluation.statistics.ratings import ELO, Ratings
from gym18xx.training.evaluation.statistics.sequential import SequentialTest
from one_game import play_game


def covers(interval, truth):
    return interval[0] <= truth <= interval[1]


@pytest.mark.parametrize(
    ("wins", "games", "interval"),
    [(35, 100, (0.2636, 0.4475)), (0, 10, (0.0, 0.2775)), (400, 400, (0.9905, 1.0))],
)
def test_wilson_interval(wins, games, interval):
    assert wilson_interval(wins, games) == pytest.approx(interval, abs=1e-4)


def test_four_copies_of_an_agent_cover_par_in_95_of_100_tournaments():
    makers, covered = [agent_maker("random")] * 4, 0
    for seed in range(300):
        tournament = Tournament(("random",) * 4, "mergers", (), seed, max_moves=25)
        standings = Standings(tournament)
        for number in range(40):
            standings.add(play_game(tournament, makers, number))
        covered += covers(standings.result()["agents"][0]["interval"], 0.25)
    assert 0.92 <= covered / 300 <= 0.98


@pytest.mark.parametrize(("seats", "form"), [(0, 0), (2, 0), (0, 2)])
def test_intervals_hold_when_seats_or_seeds_matter(seats, form):
    """`form` is how much an agent's seed changes its strength for a whole rotation."""
    dice, covered = np.random.default_rng(0), np.zeros(2)
    seat_of = (np.arange(4)[:, None] + np.arange(4)) % 4
    for _ in range(600):
        worths = seats * (seat_of == 0) + dice.normal(size=(40, 4, 4))
        worths += form * dice.normal(size=(40, 1, 4))
        wins, means = Tally(), Tally()
        for won, worth in zip(worths.argmax(axis=2) == 0, worths[:, :, 0], strict=True):
            wins.add(won.tolist())
            means.add(worth.tolist())
        covered += covers(wins.rate_interval(), 0.25), covers(means.interval(), seats / 4)
    assert all(0.92 <= rate <= 0.98 for rate in covered / 600)


def test_the_effective_size_of_a_sample_with_repeats():
    repeats = Repeats()
    for fingerprint in "aabc":
        repeats.add(fingerprint)
    assert repeats.effective == pytest.approx(16 / 6)


def test_a_repeated_win_decides_nothing():
    tournament = Tournament(("a", "b"), "1830", (), 0)
    for distinct, verdict in ((2, "undecided"), (400, "better")):
        standings = Standings(tournament, has_duel=True)
        for number in range(400):
            game = (tournament.lineup(number), [None] * 2, "", str(number % distinct))
            scores = [1 - agent for agent in game[0]]
            standings.add(Outcome(number, game[0], scores, *game[1:], [1, 1], [0, 0]))
        assert standings.result()["comparison"]["verdict"] == verdict


def test_looking_after_every_value_errs_in_under_5_of_100_runs_and_finds_a_real_lead():
    dice = np.random.default_rng(1)

    def run(rate):
        test = SequentialTest(-1 / 3, 1)
        for wins in dice.binomial(4, rate, 150):
            test.add(wins / 4 - (4 - wins) / 12)
            if test.sign():
                break
        return test

    assert sum(run(0.25).sign() != 0 for _ in range(100)) <= 5
    leads = [run(0.4) for _ in range(20)]
    assert all(test.sign() == 1 for test in leads)
    assert sum(covers(test.interval(), 0.2) for test in leads) >= 19


def test_ratings_recover_known_strengths():
    dice, truth, covered = np.random.default_rng(2), np.array([-150, -50, 0, 50, 150]), 0
    for _ in range(60):
        ratings = Ratings(5)
        for _ in range(50):
            table = dice.choice(5, 3, replace=False)
            games = -truth[table] / ELO - dice.gumbel(size=(3, 3))
            ratings.add(dict(zip(table, ranks, strict=True)) for ranks in games)
        covered += sum(covers(row[1], own) for row, own in zip(ratings.fit(), truth, strict=True))
    assert 0.92 <= covered / 300 <= 0.99


def test_a_sweep_has_a_finite_rating_and_a_wide_interval():
    ratings = Ratings(2)
    for _ in range(10):
        ratings.add([{0: 1, 1: 2}])
    (rating, (low, high)), _ = ratings.fit()
    assert rating == pytest.approx(ELO * np.log(10.5 / 0.5) / 2)
    assert high - low > 400
