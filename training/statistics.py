"""Win rates with their intervals."""

from math import sqrt
from statistics import NormalDist

_Z = NormalDist().inv_cdf(0.975)


def wilson_interval(wins: float, games: int) -> tuple[float, float]:
    """Return the 95% interval of a win rate. A shared win counts as its share."""
    rate, pad = wins / games, _Z**2 / games
    spread = _Z * sqrt(max(rate * (1 - rate), 0) / games + pad / (4 * games))
    low, high = ((rate + pad / 2 + sign * spread) / (1 + pad) for sign in (-1, 1))
    return max(min(low, rate), 0.0), min(max(high, rate), 1.0)
