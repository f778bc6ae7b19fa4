"""A test that may be looked at after every observation, and stopped at any time."""

from math import log

import numpy as np

from gym18xx.training.evaluation.statistics.intervals import ALPHA

STEPS = 200  # candidate means on each side of zero
STAKES = 0.9 * 0.65 ** np.arange(10)  # parts of the purse


class SequentialTest:
    """Bounds the mean of independent values that lie between `low` < 0 and `high` > 0.

    Gamblers bet that the mean is above, or below, each candidate. Against the true mean the bets
    are fair, so by Ville's inequality their average purse ever reaches 1 / alpha with a
    probability of at most alpha. A candidate is ruled out when it does.
    """

    def __init__(self, low: float, high: float, alpha: float = ALPHA) -> None:
        self.count = 0
        self.total = 0.0
        self._low, self._high = low, high
        self._bar = log(2 * len(STAKES) / alpha)
        steps = np.arange(-STEPS + 1, STEPS) / STEPS
        self._means = np.where(steps < 0, -low, high) * steps
        self._purses = np.zeros((2, len(STAKES), len(steps)))

    def add(self, value: float) -> None:
        self.count += 1
        self.total += value
        gaps = STAKES[:, None] * (value - self._means)
        self._purses[0] += np.log1p(gaps / (self._means - self._low))
        self._purses[1] += np.log1p(-gaps / (self._high - self._means))

    def _are_rich(self, purses: np.ndarray, share: float) -> np.ndarray:
        # Gains from repeated games count for less, and losses in full, so the bound still holds.
        wealth = np.logaddexp.reduce(np.minimum(purses, share * purses), axis=1)
        return np.asarray(wealth >= self._bar)

    def sign(self, share: float = 1.0) -> int:
        """Return 1 if the mean is surely above zero, -1 if it is surely below, and else 0."""
        above, below = self._are_rich(self._purses[:, :, STEPS - 1], share)
        return int(above) - int(below)

    def interval(self, share: float = 1.0) -> list[float]:
        too_low, too_high = (self._means[out] for out in self._are_rich(self._purses, share))
        return [float(too_low.max(initial=self._low)), float(too_high.min(initial=self._high))]
