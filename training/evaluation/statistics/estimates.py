"""Estimates that can be added and subtracted, with intervals at any level, and their tests.

An interval of a sum is put together from its terms' own intervals and their correlation (Zou and
Donner's method of variance estimates recovery). That keeps rates near 0 or 1 honest.
"""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field, replace
from itertools import permutations
from math import log, sqrt

import numpy as np
from numpy.typing import NDArray

from gym18xx.training.evaluation.statistics.intervals import ALPHA, critical_value, wilson_interval

LEAST_P = 1e-12
Column = NDArray[np.float64]


@dataclass(frozen=True)
class Estimate:
    value: float
    bounds: Callable[[float], tuple[float, float]]  # from alpha
    games: int
    # What each game adds to the error, by stream of seeds. Games with one seed are correlated.
    influence: dict[Hashable, Column] = field(default_factory=dict)
    is_folded: bool = False  # a spread or a distance, which chance pushes to one side
    origin: "tuple[Estimate, float] | None" = None  # of a distance: the figure, and its target

    def interval(self, alpha: float = ALPHA) -> list[float]:
        return list(self.bounds(alpha))


def mean_of(
    sums: Column, counts: Column, is_rate: bool, stream: Hashable, share: float = 1.0
) -> Estimate | None:
    """Average values, of which each game has a count. `share` discounts repeated games."""
    games, total = int(np.count_nonzero(counts)), float(counts.sum())
    size = max(games * share, 1.0)
    if games == 0 or (size < 2 and not is_rate):
        return None
    mean = float(sums.sum()) / total
    influence = (sums - mean * counts) / total
    error = sqrt(float(influence @ influence) * games / max(size - 1, 1))

    def bounds(alpha: float) -> tuple[float, float]:
        if is_rate:
            # Only where a game gives several values are they worth more than the games.
            worth = mean * (1 - mean) / error**2 if total > games and error > 1e-9 else size
            worth = min(max(worth, size), size * total / games)
            return wilson_interval(mean * worth, worth, alpha)
        # A value that never varied may still be off by one in a few games.
        margin = error * critical_value(alpha, size - 1) if error > 1e-9 else log(2 / alpha) / size
        return mean - margin, mean + margin

    return Estimate(mean, bounds, games, {stream: influence})


def _covariance(one: Estimate, other: Estimate) -> float:
    total = 0.0
    for stream in one.influence.keys() & other.influence.keys():
        shared = min(len(one.influence[stream]), len(other.influence[stream]))
        total += float(one.influence[stream][:shared] @ other.influence[stream][:shared])
    return total


def combine(terms: Sequence[tuple[float, Estimate]]) -> Estimate:
    """Return a weighted sum."""
    if len(terms) == 1 and terms[0][0] == 1:
        return terms[0][1]
    value = sum(weight * term.value for weight, term in terms)
    covariance = np.array([[a * b * _covariance(x, y) for b, y in terms] for a, x in terms])
    errors = np.sqrt(np.diag(covariance))
    # Few games can agree exactly by luck, which must not make the interval vanish.
    fewest = min(term.games for _, term in terms)
    correlation = covariance / np.maximum(np.outer(errors, errors), 1e-18) * fewest / (fewest + 2)
    np.fill_diagonal(correlation, 1)

    def bounds(alpha: float) -> tuple[float, float]:
        ends = [sorted(w * (end - term.value) for end in term.bounds(alpha)) for w, term in terms]
        down, up = (sqrt(max(side @ correlation @ side, 0)) for side in np.array(ends).T)
        return value - down, value + up

    influence: dict[Hashable, Column] = {}
    for weight, term in terms:
        for stream, column in term.influence.items():
            short, long = sorted((influence.get(stream, np.zeros(0)), weight * column), key=len)
            influence[stream] = long + np.pad(short, (0, len(long) - len(short)))
    return Estimate(value, bounds, fewest, influence)


def difference(one: Estimate, other: Estimate) -> Estimate:
    gap = combine([(1, one), (-1, other)])
    if one.origin is None or other.origin is None:
        return gap
    # Two distances rise together or in turn, by the sides of the target that their figures are on.
    # Those are unknown, but |x| - |y| is the most over x's signs of the least over y's.
    (x, x_target), (y, y_target), signs = one.origin, other.origin, (1, -1)
    sums = {(s, t): combine([(s, x), (-t, y)]) for s in signs for t in signs}

    def bounds(alpha: float) -> tuple[float, float]:
        ends = {
            (s, t): [end - s * x_target + t * y_target for end in total.bounds(alpha)]
            for (s, t), total in sums.items()
        }
        low, high = (max(min(ends[s, t][i] for t in signs) for s in signs) for i in (0, 1))
        return low, high

    return replace(gap, bounds=bounds)


def average(estimates: Sequence[Estimate]) -> Estimate:
    count = len(estimates)
    mean = combine([(1 / count, estimate) for estimate in estimates])
    if not any(estimate.is_folded for estimate in estimates):
        return mean

    # Errors that all lie on one side do not cancel, so every term's interval must hold at once.
    def bounds(alpha: float) -> tuple[float, float]:
        lows, highs = zip(*(estimate.bounds(alpha / count) for estimate in estimates), strict=True)
        return sum(lows) / count, sum(highs) / count

    return replace(mean, bounds=bounds, is_folded=True)


def spread(estimates: Sequence[Estimate]) -> Estimate:
    """Return the highest less the lowest. Chance inflates it, but not its interval's lower end."""
    gaps = [difference(one, other) for one, other in permutations(estimates, 2)]

    def bounds(alpha: float) -> tuple[float, float]:
        low = max(gap.bounds(alpha / len(gaps))[0] for gap in gaps)
        return max(low, 0.0), max(gap.bounds(alpha)[1] for gap in gaps)

    games = min(gap.games for gap in gaps)
    return Estimate(max(gap.value for gap in gaps), bounds, games, is_folded=True)


def distance(estimate: Estimate, target: float) -> Estimate:
    def bounds(alpha: float) -> tuple[float, float]:
        low, high = (end - target for end in estimate.bounds(alpha))
        return max(low, -high, 0.0), max(-low, high)

    value = abs(estimate.value - target)
    return Estimate(value, bounds, estimate.games, is_folded=True, origin=(estimate, target))


def p_value(estimate: Estimate, is_shown: Callable[[float, float], bool]) -> float:
    """Return the least alpha at which the two ends of the interval show something."""
    if not is_shown(*estimate.bounds(1 - 1e-9)):
        return 1.0
    least, most = LEAST_P, 1.0
    for _ in range(20):
        middle = sqrt(least * most)
        least, most = (least, middle) if is_shown(*estimate.bounds(middle)) else (middle, most)
    return most


def holm(p_values: Sequence[float]) -> list[float]:
    """Adjust p-values so that the chance of any false finding among them is at most alpha."""
    adjusted, highest = [1.0] * len(p_values), 0.0
    for place, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        highest = max(highest, (len(p_values) - place) * p_values[index])
        adjusted[index] = min(highest, 1.0)
    return adjusted
