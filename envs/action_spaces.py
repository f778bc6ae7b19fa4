"""Action spaces whose `sample` takes a mask of bools, as `action_masks()` returns it."""

from copy import deepcopy
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray


def _as_int8(mask: Any) -> Any:
    is_bool = isinstance(mask, np.ndarray) and mask.dtype == np.bool_
    return mask.astype(np.int8) if is_bool else mask


class Actions(spaces.Discrete[np.int64]):
    def sample(self, mask: Any = None, probability: Any = None) -> np.int64:
        return super().sample(_as_int8(mask), probability)


class VectorActions(spaces.MultiDiscrete):
    def sample(self, mask: Any = None, probability: Any = None) -> NDArray[np.int64]:
        return super().sample(None if mask is None else tuple(map(_as_int8, mask)), probability)


@batch_space.register(Actions)
def _batch_actions(space: Actions, n: int = 1) -> VectorActions:
    return VectorActions(np.full(n, space.n), seed=deepcopy(space.np_random))
