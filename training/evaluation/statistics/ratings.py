"""Bradley-Terry ratings on the Elo scale, from who finished ahead of whom."""

from collections.abc import Iterable
from math import log

import numpy as np

from gym18xx.training.evaluation.statistics.intervals import ALPHA, critical_value

ELO = 400 / log(10)
GROUPS = 200  # blocks are dealt into this many, so that memory stays flat


class Ratings:
    def __init__(self, agents: int) -> None:
        self._ahead = np.zeros((GROUPS, agents, agents))
        self._blocks = 0

    def add(self, games: Iterable[dict[int, float]]) -> None:
        """Add a block of games, each with the rank of each agent in it."""
        ahead = self._ahead[self._blocks % GROUPS]
        self._blocks += 1
        for ranks in games:
            for one, rank in ranks.items():
                for other, rival in ranks.items():
                    ahead[one, other] += (one != other) * ((rank < rival) + (rank == rival) / 2)

    def fit(self, share: float = 1.0) -> list[tuple[float, list[float]]]:
        """Return each rating, against a mean of 0, with its interval."""
        import choix

        groups, agents = self._ahead[: self._blocks], len(self._ahead[0])
        # Each agent starts with one drawn game, so that a clean sweep has a finite rating.
        prior = (1 - np.eye(agents)) / (2 * (agents - 1))
        ahead = share * groups.sum(axis=0) + prior
        strength = choix.ilsr_pairwise_dense(ahead, max_iter=10_000)
        odds = 1 / (1 + np.exp(strength[None, :] - strength[:, None]))

        def information(counts: np.ndarray) -> np.ndarray:
            weights = (counts + counts.T) * odds * odds.T
            return np.asarray(np.diag(weights.sum(axis=1)) - weights)

        # The pairs of a block are not independent, so the errors come from the blocks' scatter.
        scores = (groups - (groups + groups.transpose(0, 2, 1)) * odds).sum(axis=2)
        freedom = max(len(groups) - 1, 1)
        scatter = share * scores.T @ scores * len(groups) / freedom + information(prior)
        inverse = np.linalg.pinv(information(ahead), hermitian=True, rcond=1e-12)
        # Where the blocks show no scatter, as in a sweep, the model's own errors are the larger.
        variance = np.maximum(np.diag(inverse @ scatter @ inverse), np.diag(inverse))
        margins = critical_value(ALPHA, freedom) * np.sqrt(variance) * ELO
        ratings = (strength - strength.mean()) * ELO
        return [
            (rating, [rating - margin, rating + margin])
            for rating, margin in zip(ratings.tolist(), margins.tolist(), strict=True)
        ]
