"""A user's policy function as an agent."""

import copy
import math
from numbers import Real
from typing import Self

from gym18xx.agents.network.foreign import Given, PolicyFunction
from gym18xx.agents.network.policy import Policy
from gym18xx.agents.network_agent import NetworkAgent
from gym18xx.agents.win_chances import win_chances
from gym18xx.envs.catalog import whole_number
from gym18xx.envs.encoding.registry import VERSIONS
from gym18xx.envs.engine.errors import InputError, quote
from gym18xx.envs.game import Game, match_to_decide
from gym18xx.envs.move import Move


class PolicyAgent:
    """`policy(observations, masks)` returns logits, on NumPy batches of that version's encoding.

    The agent draws each action by the logits over `temperature`, or at 0 takes the highest.
    """

    def __init__(
        self,
        policy: PolicyFunction,
        seed: int | None = 0,
        *,
        version: int = 0,
        temperature: float = 1.0,
    ) -> None:
        if not callable(policy):
            raise InputError(
                f"A policy is a function of observations and masks, not {quote(policy)}."
            )
        if not isinstance(temperature, Real) or not 0 <= temperature < math.inf:
            raise InputError(f"temperature must be a number from 0 up, not {quote(temperature)}.")
        self.policy: PolicyFunction = policy
        self.seed: int = whole_number("seed", 0 if seed is None else seed, 0)
        self.version: int = whole_number("version", version, VERSIONS[0], VERSIONS[-1])
        self.temperature: float = float(temperature)
        # By title. Its copies share the first, so that a runner batches their calls.
        self._policies: dict[str, Policy] = {}
        self._agents: dict[str, NetworkAgent] = {}

    def with_seed(self, seed: int) -> Self:
        """Return an agent with the same policy, and dice of its own."""
        twin = copy.copy(self)
        twin.seed, twin._agents = whole_number("seed", seed, 0), {}
        return twin

    def _agent_for(self, title: str) -> NetworkAgent:
        if title not in self._policies:
            network = Given(title, self.version, self.policy)
            self._policies[title] = Policy(network, {}, self.temperature, deals=True)
        if title not in self._agents:
            self._agents[title] = NetworkAgent(self._policies[title], self.seed)
        return self._agents[title]

    def choose(self, game: Game) -> Move:
        return self._agent_for(match_to_decide(game).rules.title_id).choose(game)

    def chances(self, game: Game) -> list[tuple[Move, float]]:
        return self._agent_for(match_to_decide(game).rules.title_id).chances(game)

    def alternatives(self, game: Game, most: int) -> list[tuple[Move, float]]:
        return self._agent_for(match_to_decide(game).rules.title_id).alternatives(game, most)

    def win_chances(self, game: Game) -> list[float]:
        return win_chances(None, [game])[0]

    def __repr__(self) -> str:
        return f"<PolicyAgent: version {self.version}, seed {self.seed}>"


def is_plain_policy(agent: object) -> bool:
    """Say whether an agent, or each agent of a class, plays by its policy function alone."""
    kind = agent if isinstance(agent, type) else type(agent)
    return issubclass(kind, PolicyAgent) and kind.choose is PolicyAgent.choose


def network_agent_of(agent: object, title: str) -> NetworkAgent | None:
    """Return what plays for a `PolicyAgent` in a title, if a runner can take its place."""
    if isinstance(agent, PolicyAgent) and is_plain_policy(agent):
        return agent._agent_for(title)
    return None
