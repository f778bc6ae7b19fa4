"""Means and win rates with their intervals, from games that need not be independent."""

from collections.abc import Sequence
from math import inf, sqrt
from statistics import NormalDist

ALPHA = 0.05
MOST_TRACKED = 2_048  # a game that repeats often is among the first that are seen
PRIOR_BLOCKS = 4  # the weight of "games are independent", against what the blocks show


def critical_value(alpha: float, freedom: float = inf) -> float:
    """Return the standard errors on each side of a two-sided interval."""
    if freedom == inf:
        return -NormalDist().inv_cdf(alpha / 2)
    from scipy.special import stdtrit

    return -float(stdtrit(freedom, alpha / 2))


def wilson_interval(wins: float, games: float, alpha: float = ALPHA) -> tuple[float, float]:
    """Return the interval of a win rate. A shared win counts as its share."""
    z = critical_value(alpha)
    rate, pad = wins / games, z**2 / games
    spread = z * sqrt(max(rate * (1 - rate), 0) / games + pad / (4 * games))
    low, high = ((rate + pad / 2 + sign * spread) / (1 + pad) for sign in (-1, 1))
    return max(min(low, rate), 0.0), min(max(high, rate), 1.0)


class Repeats:
    """Counts how many independent games a sample is worth, when some games are the same."""

    def __init__(self) -> None:
        self.games = 0
        self._squares = 0
        self._seen: dict[str, int] = {}

    def add(self, fingerprint: str) -> None:
        before = self._seen.get(fingerprint, 0)
        if before or len(self._seen) < MOST_TRACKED:
            self._seen[fingerprint] = before + 1
        self.games += 1
        self._squares += 2 * before + 1

    @property
    def effective(self) -> float:
        """Kish's effective size: 1 if all games are the same, and their number if none are."""
        return self.games**2 / self._squares if self.games else 0.0

    @property
    def share(self) -> float:
        return self.effective / self.games if self.games else 1.0


class Tally:
    """A mean of values that come in blocks. Only the blocks are independent."""

    def __init__(self) -> None:
        self.count = self.blocks = 0
        self.total = self._squares = 0.0
        self._block_squares = self._products = self._size_squares = 0.0

    def add(self, values: Sequence[float]) -> None:
        if values:
            total = sum(values)
            self.blocks += 1
            self.count += len(values)
            self.total += total
            self._squares += sum(value * value for value in values)
            self._block_squares += total * total
            self._products += total * len(values)
            self._size_squares += len(values) ** 2

    @property
    def mean(self) -> float | None:
        return self.total / self.count if self.count else None

    def _scatter(self) -> float:
        return max(self._squares - self.total**2 / self.count, 0.0)

    def _size(self, share: float) -> float:
        """Return how many independent values these are worth. `share` discounts repeated games."""
        mean, scatter, size = self.total / self.count, self._scatter(), float(self.count)
        if self.blocks > 1 and scatter > 1e-9 * self._squares:
            between = self._block_squares - 2 * mean * self._products + mean**2 * self._size_squares
            seen = self.blocks * max(between, 0.0) / scatter
            size /= (seen + PRIOR_BLOCKS) / (self.blocks - 1 + PRIOR_BLOCKS)
        return size if share == 1 else min(size, max(self.count * share, 1.0))

    def rate_interval(self, share: float = 1.0) -> list[float]:
        if not self.count:
            return [0.0, 1.0]
        size = self._size(share)
        # The size is itself estimated, which Student's t allows for.
        freedom = self.blocks - 1 + PRIOR_BLOCKS
        if size > 1 and self.blocks < self.count:
            size *= (critical_value(ALPHA) / critical_value(ALPHA, freedom)) ** 2
        return list(wilson_interval(size * self.total / self.count, size))

    def interval(
        self, share: float = 1.0, limits: tuple[float, float] | None = None
    ) -> list[float] | None:
        """Return the interval of the mean. Under two independent values give none."""
        if self.blocks < 2 or (size := self._size(share)) < 2:
            return None
        mean, freedom = self.total / self.count, min(self.blocks - 1 + PRIOR_BLOCKS, size - 1)
        margin = critical_value(ALPHA, freedom) * sqrt(self._scatter() / (self.count - 1) / size)
        if limits is None:
            return [mean - margin, mean + margin]
        # A value that was never seen may still come up in 3 of `size` games.
        low, high = limits
        down, up = max(margin, 3 * (mean - low) / size), max(margin, 3 * (high - mean) / size)
        return [max(mean - down, low), min(mean + up, high)]
