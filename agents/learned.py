"""The agents `trained` and `search`, which find their network when they see the title."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from pydantic import Field

from gym18xx.agents.levels import TOP_LEVEL, at_level
from gym18xx.agents.names import NETWORKS, SEARCH, TRAINED, base_of, split_name
from gym18xx.agents.network.checkpoint import load_checkpoint, load_shipped
from gym18xx.agents.network.policy import Policy
from gym18xx.agents.network_agent import NetworkAgent
from gym18xx.agents.options import Options, read_options
from gym18xx.agents.policy_agent import network_agent_of
from gym18xx.agents.runner import Sampler
from gym18xx.agents.search import SearchAgent, SearchOptions
from gym18xx.agents.user_agents import named_policy, user_class
from gym18xx.agents.user_code import is_class_name
from gym18xx.envs.engine.errors import InputError
from gym18xx.envs.game import Game, match_to_decide, match_to_judge
from gym18xx.envs.move import Move


class TrainedOptions(Options):
    temperature: float | None = Field(default=None, ge=0, le=100)
    level: int | None = Field(default=None, ge=1, le=TOP_LEVEL)


def _trained_options(name: str) -> TrainedOptions:
    options = read_options(name, TrainedOptions)
    if options.level is not None and base_of(name) != TRAINED:
        raise InputError(f"{base_of(name)} is frozen, and has no levels. Use {TRAINED}.")
    if options.level is not None and options.temperature is not None:
        raise InputError("A level has its own temperature. Give level or temperature, not both.")
    return options


@cache
def shipped_policy(name: str, title: str) -> Policy:
    """Return the network of a name such as `trained-v1[temperature=0]`."""
    policy, options = load_shipped(base_of(name), title), _trained_options(name)
    if options.level is not None:
        return at_level(policy, options.level)
    if options.temperature is not None:
        return replace(policy, temperature=options.temperature)
    return policy


class LearnedAgent:
    def __init__(self, name: str, policy: Policy | None, seed: int) -> None:
        self.name = name
        self.policy = policy  # in place of the shipped ones
        self.seed = seed
        self._agents: dict[str, NetworkAgent | SearchAgent] = {}

    def agent_for(self, title: str) -> NetworkAgent | SearchAgent:
        if title in self._agents:
            return self._agents[title]
        if base_of(self.name) == SEARCH:
            options = read_options(self.name, SearchOptions)
            if self.policy is None and options.network is not None:
                policy = named_policy(options.network, title)
            else:
                policy = self.policy or shipped_policy(SEARCH, title)
            self._agents[title] = SearchAgent(policy, options, self.seed)
        else:
            self._agents[title] = NetworkAgent(shipped_policy(self.name, title), self.seed)
        return self._agents[title]

    def choose(self, game: Game) -> Move:
        return self.agent_for(match_to_decide(game).rules.title_id).choose(game)

    def chances(self, game: Game) -> list[tuple[Move, float]]:
        return self.agent_for(match_to_decide(game).rules.title_id).chances(game)

    def win_chances(self, game: Game) -> list[float]:
        return self.agent_for(match_to_judge(game).rules.title_id).win_chances(game)

    def alternatives(self, game: Game, most: int) -> list[tuple[Move, float]]:
        return self.agent_for(match_to_decide(game).rules.title_id).alternatives(game, most)

    def __repr__(self) -> str:
        return f"<Agent: {self.name}, seed {self.seed}>"


def sampler_of(agent: object, title: str) -> Sampler | None:
    """Return how a runner can play an agent's seat, if a network alone decides for it."""
    agent = network_agent_of(agent, title) or agent
    own = agent.agent_for(title) if isinstance(agent, LearnedAgent) else agent
    return own.sampler if isinstance(own, NetworkAgent) else None


def learned_maker(name: str) -> Callable[[int], LearnedAgent]:
    if base_of(name) != SEARCH:
        _trained_options(name)
        return partial(LearnedAgent, name, None)
    options = read_options(name, SearchOptions)
    if {"ms", "simulations"} <= split_name(name)[1].keys():
        raise InputError("search takes one budget. Give ms or simulations, not both.")
    if options.network is None:
        return partial(LearnedAgent, name, None)
    if is_class_name(options.network):
        user_class(options.network)
        return partial(LearnedAgent, name, None)
    path = Path(options.network)
    if options.network in NETWORKS and not path.exists():
        raise InputError(
            f"The network of search is a checkpoint's path, and not a name such as {path}. "
            f"Leave it out to search with {TRAINED}."
        )
    return partial(LearnedAgent, name, load_checkpoint(path, options.module))
