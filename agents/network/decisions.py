"""Decisions as a network reads them, as whole numbers and far smaller than observations."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gym18xx.agents.network.architecture import NO_SITE, Architecture, Inputs
from gym18xx.agents.network.ops import Array
from gym18xx.envs.settings import scales_of


def _spans(counts: NDArray[Any], rows: NDArray[Any]) -> NDArray[np.int64]:
    """Return the items of some rows, where each row of all has `counts` items in turn."""
    wanted = counts[rows]
    shifts = (np.cumsum(counts) - counts)[rows] - (np.cumsum(wanted) - wanted)
    return np.asarray(np.repeat(shifts, wanted) + np.arange(wanted.sum()))


@dataclass(frozen=True)
class Decisions:
    values: Array  # [decisions, the network's places]. A learner keeps these on its device.
    counts: NDArray[np.int64]  # by decision: its options
    actions: NDArray[np.int16]  # by option
    fact_counts: NDArray[np.int64]  # by decision: its options that have facts
    facts: NDArray[np.int16]

    @classmethod
    def read(
        cls,
        network: Architecture,
        raw: NDArray[np.int16],
        rows: ArrayLike,
        counts: ArrayLike,
        actions: ArrayLike,
    ) -> Self:
        """Read some rows of raw observations, each with its count of options."""
        rows, counts, actions = (np.asarray(a, np.int64) for a in (rows, counts, actions))
        sites = network.site_of[actions]
        owners = np.repeat(np.arange(len(rows)), counts)[sites != NO_SITE]
        places = network.fact_places[sites[sites != NO_SITE]] + raw.shape[1] * rows[owners, None]
        return cls(
            raw.take(network.places, 1)[rows],
            counts,
            actions.astype(np.int16),
            np.bincount(owners, minlength=len(rows)),
            raw.reshape(-1)[places],
        )

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        fields = zip(*(vars(part).values() for part in parts), strict=True)
        return cls(*map(np.concatenate, fields)) if len(parts) > 1 else parts[0]

    def __len__(self) -> int:
        return len(self.counts)

    def options_of(self, rows: NDArray[Any]) -> NDArray[np.int64]:
        return _spans(self.counts, rows)

    def take(self, rows: NDArray[Any]) -> Self:
        return type(self)(
            self.values[rows],
            self.counts[rows],
            self.actions[self.options_of(rows)],
            self.fact_counts[rows],
            self.facts[_spans(self.fact_counts, rows)],
        )

    def inputs(self, network: Architecture) -> Inputs:
        scales = scales_of(network.encoding)
        return Inputs(
            self.values * scales[network.places],
            np.repeat(np.arange(len(self)), self.counts),
            self.actions.astype(np.int64),
            self.facts * scales[network.fact_places[0]],
        )
