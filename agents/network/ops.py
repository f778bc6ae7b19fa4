"""The few array operations that NumPy and torch spell differently.

Each network is written once, against these, and runs on either library.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

Array = Any  # NumPy's or torch's
NORM_EPSILON = 1e-5


class Ops:
    """NumPy's. `arrays` holds a network's weights and its fixed tables."""

    def __init__(self, arrays: Mapping[str, Array]) -> None:
        self.arrays = arrays

    def __getitem__(self, name: str) -> Array:
        return self.arrays[name]

    def linear(self, name: str, inputs: Array) -> Array:
        return inputs @ self[f"{name}.weight"].T + self.arrays.get(f"{name}.bias", 0)

    def norm(self, name: str, inputs: Array) -> Array:
        centred = inputs - inputs.mean(-1, keepdims=True)
        spread = np.sqrt((centred * centred).mean(-1, keepdims=True) + NORM_EPSILON)
        return centred / spread * self[f"{name}.weight"] + self[f"{name}.bias"]

    def relu(self, inputs: Array) -> Array:
        return np.maximum(inputs, 0)

    def exp(self, inputs: Array) -> Array:
        return np.exp(inputs)

    def softmax(self, inputs: Array, axis: int) -> Array:
        weights = np.exp(inputs - inputs.max(axis, keepdims=True))
        return weights / weights.sum(axis, keepdims=True)

    def amax(self, inputs: Array, axis: int) -> Array:
        return inputs.max(axis)

    def join(self, parts: Sequence[Array], axis: int = -1) -> Array:
        return np.concatenate(parts, axis)

    def split(self, inputs: Array, sizes: Sequence[int], axis: int = -1) -> Sequence[Array]:
        return np.split(inputs, np.cumsum(sizes)[:-1], axis)

    def take(self, inputs: Array, indices: Array, axis: int = 0) -> Array:
        return inputs.take(indices, axis)

    def put(self, target: Array, indices: Array, values: Array) -> Array:
        """Return a copy with some rows replaced."""
        copy = target.copy()
        copy[indices] = values
        return copy

    def zeros(self, *shape: int) -> Array:
        return np.zeros(shape, np.float32)

    def nonzero(self, flags: Array) -> Sequence[Array]:
        return np.nonzero(flags)

    def whole(self, inputs: Array) -> Array:
        return inputs.astype(np.int64)
