"""The agents `trained` and `search`, which find their network when they see the title."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from pydantic import Field

from gym18xx.agents.checkpoint import Policy, load_checkpoint
from gym18xx.agents.names import TRAINED, base_of, split_name
from gym18xx.agents.options import Options, read_options
from gym18xx.agents.policy import PolicyAgent
from gym18xx.agents.search import SearchAgent, SearchOptions
from gym18xx.agents.weights import CARD, SHIPPED
from gym18xx.envs.engine.errors import InputError
from gym18xx.envs.game import Game, match_to_decide
from gym18xx.envs.move import Move


class TrainedOptions(Options):
    temperature: float | None = Field(default=None, ge=0, le=100)


@cache
def _shipped(title: str) -> Policy:
    if not (SHIPPED / title / CARD).is_file():
        raise InputError(f"No agent is shipped for {title}. Make one with `gym18xx train`.")
    return load_checkpoint(SHIPPED / title)


def trained_policy(name: str, title: str) -> Policy:
    temperature, policy = read_options(name, TrainedOptions).temperature, _shipped(title)
    return policy if temperature is None else replace(policy, temperature=temperature)


class LearnedAgent:
    def __init__(self, name: str, policy: Policy | None, seed: int) -> None:
        self.name = name
        self.policy = policy  # in place of the shipped ones
        self.seed = seed
        self._agents: dict[str, PolicyAgent | SearchAgent] = {}

    def _agent_for(self, game: Game) -> PolicyAgent | SearchAgent:
        title = match_to_decide(game).rules.title_id
        if title in self._agents:
            return self._agents[title]
        if base_of(self.name) == TRAINED:
            self._agents[title] = PolicyAgent(trained_policy(self.name, title), self.seed)
        else:
            options = read_options(self.name, SearchOptions)
            self._agents[title] = SearchAgent(self.policy or _shipped(title), options, self.seed)
        return self._agents[title]

    def choose(self, game: Game) -> Move:
        return self._agent_for(game).choose(game)

    def alternatives(self, game: Game, most: int) -> list[tuple[Move, float]]:
        return self._agent_for(game).alternatives(game, most)

    def __repr__(self) -> str:
        return f"<Agent: {self.name}, seed {self.seed}>"


def learned_maker(name: str) -> Callable[[int], LearnedAgent]:
    if base_of(name) == TRAINED:
        read_options(name, TrainedOptions)
        return partial(LearnedAgent, name, None)
    path = read_options(name, SearchOptions).network
    if {"ms", "simulations"} <= split_name(name)[1].keys():
        raise InputError("search takes one budget. Give ms or simulations, not both.")
    return partial(LearnedAgent, name, None if path is None else load_checkpoint(Path(path)))
