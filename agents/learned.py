"""The agents `trained` and `search`, which find their network when they see the title."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from typing import TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from gym18xx.agents.checkpoint import Policy, load_checkpoint
from gym18xx.agents.names import split_name
from gym18xx.agents.policy import PolicyAgent
from gym18xx.agents.weights import CARD, SHIPPED
from gym18xx.envs.engine.errors import InputError, one_of, quote
from gym18xx.envs.game import Game, match_to_decide
from gym18xx.envs.move import Move


class Options(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, frozen=True)


class TrainedOptions(Options):
    temperature: float | None = Field(default=None, ge=0, le=100)


Chosen = TypeVar("Chosen", bound=Options)


def _options(name: str, model: type[Chosen]) -> Chosen:
    base, settings = split_name(name)
    try:
        return model.model_validate(settings)
    except ValidationError as error:
        fault = error.errors()[0]
        key = quote(fault["loc"][0])
        if fault["type"] == "extra_forbidden":
            known = one_of(model.model_fields)
            raise InputError(f"{base} has no setting {key}. It has: {known}.") from None
        raise InputError(f"{base}'s {key} is {quote(fault['input'])}. {fault['msg']}.") from None


@cache
def _shipped(title: str) -> Policy:
    if not (SHIPPED / title / CARD).is_file():
        raise InputError(f"No agent is shipped for {title}. Make one with `gym18xx train`.")
    return load_checkpoint(SHIPPED / title)


def trained_policy(name: str, title: str) -> Policy:
    temperature, policy = _options(name, TrainedOptions).temperature, _shipped(title)
    return policy if temperature is None else replace(policy, temperature=temperature)


class LearnedAgent:
    def __init__(self, name: str, seed: int) -> None:
        self.name = name
        self.seed = seed
        self._agents: dict[str, PolicyAgent] = {}

    def _agent_for(self, game: Game) -> PolicyAgent:
        title = match_to_decide(game).rules.title_id
        if title not in self._agents:
            self._agents[title] = PolicyAgent(trained_policy(self.name, title), self.seed)
        return self._agents[title]

    def choose(self, game: Game) -> Move:
        return self._agent_for(game).choose(game)

    def alternatives(self, game: Game, most: int) -> list[tuple[Move, float]]:
        return self._agent_for(game).alternatives(game, most)

    def __repr__(self) -> str:
        return f"<Agent: {self.name}, seed {self.seed}>"


def learned_maker(name: str) -> Callable[[int], LearnedAgent]:
    _options(name, TrainedOptions)
    return partial(LearnedAgent, name)
