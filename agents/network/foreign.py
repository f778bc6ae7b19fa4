"""Networks whose arithmetic is not ours. They read whole observations, as an environment gives."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gym18xx.agents.network.architecture import MASKED, Architecture, Weights
from gym18xx.agents.network.evaluator import Evaluator
from gym18xx.envs.encoding.registry import find_encoding
from gym18xx.envs.engine.errors import InputError, quote
from gym18xx.envs.settings import scales_of

Observations = NDArray[np.float32]
Masks = NDArray[np.bool_]
PolicyFunction = Callable[[Observations, Masks], ArrayLike]
# It gives the logits of all actions, and the values as in a `Judgement` if it has any.
BatchFunction = Callable[[Observations, Masks], tuple[NDArray[Any], NDArray[Any] | None]]


class Foreign(Architecture):
    def function(self, weights: Weights) -> BatchFunction:
        raise NotImplementedError


class ForeignEvaluator(Evaluator):
    def __init__(self, network: Foreign, weights: Weights) -> None:
        super().__init__(network, weights, in_c=False)
        self._function = network.function(weights)

    def judge(
        self, raw: Any, size: int, rows: list[int], counts: list[int], actions: list[int]
    ) -> tuple[list[float], bytes]:
        seen = np.frombuffer(raw, np.int16).reshape(-1, size)[
            rows, : self.encoding.observation_size
        ]
        options = np.repeat(np.arange(len(rows)), counts), np.array(actions, np.int64)
        masks = np.zeros((len(rows), self.encoding.action_count), np.bool_)
        masks[options] = True
        logits, values = self._function(seen * scales_of(self.encoding), masks)
        judged = b"" if values is None else values.astype(np.float32).tobytes()
        return logits[options].tolist(), judged


def ask_policy(policy: PolicyFunction, observations: Observations, masks: Masks) -> NDArray[Any]:
    """Return a user's logits, once they are known to be usable."""
    given = policy(observations, masks.copy())
    try:
        logits = np.asarray(given, np.float64)
    except (TypeError, ValueError, RuntimeError) as error:
        raise InputError(
            f"A policy must return one array of logits, and NumPy cannot read {quote(given)} as "
            f"that: {quote(str(error), 200)}."
        ) from None
    if logits.shape != masks.shape:
        raise InputError(
            f"A policy must return logits in the shape of its masks, here {masks.shape}, "
            f"not {logits.shape}."
        )
    logits = np.where(masks, logits, -np.inf)
    best = logits.max(1, keepdims=True)
    if not np.isfinite(best).all():
        raise InputError(
            "A policy's logits for the legal actions must have no NaN or +inf, and not all be -inf."
        )
    return np.asarray((logits - best).clip(MASKED, None))


class Given(Foreign):
    """A user's function from observations and masks to logits."""

    kind = "function"
    has_values = False

    def __init__(self, title: str, version: int, policy: PolicyFunction) -> None:
        super().__init__(find_encoding(title, version), 0, 0)
        self.policy = policy

    def function(self, weights: Weights) -> BatchFunction:
        return lambda observations, masks: (ask_policy(self.policy, observations, masks), None)

    def __reduce__(self) -> tuple[Any, ...]:
        return Given, (self.title, self.version, self.policy)
