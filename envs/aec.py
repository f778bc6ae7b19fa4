"""The PettingZoo environment, in which every seat is played from outside."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv
from pettingzoo.utils.env import AECIterable

from gym18xx.envs.catalog import LARGEST, find_rules, seed_or_fresh, whole_number
from gym18xx.envs.engine.bot import mix
from gym18xx.envs.engine.errors import InputError, one_of, quote
from gym18xx.envs.engine.state import DEFAULT_MAX_MOVES
from gym18xx.envs.one_game import RENDER_MODES, OneGame, opening_game
from gym18xx.envs.own_rewards import Reward, Shaping
from gym18xx.envs.settings import check_settings, observation_box

Observation = dict[str, NDArray[Any]]
NO_GAME = "No game is in progress. Call reset() first."


class RailwayEnv(OneGame, AECEnv[str, Observation, Any]):
    """It checks its own input, so it needs no wrapper to slow it down."""

    def __init__(
        self,
        title: str = "1830",
        players: int = 4,
        variants: Iterable[str] | None = (),
        render_mode: str | None = None,
        *,
        version: int = 0,
        reward: Reward = "win",
        shaping: Shaping = 0.0,
        max_moves: int = DEFAULT_MAX_MOVES,
        illegal: str = "raise",
        max_cycles: int | None = None,
    ) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        if max_cycles is not None:  # PettingZoo's `make` counts in laps of the table
            laps = whole_number("max_cycles", max_cycles, 1)
            rules = find_rules(title, players, variants)
            title, variants, max_moves = rules.title_id, rules.variants, laps * rules.players
        settings = check_settings(title, players, variants, version, reward, shaping, max_moves)
        self._set_up(settings, render_mode, illegal)
        self.metadata = {
            "name": f"gym18xx/{settings.title}-v{settings.version}",
            "render_modes": list(RENDER_MODES),
            "render_fps": 4,
            "is_parallelizable": False,
        }
        self.possible_agents = [f"player_{seat}" for seat in range(settings.players)]
        self.agents: list[str] = []
        self._seat = {agent: seat for seat, agent in enumerate(self.possible_agents)}
        self._seed: int | None = None
        actions = settings.encoding.action_count
        self.action_spaces = {agent: spaces.Discrete(actions) for agent in self.possible_agents}
        self.observation_spaces: dict[str, spaces.Space[Any]] = {
            agent: spaces.Dict(
                {
                    "observation": observation_box(settings.encoding),
                    "action_mask": spaces.Box(0, 1, (actions,), np.int8),
                }
            )
            for agent in self.possible_agents
        }
        self.state_space = observation_box(settings.encoding)

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[self._known(agent)]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[self._known(agent)]

    def _known(self, agent: str) -> str:
        if agent not in self._seat:
            raise InputError(f"Unknown agent {quote(agent)}. The agents are: {one_of(self._seat)}.")
        return agent

    def _check_reset(self) -> None:
        if not hasattr(self, "agent_selection"):
            raise InputError(NO_GAME)

    def agent_iter(self, max_iter: int = 2**63) -> AECIterable[str, Observation, Any]:
        self._check_reset()
        return super().agent_iter(max_iter)

    def last(
        self, observe: bool = True
    ) -> tuple[Observation | None, float, bool, bool, dict[str, Any]]:
        self._check_reset()
        return super().last(observe)

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Start a game. `options` may name a position: {"record": path or dict, "upto": count}."""
        if seed is not None:
            seed = whole_number("seed", seed, 0) % (LARGEST + 1)
        else:
            seed = seed_or_fresh(None) if self._seed is None else mix(self._seed)
        self._begin(opening_game(self.settings, seed, options))
        self._seed = seed
        self.agents = self.possible_agents.copy()
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos = {agent: {} for agent in self.agents}
        self._skip_agent_selection = None  # type: ignore[assignment]
        self._report()

    def step(self, action: Any) -> None:
        if not self.agents:
            raise InputError(NO_GAME)
        agent = self.agent_selection
        if self.terminations[agent]:
            self._was_dead_step(action)
            return
        self._take(action)
        self._cumulative_rewards[agent] = 0.0
        self._report()

    def _report(self) -> None:
        state = self._episode.match.state
        self.agent_selection = self.possible_agents[state.to_act]
        if state.finished:
            self.terminations = dict.fromkeys(self.agents, True)
        rewards = self._episode.collect()  # last, since a user's function may raise
        if rewards is not None:
            self.rewards = dict(zip(self.agents, rewards, strict=True))
            self._accumulate_rewards()
        self._render_for_a_person()

    def observe(self, agent: str) -> Observation:
        seat = self._seat[self._known(agent)]
        observation = self._observe(seat)
        mask = self._mask.copy() if seat == self._episode.match.state.to_act else self._mask * 0
        return {"observation": observation, "action_mask": mask}

    def state(self) -> NDArray[np.float32]:
        """Return the position from the first seat's side, with only what all seats may know."""
        self._check_in_step()
        self._episode.observe_public()
        observation: NDArray[np.float32] = self._values * self._scales
        return observation

    def render(self) -> str | NDArray[np.uint8] | None:
        return self._render()

    def close(self) -> None:
        """There is nothing to release."""
