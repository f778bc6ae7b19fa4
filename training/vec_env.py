"""A Stable-Baselines3 `VecEnv`: one seat of each game learns, against bots, networks or agents."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray
from stable_baselines3.common.vec_env import VecEnv
from stable_baselines3.common.vec_env.base_vec_env import VecEnvIndices, VecEnvStepReturn

from gym18xx.agents.loading import load_opponent
from gym18xx.agents.network.policy import Policy
from gym18xx.agents.network_agent import new_sampler
from gym18xx.agents.policy_agent import network_agent_of
from gym18xx.agents.runner import Runner
from gym18xx.agents.scripted import named_bot
from gym18xx.envs.batch import BatchEnv, BatchStep
from gym18xx.envs.catalog import seed_or_fresh, whole_number
from gym18xx.envs.engine.bot import Dice, mix
from gym18xx.envs.engine.errors import IllegalMoveError, InputError, quote
from gym18xx.envs.engine.state import DEFAULT_MAX_MOVES
from gym18xx.envs.episodes import BotEpisodes, Episodes
from gym18xx.envs.files import StrPath
from gym18xx.envs.game import checked_code, match_of
from gym18xx.envs.one_game import opening_game
from gym18xx.envs.own_rewards import Reward, Shaping
from gym18xx.envs.rewards import win_shares
from gym18xx.envs.settings import Settings, check_settings, scales_of, view_of
from gym18xx.envs.single_seat import Agent, is_agent
from gym18xx.training.runtime.meter import METER
from gym18xx.training.schedule import is_bot


class BotBatch(BatchEnv):
    """Each game's other seats go to one of `opponents`. Those and the learner's seat rotate."""

    _episodes: BotEpisodes
    _seed: int

    def __init__(
        self,
        settings: Settings,
        games: int,
        opponents: Sequence[str | Agent],
        seed: int,
        reuse: bool = False,
    ) -> None:
        self._opponents = opponents
        names = [own if isinstance(own, str) else f"object {id(own)}" for own in opponents]
        self._names = np.array(names)
        self._policies: dict[str, Policy] = {}
        self._agents: dict[int, Agent] = {}
        for place, (name, opponent) in enumerate(zip(names, opponents, strict=True)):
            if (own := network_agent_of(opponent, settings.title)) is not None:
                self._policies[name] = own.policy
            elif not isinstance(opponent, str):
                self._agents[place] = opponent
            elif not is_bot(name):
                self._policies[name] = load_opponent(name, settings.title)
        super().__init__(games=games, seed=seed, reuse=reuse, **vars(settings))
        first = self._episodes.rows[0].match
        self._runners = {
            name: Runner(policy.network.encoding, self.games, first)
            for name, policy in self._policies.items()
        }
        self._seed_networks()

    def _seed_networks(self) -> None:
        random = np.random.default_rng(self._seed)
        self._samplers = {name: new_sampler(own, random) for name, own in self._policies.items()}

    def _make_episodes(self, settings: Settings) -> Episodes:
        pool = [
            named_bot(name, settings.title, mix(self._seed, place))
            if isinstance(name, str) and is_bot(name)
            else None
            for place, name in enumerate(self._opponents)
        ]
        rules, encoding = settings.rules, settings.encoding
        return BotEpisodes(
            rules, encoding, settings.rewards, self.games, settings.max_moves, self._reuse, pool
        )

    def reseed(self, seed: int | None) -> None:
        """Set the games of the next reset and the opponents' dice. None moves on to others."""
        self._seed = mix(self._seed) if seed is None else whole_number("seed", seed, 0)
        for place, bot in enumerate(self._episodes.pool):
            if bot is not None:
                bot.dice.state = Dice(mix(self._seed, place)).state
        self._seed_networks()

    def reset_with(self, options: Sequence[Mapping[str, Any] | None]) -> BatchStep:
        """Reset, and start each game that has a `record` among its options from there."""
        starts = {
            row: match_of(opening_game(self.settings, mix(self._seed, row), given))
            for row, given in enumerate(options)
            if given
        }
        self._episodes.reset(self._seed)
        self._started = True
        lasted = [self._episodes.start_from(row, match) for row, match in starts.items()]
        step = self._arrays()
        if starts and (not all(lasted) or step.terminated[list(starts)].any()):
            self._started = False
            raise InputError(
                "The opponents end the record's game before the learner's first choice. "
                "Choose an earlier position with 'upto'."
            )
        return step

    def final_observation(self, row: int) -> NDArray[np.float32]:
        """Return the last position of a game that has just ended, from the learner's seat."""
        raw = view_of(self._episodes.final_values, np.int16, self.games)[row]
        observation: NDArray[np.float32] = raw * scales_of(self.settings.encoding)
        return observation

    def __getstate__(self) -> dict[str, Any]:
        raise TypeError("Games with opponents cannot be copied or pickled. Make new ones.")

    def _arrays(self) -> BatchStep:
        if self._policies or self._agents:
            self._play_opponents()
        return super()._arrays()

    def _play_opponents(self) -> None:
        """Each network answers all the games that wait for it in one call, until none does."""
        episodes = self._episodes
        seats, own, places = (
            view_of(table, np.int64, 1)[0]
            for table in (episodes.seats, episodes.own_seats, episodes.opponents)
        )
        while (seats != own).any():
            for name, runner in self._runners.items():
                rows = np.flatnonzero((seats != own) & (self._names[places] == name)).tolist()
                runner.abandon()
                for row in rows:
                    runner.ask(row, episodes.rows[row].match, self._samplers[name])
                runner.finish()
                for row in rows:
                    for action in episodes.rows[row].actions_for(runner.answer(row)) or ():
                        episodes.advance(row, action)
            for place, agent in self._agents.items():
                for row in np.flatnonzero((seats != own) & (places == place)).tolist():
                    self._play_agent(row, agent)

    def _play_agent(self, row: int, agent: Agent) -> None:
        game = self.game(row)
        move = agent.choose(game.view(game.to_act))
        actions = self._episodes.rows[row].actions_for(checked_code(game, move))
        if actions is None:
            raise IllegalMoveError(f"{quote(agent)} chose another player's move, '{move}'.")
        for action in actions:
            self._episodes.advance(row, action)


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
        """Start the games of the batch's own seed, which a training run has chosen."""
        options = self._options
        self._reset_options()
        self._step = self.batch.reset_with(options)
        self._returns[:] = self._lengths[:] = 0
        return self._step.observation

    def set_options(self, options: list[dict[str, Any]] | dict[str, Any] | None = None) -> None:
        if isinstance(options, list) and len(options) != self.num_envs:
            raise InputError(
                f"options must be one dict or a list of {self.num_envs}, not of {len(options)}."
            )
        if not isinstance(options, list | dict | None):
            raise InputError(f"options must be a dict or a list of them, not {quote(options)}.")
        super().set_options(options)

    def action_masks(self) -> NDArray[np.int8]:
        return self._step.action_mask.copy()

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
                "episode": {"r": float(self._returns[row]), "l": int(self._lengths[row])},
                "is_success": win_shares(step.scores[row].tolist())[seats[row]],
                "seat": int(seats[row]),
                "scores": step.scores[row].tolist(),
                "terminal_observation": self.batch.final_observation(int(row)),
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


class SeedableVecEnv(SeatVecEnv):
    """As in Stable-Baselines3, `seed` decides the next reset, and others bring new games."""

    def reset(self) -> NDArray[np.float32]:
        self.batch.reseed(self._seeds[0])
        self._reset_seeds()
        return super().reset()


def seat_vec_env(
    title: str = "1830",
    games: int = 64,
    players: int = 4,
    variants: Iterable[str] | None = (),
    seed: int | None = None,
    *,
    opponents: StrPath | Agent | Sequence[StrPath | Agent] = "heuristic-v1",
    version: int = 0,
    reward: Reward = "win",
    shaping: Shaping = 0.0,
    max_moves: int = DEFAULT_MAX_MOVES,
    reuse: bool = False,
) -> SeatVecEnv:
    """Take `BatchEnv`'s arguments but `starts`, and opponents: bots, networks or objects."""
    given: list[Any] = [*opponents] if isinstance(opponents, list | tuple) else [opponents]
    if not given or not all(isinstance(one, str | os.PathLike) or is_agent(one) for one in given):
        raise InputError(
            "opponents must be an agent, its name or its path, or a list of them, "
            f"not {quote(opponents)}."
        )
    seed = seed_or_fresh(seed)
    settings = check_settings(title, players, variants, version, reward, shaping, max_moves)
    pool = [one if is_agent(one) else os.fspath(one) for one in given]
    env = SeedableVecEnv(BotBatch(settings, games, pool, seed, reuse))
    env.seed(seed)
    return env
