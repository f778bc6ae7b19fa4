"""Large arrays whose memory is used again, but only once nothing refers to it.

Memory that is new to the process costs more than a step of the games that fill it.
"""

import weakref
from collections import deque
from math import prod

import numpy as np
from numpy.typing import NDArray

LEAST_VALUES = 32_768  # the allocator itself keeps the memory of smaller arrays
MOST_IDLE = 4_096  # a spare is freed after this many arrays were made without it


class ArrayPool:
    def __init__(self, shape: tuple[int, ...]) -> None:
        self._shape = shape
        self._is_small = prod(shape) < LEAST_VALUES
        self._made = 0
        self._spares: deque[tuple[int, NDArray[np.float32]]] = deque()  # the oldest first

    def empty(self) -> NDArray[np.float32]:
        """Return an array that shares its memory with no other, and has any content."""
        if self._is_small:
            return np.empty(self._shape, np.float32)
        self._made += 1
        spares = self._spares
        memory = spares.pop()[1] if spares else np.empty(self._shape, np.float32)
        while spares and spares[0][0] + MOST_IDLE < self._made:
            spares.popleft()
        return np.asarray(_Loan(self, memory))

    def take_back(self, memory: NDArray[np.float32]) -> None:
        self._spares.append((self._made, memory))


class _Loan:
    """The base of an array. Every view of it, and every tensor on it, keeps this alive."""

    def __init__(self, pool: ArrayPool, memory: NDArray[np.float32]) -> None:
        self._pool = weakref.ref(pool)  # so that a kept array does not keep the spares
        self._memory = memory
        self.__array_interface__ = memory.__array_interface__

    def __del__(self) -> None:
        if (pool := self._pool()) is not None:
            pool.take_back(self._memory)
