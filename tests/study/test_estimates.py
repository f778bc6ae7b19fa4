"""Estimates, corrections and verdicts, on simulated games whose truth is known."""

import numpy as np
import pytest
from scipy import stats

from gym18xx.training.evaluation.statistics.estimates import (
    average,
    difference,
    distance,
    holm,
    mean_of,
    p_value,
    spread,
)
from gym18xx.training.evaluation.study.analysis import Analysis
from gym18xx.training.evaluation.study.cells import Cell, Observed, Recipe
from gym18xx.training.evaluation.study.config import StudyConfig
from gym18xx.training.evaluation.study.wording import verdict_of


def mean(values, is_rate=False, stream=0, share=1.0):
    values = np.asarray(values, float)
    return mean_of(values, np.ones(len(values)), is_rate, stream, share)


def test_a_mean_has_students_interval_and_p_value():
    values = np.random.default_rng(0).normal(0.4, size=20)
    test = stats.ttest_1samp(values, 0)
    assert mean(values).interval() == pytest.approx(tuple(test.confidence_interval()))
    assert p_value(mean(values), lambda low, high: low > 0 or high < 0) == pytest.approx(
        test.pvalue, rel=1e-3
    )


def test_two_rates_differ_by_newcombes_interval():
    one, other = mean(np.arange(70) < 56, True), mean(np.arange(80) < 48, True, stream=1)
    assert difference(one, other).interval() == pytest.approx([0.0524, 0.3339], abs=1e-4)


def test_common_seeds_narrow_a_difference_as_a_paired_test_would():
    dice = np.random.default_rng(1)
    base = dice.normal(size=2_000)
    changed = base + dice.normal(0.1, 0.3, size=2_000)
    paired = stats.ttest_rel(changed, base).confidence_interval()
    assert difference(mean(changed), mean(base)).interval() == pytest.approx(
        tuple(paired), abs=1e-3
    )


def test_repeats_widen_an_interval_and_one_game_gives_none():
    values = np.tile([1.0, 2.0, 3.0, 4.0], 25)
    assert mean(values, share=0.04).interval() == pytest.approx(mean(values[:4]).interval())
    assert mean(values, share=0.01) is None


def test_a_spread_covers_the_truth_though_chance_inflates_it():
    dice = np.random.default_rng(2)
    for rates in ([0.25] * 4, [0.4, 0.25, 0.25, 0.1]):
        winners = dice.choice(4, (60, 200), p=rates)
        spreads = [spread([mean(row == seat, True) for seat in range(4)]) for row in winners]
        intervals = [estimate.interval() for estimate in spreads]
        assert sum(low <= np.ptp(rates) <= high for low, high in intervals) >= 55
        assert all(low > 0 for low, _ in intervals) == (np.ptp(rates) > 0)


def test_a_distance_folds_its_interval():
    estimate = mean([0, 1, 2, 3, 4])
    low, high = estimate.interval()
    assert distance(estimate, 1).interval() == pytest.approx([0, high - 1])
    assert distance(estimate, 9).interval() == pytest.approx([9 - high, 9 - low])


def test_an_average_of_spreads_or_distances_finds_nothing_in_equal_seats():
    """Chance inflates each term, and averaging does not take that away."""
    seats = {n: [mean(np.arange(26) % n == s, True, n) for s in range(n)] for n in (3, 4, 5)}
    spreads = [spread(rates) for rates in seats.values()]
    distances = [distance(rates[0], 1 / n) for n, rates in seats.items()]
    for terms in (spreads, distances):
        assert average(terms).value == pytest.approx(sum(term.value for term in terms) / 3)
        assert average(terms).interval()[0] == 0 < average(terms).value
    assert average([distance(rates[0], 1) for rates in seats.values()]).interval()[0] > 0.4


def test_distances_in_the_same_games_keep_their_correlation():
    winners = np.arange(300) % 20 // 9
    one, other = (mean(winners == seat, True) for seat in (0, 1))
    plain = difference(one, other).interval()
    for target in (0.1, 0.9):
        gap = difference(distance(one, target), distance(other, target))
        assert gap.interval() == pytest.approx(plain)


def test_rates_equally_far_on_both_sides_of_a_target_seldom_differ_in_distance():
    dice, covered = np.random.default_rng(3), 0
    for luck in dice.random((150, 200)):
        one, other = (distance(mean(luck < rate, True), 0.25) for rate in (0.27, 0.23))
        low, high = difference(one, other).interval()
        covered += low <= 0 <= high
    assert covered >= 0.92 * 150


def test_holms_correction():
    assert holm([0.01, 0.04, 0.03, 0.005]) == pytest.approx([0.03, 0.06, 0.06, 0.02])


def judge(shifts, claims, seed=0, strongest=""):
    """Each agent's games are `shift` moves longer under the new rules."""
    rules = [{"name": "old"}, {"name": "new"}]
    common = {"text": "?", "measure": "moves", "rules": "new", "against": "old"}
    agents = [{"agent": name, "strongest": name in strongest} for name in shifts]
    config = StudyConfig(agents=agents, rules=rules, claims=[common | c for c in claims])
    dice, cells = np.random.default_rng(seed), []
    for agent, shift in shifts.items():
        for name, middle in (("old", 0), ("new", shift)):
            cells.append(Cell(name, agent, Recipe("1830", (), 4, agent, "", 0, 1, 1, None), 50))
            for number, moves in enumerate(dice.normal(middle, size=50)):
                game = {"fingerprint": str(number), "end_reason": "", "forfeit": None}
                cells[-1].add(Observed(number=number, facts={"moves": [moves]}, **game))
    return Analysis(config, cells).result()["claims"]


def test_a_claim_is_supported_contradicted_or_undecided():
    claims = [{"above": 0}, {"below": 0}, {"above": 1, "below": 3}, {"above": 1.99, "below": 2.01}]
    claims.append({"above": 0, "measure": ["moves", "bankruptcy"]})  # one part is never seen
    verdicts = [claim["verdict"] for claim in judge({"a": 2}, claims)]
    assert verdicts == ["supported", "contradicted", "supported", "undecided", "undecided"]


def test_agents_that_disagree_leave_a_claim_undecided():
    [claim] = judge({"a": 2, "b": -2}, [{"above": 0}])
    assert [test["verdict"] for test in claim["agents"]] == ["supported", "contradicted"]
    assert (claim["verdict"], claim["agents_disagree"]) == ("undecided", True)


@pytest.mark.parametrize(
    ("shifts", "words"),
    [
        ({"a": 2, "B": -2}, "Contradicted by B, though weaker agents disagree"),
        ({"a": -2, "B": 2}, "Supported by B, though weaker agents disagree"),
        ({"a": 2, "B": 2}, "Supported"),
        ({"a": 2, "B": 0.15}, "Undecided, as the agents disagree"),
    ],
)
def test_where_agents_disagree_the_verdict_is_the_strongest_ones_if_it_has_one(shifts, words):
    [claim] = judge(shifts, [{"above": 0}], strongest="B")
    assert verdict_of(claim) == words
    assert words.lower().startswith(claim["verdict"])


def test_two_agents_cannot_both_be_the_strongest():
    with pytest.raises(ValueError, match="Only one of the agents"):
        judge({"a": 0, "b": 0}, [], strongest="ab")


def test_many_tests_of_nothing_seldom_give_any_verdict():
    runs = [judge(dict.fromkeys("abcdefgh", 0), [{"above": 0}], seed)[0] for seed in range(30)]
    assert sum(any(test["p"] <= 0.05 for test in run["agents"]) for run in runs) >= 6
    assert sum(any(t["verdict"] != "undecided" for t in run["agents"]) for run in runs) <= 3
