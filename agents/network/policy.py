"""A network with its weights, ready to play."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from gym18xx.agents.network.architecture import Architecture, Weights
from gym18xx.agents.network.evaluator import Evaluator
from gym18xx.agents.network.foreign import Foreign, ForeignEvaluator
from gym18xx.envs.engine.errors import InputError

OPENING_FACTOR = 2.5


@dataclass(frozen=True, eq=False)
class Policy:
    network: Architecture
    weights: Weights
    temperature: float  # how freely its agent draws
    training: dict[str, Any] = field(default_factory=dict)  # what its card says of its making
    # It was trained before some rulings were corrected, and makes no move that they added.
    is_frozen: bool = False
    deals: bool = False  # whether it may propose and accept them
    reach: float = math.inf  # it takes no action whose logit is further below the highest

    @cached_property
    def evaluator(self) -> Evaluator:
        if isinstance(self.network, Foreign):
            return ForeignEvaluator(self.network, self.weights)
        return Evaluator(self.network, self.weights)

    @property
    def opening_temperature(self) -> float:
        """Every game begins alike, and the best bids are a mix: sharp draws would repeat one."""
        if self.is_frozen or self.temperature >= 1:
            return self.temperature
        return min(OPENING_FACTOR * self.temperature, 1.0)

    def check_title(self, title: str, name: str = "This agent") -> None:
        if self.network.title != title:
            raise InputError(
                f"{name} was trained on {self.network.title}, so it cannot play {title}."
            )

    def __getstate__(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key != "evaluator"}
