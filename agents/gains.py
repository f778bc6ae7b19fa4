"""How far `search` believes what a move gained in its copies of the game.

Against rivals that the network does not foresee, nearly all of a gain holds if the copies stay
close to those of the likeliest move, as after a tile. Once they part ways, about a fifth does.
But what neither luck nor the network's error explains counts in full.
"""

import numpy as np
from numpy.typing import NDArray

from gym18xx.agents.simulation import Values

HALF_SPREAD = 0.04  # at which half of a gain holds, however many copies show it
FEW_COPIES = 2.0  # with this many, a spread counts double
# The gain that makes up for e times less chance. The network is surer of small things.
LEAST_PRICE, PRICE_OF_SPREAD = 0.001, 0.08
USUAL_ERROR = 0.02  # of a gain, which more copies do not lessen
PRICE_OF_SURE = 0.01  # of the part of a gain that lies beyond two standard errors


class Gains:
    """Each move's values less the first move's. `depth` of those kept count as one copy."""

    def __init__(self, moves: int, depth: int) -> None:
        self._depth = depth
        self._counts, self._sums, self._squares, self._finals = np.zeros((4, moves))
        self._copies, self._copy_sums, self._copy_squares = np.zeros((3, moves))

    def add(self, moves: NDArray[np.int_], found: Values) -> None:
        """The nearest values hold most of the network's error about a move, and are left out."""
        if not found.values.size:  # time ran out
            return
        first = found.values.shape[-1] // 4
        values, is_final = found.values[..., first:], found.is_final[..., first:]
        gains = values - values[:, :1]
        self._counts[moves] += gains[:, 0].size
        self._sums[moves] += gains.sum((0, 2))
        self._squares[moves] += (gains**2).sum((0, 2))
        self._finals[moves] += (is_final & is_final[:, :1]).sum((0, 2))
        by_copy = gains.mean(2)
        self._copies[moves] += len(by_copy)
        self._copy_sums[moves] += by_copy.sum(0)
        self._copy_squares[moves] += (by_copy**2).sum(0)

    def log_odds(self) -> NDArray[np.float64]:
        """Return what to add to the logarithm of each move's chance."""
        counts = self._counts.clip(1)
        gain, final = self._sums / counts, self._finals / counts
        # A steady gain may be a steady error of the values, unless they are true results.
        spread = np.sqrt((self._squares / counts - final * gain**2).clip(0))
        doubt = spread / HALF_SPREAD * (1 + FEW_COPIES * self._depth / counts)
        held = gain / (1 + doubt) / (LEAST_PRICE + PRICE_OF_SPREAD * spread)
        return np.asarray(held + self._sure_gain() / PRICE_OF_SURE)

    def _sure_gain(self) -> NDArray[np.float64]:
        """Luck is measured about zero, so that up to four copies never suffice."""
        copies = self._copies.clip(1)
        gain, luck = self._copy_sums / copies, np.sqrt(self._copy_squares) / copies
        margin = 2 * np.hypot(luck, USUAL_ERROR)
        return np.asarray(gain - gain.clip(-margin, margin))
