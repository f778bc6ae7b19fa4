"""A Stable-Baselines3 `VecEnv`: one seat of each game learns, against bots or networks."""

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray
from stable_baselines3.common.vec_env import VecEnv
from stable_baselines3.common.vec_env.base_vec_env import VecEnvIndices, VecEnvStepReturn

from gym18xx.agents.drawing import draw
from gym18xx.agents.loading import load_policy
from gym18xx.agents.scripted import named_bot
from gym18xx.envs.batch import BatchEnv, BatchStep
from gym18xx.envs.engine.bot import mix
from gym18xx.envs.hall import BotHall, Hall
from gym18xx.envs.rewards import win_shares
from gym18xx.envs.settings import Settings, raw_arrays, view_of
from gym18xx.training.meter import METER
from gym18xx.training.room import is_bot


class BotBatch(BatchEnv):
    """Each game's other seats go to one of `opponents`. Those and the learner's seat rotate."""

    def __init__(self, settings: Settings, games: int, opponents: Sequence[str], seed: int) -> None:
        self._opponents = opponents
        self._policies = {
            name: load_policy(name, settings.title) for name in opponents if not is_bot(name)
        }
        self._random = np.random.default_rng(seed)
        super().__init__(games=games, seed=seed, **vars(settings))

    def _make_hall(self, settings: Settings) -> Hall:
        pool = [
            named_bot(name, settings.title, mix(self._seed, place)) if is_bot(name) else None
            for place, name in enumerate(self._opponents)
        ]
        rules, encoding = settings.rules, settings.encoding
        return BotHall(rules, encoding, settings.rewards, self.games, settings.max_moves, pool)

    def _arrays(self) -> BatchStep:
        if self._policies:
            self._play_networks()
        return super()._arrays()

    def _play_networks(self) -> None:
        """Each network answers all the games that wait for it in one call, until none does."""
        hall = self._hall
        assert isinstance(hall, BotHall)
        raw, masks = raw_arrays(hall.buffers, self.games)
        seats, own, places = (
            view_of(table, np.int64, 1)[0] for table in (hall.seats, hall.own_seats, hall.opponents)
        )
        names = np.array(self._opponents)
        while (seats != own).any():
            for name, policy in self._policies.items():
                rows = np.flatnonzero((seats != own) & (names[places] == name))
                if len(rows):
                    seen = (raw[rows], masks[rows] != 0)
                    actions = draw(policy.network, *seen, policy.temperature, self._random).actions
                    for row, action in zip(rows.tolist(), actions.tolist(), strict=True):
                        hall.advance(row, action)


class SeatVecEnv(VecEnv):
    """Each stream holds one seat's decisions and rewards, as advantage estimation assumes."""

    render_mode = None

    def __init__(self, batch: BotBatch) -> None:
        self.batch = batch
        self._step = batch.reset()
        self._actions: NDArray[Any] = np.zeros(batch.games, np.int64)
        self._returns = np.zeros(batch.games)
        self._lengths = np.zeros(batch.games, np.int64)
        super().__init__(batch.games, batch.observation_space, batch.action_space)

    def reset(self) -> NDArray[np.float32]:
        self._step = self.batch.reset()
        self._returns[:] = self._lengths[:] = 0
        return self._step.observation

    def action_masks(self) -> NDArray[np.int8]:
        return self._step.action_mask

    def step_async(self, actions: NDArray[Any]) -> None:
        self._actions = actions

    def step_wait(self) -> VecEnvStepReturn:
        seats = self._step.seat
        with METER.games():
            self._step = step = self.batch.step(self._actions)
        rewards = step.rewards[np.arange(self.num_envs), seats]
        self._returns += rewards
        self._lengths += 1
        infos: list[dict[str, Any]] = [{} for _ in range(self.num_envs)]
        for row in np.flatnonzero(step.terminated):
            infos[row] = {
                "episode": {"r": self._returns[row], "l": self._lengths[row]},
                "is_success": win_shares(step.scores[row].tolist())[seats[row]],
            }
            self._returns[row] = self._lengths[row] = 0
        return step.observation, rewards, step.terminated, infos

    def close(self) -> None:
        """There is nothing to release."""

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        return [getattr(self, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        setattr(self, attr_name, value)

    def env_method(
        self, method_name: str, *args: Any, indices: VecEnvIndices = None, **kwargs: Any
    ) -> list[Any]:
        """Call a method that answers for all games, and split its answer by game."""
        answers = getattr(self, method_name)(*args, **kwargs)
        return [answers[row] for row in self._get_indices(indices)]

    def env_is_wrapped(
        self,
        wrapper_class: type[gymnasium.Wrapper[Any, Any, Any, Any]],
        indices: VecEnvIndices = None,
    ) -> list[bool]:
        return [False for _ in self._get_indices(indices)]
