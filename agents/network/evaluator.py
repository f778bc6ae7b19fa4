"""Runs a network for play, without torch: in C, or in NumPy where nothing was compiled."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from gym18xx.agents.network.architecture import Architecture, Weights
from gym18xx.agents.network.decisions import Decisions
from gym18xx.agents.network.ops import Ops
from gym18xx.envs.settings import scales_of

try:
    from gym18xx.agents.network._kernel import Kernel
except ModuleNotFoundError:
    Kernel = None  # type: ignore[assignment, misc]


class Evaluator:
    """The C kernel gives a position the same logits in any batch, and on any processor."""

    def __init__(self, network: Architecture, weights: Weights, in_c: bool = True) -> None:
        self.network, self.encoding = network, network.encoding
        self._ops = Ops(network.tables | weights)
        self._kernel = None
        if in_c and Kernel is not None:
            scales = scales_of(network.encoding)
            arrays = network.tables | weights
            arrays |= {"places": network.places, "scales": scales[network.places]}
            arrays |= {"fact_places": network.fact_places}
            arrays |= {"fact_scales": scales[network.fact_places[0]]}
            sizes = [network.depth, network.seats, network.companies, *network.sizes]
            arrays |= {"sizes": np.array(sizes)}
            contiguous = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
            self._kernel = Kernel(network.kind, contiguous)

    def judge(
        self, raw: Any, size: int, rows: list[int], counts: list[int], actions: list[int]
    ) -> tuple[list[float], bytes]:
        """Judge some rows of a buffer of raw observations, each `size` long.

        Return the options' logits, and what `values` reads.
        """
        if self._kernel is not None:
            return self._kernel.judge(raw, size, rows, counts, actions)
        observations = np.frombuffer(raw, np.int16).reshape(-1, size)
        decisions = Decisions.read(self.network, observations, rows, counts, actions)
        logits, values, _ = self.network.judge(self._ops, decisions.inputs(self.network))
        return logits.tolist(), values.astype(np.float32).tobytes()

    def values(self, judged: bytes) -> NDArray[np.float32]:
        """Return [decisions, seats from the observer's on, 2], as in a `Judgement`."""
        return np.frombuffer(judged, np.float32).reshape(-1, self.network.seats, 2)
