"""The Gymnasium environment: one seat is played from outside, and agents play the others."""

from collections.abc import Callable, Sequence
from typing import Any, Protocol, TypeGuard

import gymnasium
import numpy as np
from numpy.typing import NDArray

from gym18xx.envs.action_spaces import Actions
from gym18xx.envs.catalog import LARGEST, whole_number
from gym18xx.envs.engine.errors import InputError
from gym18xx.envs.game import Game
from gym18xx.envs.move import Move
from gym18xx.envs.one_game import RENDER_MODES, OneGame, opening_game
from gym18xx.envs.settings import Settings, observation_box

Observation = NDArray[np.float32]


class Agent(Protocol):
    def choose(self, game: Game) -> Move: ...


def is_agent(value: object) -> TypeGuard[Agent]:
    """A class has `choose` too, but must be built first."""
    return callable(getattr(value, "choose", None)) and not isinstance(value, type)


class SingleSeatEnv(OneGame, gymnasium.Env[Observation, np.int64]):
    """`opponents` make the other seats' agents from a seed, anew for each game."""

    metadata = {"render_modes": RENDER_MODES, "render_fps": 4}  # noqa: RUF012

    def __init__(
        self,
        settings: Settings,
        opponents: Sequence[Callable[[int], Agent]],
        seat: int | None,
        render_mode: str | None,
        illegal: str,
    ) -> None:
        self._set_up(settings, render_mode, illegal)
        self._opponents = opponents
        self._fixed_seat = None if seat is None else whole_number("seat", seat, 0, len(opponents))
        self._agents: dict[int, Agent] = {}
        self._ended_unseen = False
        self.seat = self._fixed_seat or 0
        self.observation_space = observation_box(settings.encoding)
        self.action_space = Actions(settings.encoding.action_count)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        players = self.settings.players
        game_seed, *seeds = (int(n) for n in self.np_random.integers(LARGEST, size=players))
        self._begin(opening_game(self.settings, game_seed, options))
        self.seat = game_seed % players if self._fixed_seat is None else self._fixed_seat
        self._agents = {
            (self.seat + 1 + index) % players: make(seeds[index])
            for index, make in enumerate(self._opponents)
        }
        self._play_opponents()
        return self._observe(self.seat), self._info()

    def step(self, action: np.int64) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        if not self._agents:
            raise InputError("No game is in progress. Call reset() first.")
        # The opponents can end a game from a record before this seat's first choice.
        if not self._ended_unseen:
            self._take(action)
        self._play_opponents()
        self._ended_unseen = False
        rewards = self._episode.collect()
        reward = 0.0 if rewards is None else rewards[self.seat]
        return self._observe(self.seat), reward, self.game.finished, False, self._info()

    def action_masks(self) -> NDArray[np.bool_]:
        """Return the actions open to the seat, as MaskablePPO expects.

        After the end it has action 0, since a vector environment asks for one more and ignores it.
        """
        mask = np.zeros(self._episode.encoding.action_count, np.bool_)
        mask[self._episode.options.to_list() or 0] = True
        return mask

    def _play_opponents(self) -> None:
        game = self.game
        while not game.finished and game.to_act != self.seat:
            while not game.finished and (seat := game.to_act) != self.seat:
                game.play(self._agents[seat].choose(game.view(seat)))
            self._episode.catch_up()
        self._ended_unseen = game.finished
        self._render_for_a_person()

    def _info(self) -> dict[str, Any]:
        info: dict[str, Any] = {"seat": self.seat, "action_mask": self.action_masks().view(np.int8)}
        if self.game.finished:
            info["scores"] = self.game.scores()
        return info

    def render(self) -> Any:
        return self._render()
