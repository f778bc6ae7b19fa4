"""A batch's observations as floats."""

import numpy as np
from numpy.typing import NDArray

from gym18xx.envs.array_pool import ArrayPool
from gym18xx.envs.encoding.base import Encoding
from gym18xx.envs.episode import Buffers
from gym18xx.envs.settings import raw_arrays, scales_of, view_of

try:
    from gym18xx.envs._scaling import scale
except ModuleNotFoundError:  # installed without a C compiler
    scale = np.multiply  # type: ignore[assignment]


class FreshObservations:
    """Each array is written whole, and is the caller's own."""

    def __init__(self, encoding: Encoding, buffers: Buffers, games: int) -> None:
        self._raw = raw_arrays(buffers, games)[0]
        self._scales = scales_of(encoding)
        self._pool = ArrayPool(self._raw.shape)

    def update(self) -> NDArray[np.float32]:
        array = self._pool.empty()
        scale(self._raw, self._scales, array)
        return array


class ReusedObservations:
    """Two arrays take turns, and each is written only where it has changed."""

    def __init__(self, encoding: Encoding, buffers: Buffers, games: int) -> None:
        self._changes = buffers.changes
        self._raw = raw_arrays(buffers, games)[0]
        self._scales = scales_of(encoding)
        self._places = view_of(buffers.changes.places, np.int64, 1)[0]
        self._values = view_of(buffers.changes.values, np.float64, 1)[0]
        self._arrays = [np.zeros(self._raw.shape, np.float32) for _ in range(2)]
        self._last: tuple[NDArray[np.int64], NDArray[np.float32]] | None = None
        self._checked_row = 0

    def update(self) -> NDArray[np.float32]:
        self._arrays.reverse()
        array, missed = self._arrays[0], self._last
        count, self._changes.count = self._changes.count, 0
        self._last = None
        if count <= len(self._places):
            self._last = self._places[:count].copy(), self._values[:count].astype(np.float32)
        if missed is not None and self._last is not None:
            flat = array.reshape(-1)
            for places, values in (missed, self._last):
                flat[places] = values
            if self._looks_right(array):
                return array
        scale(self._raw, self._scales, array)
        return array

    def _looks_right(self, array: NDArray[np.float32]) -> bool:
        """Check one row, to catch a caller who rescales the whole array in place."""
        self._checked_row = row = (self._checked_row + 1) % len(array)
        return bool(array[row].tobytes() == (self._raw[row] * self._scales).tobytes())
