"""Many games stepped at once, with arrays in and out."""

import os
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike, NDArray

from gym18xx.envs.catalog import seed_or_fresh, whole_number
from gym18xx.envs.encoding.chooser import Chooser
from gym18xx.envs.engine.errors import IllegalMoveError, InputError, quote
from gym18xx.envs.engine.state import DEFAULT_MAX_MOVES
from gym18xx.envs.episodes import Episodes
from gym18xx.envs.game import Game, game_of, load_record, match_of, origin_of
from gym18xx.envs.observations import FreshObservations, ReusedObservations
from gym18xx.envs.one_game import starting_game
from gym18xx.envs.own_rewards import Reward, Shaping
from gym18xx.envs.records.recorder import Source
from gym18xx.envs.settings import (
    Described,
    Settings,
    check_settings,
    illegal_action,
    observation_box,
    raw_arrays,
    view_of,
)

MOST_GAMES = 65_536


class BatchStep(NamedTuple):
    """Arrays over the games. They are the caller's to keep or to edit, unless `reuse` is on."""

    observation: NDArray[np.float32]  # of the seat to act
    action_mask: NDArray[np.int8]
    seat: NDArray[np.int64]
    rewards: NDArray[np.float32]  # [games, players]
    terminated: NDArray[np.bool_]
    truncated: NDArray[np.bool_]
    scores: NDArray[np.int64]  # [games, players], filled where a game has just ended


def _read_starts(settings: Settings, starts: Iterable[Game | Source] | None) -> list[Game]:
    if starts is None:
        return []
    is_one = isinstance(starts, str | os.PathLike | Mapping) or not isinstance(starts, Iterable)
    given: list[Any] = [starts] if is_one else list(starts)
    if not given:
        raise InputError("starts is empty. Give games or records, or None for new games.")
    games = []
    for number, start in enumerate(given):
        try:
            game = start.clone() if isinstance(start, Game) else load_record(start)
            trial = Chooser(
                settings.encoding, match_of(starting_game(settings, game, "start")).copy()
            )
            if lacking := [name for name in settings.variants if name not in game.variants]:
                raise InputError(
                    f"It lacks the variant {quote(lacking[0])}, and a start keeps its own. "
                    "Leave that out of `variants`, or give a game that has it."
                )
            trial.settle()
            if trial.match.state.finished:
                raise InputError("No choice is left in it. Choose an earlier position.")
        except InputError as error:
            raise type(error)(f"Cannot use starts[{number}]. {error}") from None
        games.append(game)
    return games


class BatchEnv(Described):
    """Every seat is played from outside. A game that ends restarts by itself in the same step.

    With `starts`, each game begins from the next of those games or records, round and round.
    With `reuse`, `observation` must not be edited, and is overwritten by the step after the next.
    """

    def __init__(
        self,
        title: str = "1830",
        games: int = 256,
        players: int = 4,
        variants: Iterable[str] | None = (),
        seed: int | None = None,
        *,
        version: int = 0,
        reward: Reward = "win",
        shaping: Shaping = 0.0,
        max_moves: int = DEFAULT_MAX_MOVES,
        reuse: bool = False,
        starts: Iterable[Game | Source] | None = None,
    ) -> None:
        if not isinstance(reuse, bool | np.bool_):
            raise InputError(f"reuse must be True or False, not {quote(reuse)}.")
        settings = check_settings(title, players, variants, version, reward, shaping, max_moves)
        encoding = settings.encoding
        self.settings = settings
        self._reuse = bool(reuse)
        self.games = whole_number("games", games, 1, MOST_GAMES)
        self.observation_space = observation_box(encoding)
        self.action_space = spaces.Discrete(encoding.action_count)
        self._seed = None if seed is None else seed_or_fresh(seed)
        self._started = False
        self._episodes = episodes = self._make_episodes(settings)
        self._starts = _read_starts(settings, starts)
        episodes.starts = [match_of(game) for game in self._starts]
        self._masks = raw_arrays(episodes.buffers, self.games)[1]
        self._seats = view_of(episodes.seats, np.int64, 1)[0]
        self._ended = view_of(episodes.ended, np.int64, 1)[0]
        self._rewards = view_of(episodes.rewards, np.float64, self.games)
        self._scores = view_of(episodes.scores, np.int64, self.games)
        observations = ReusedObservations if reuse else FreshObservations
        self._observations = observations(encoding, episodes.buffers, self.games)

    def _make_episodes(self, settings: Settings) -> Episodes:
        rules, encoding = settings.rules, settings.encoding
        return Episodes(
            rules, encoding, settings.rewards, self.games, settings.max_moves, self._reuse
        )

    @property
    def moves_played(self) -> int:
        """Board-game moves in all games since the last reset, the automatic ones included."""
        return self._episodes.moves_played()

    def game(self, index: int) -> Game:
        """Return a copy of one of the games."""
        row = whole_number("index", index, 0, self.games - 1)
        self._check_started()
        origin = origin_of(self._starts[self._episodes.start_of[row]]) if self._starts else None
        return game_of(self._episodes.rows[row].match.copy(), origin)

    def _check_started(self) -> None:
        if not self._started:
            raise InputError("No games are in progress. Call reset() first.")

    def reset(self, seed: int | None = None) -> BatchStep:
        """Start the games of the last seed given, or fresh ones if none was."""
        if seed is not None:
            self._seed = seed_or_fresh(seed)
        self._started = False
        self._episodes.reset(seed_or_fresh(None) if self._seed is None else self._seed)
        self._started = True
        return self._arrays()

    def step(self, actions: ArrayLike) -> BatchStep:
        """Take one action in each game. If any is illegal, no game changes."""
        self._check_started()
        try:
            array = np.asarray(actions)
        except ValueError:  # ragged
            array = np.asarray(actions, dtype=object)
        if array.shape != (self.games,) or array.dtype.kind not in "iu":
            raise IllegalMoveError(
                f"step() takes {self.games} integers, one for each game, "
                f"not an array of {array.dtype} with shape {array.shape}."
            )
        numbers = array.astype(np.int64, copy=False).tolist()
        row = self._episodes.first_illegal(numbers)
        if row >= 0:
            raise illegal_action(self._episodes.rows[row], array[row], f" in game {row}")
        self._started = False  # if a user's reward function raises, only some games have stepped
        self._episodes.step(numbers)
        self._started = True
        return self._arrays()

    def _arrays(self) -> BatchStep:
        return BatchStep(
            self._observations.update(),
            self._masks.copy(),
            self._seats.copy(),
            self._rewards.astype(np.float32),
            self._ended != 0,
            np.zeros(self.games, np.bool_),
            self._scores.copy(),
        )

    def __getstate__(self) -> dict[str, Any]:
        episodes = self._episodes
        rows = [
            (game_of(episode.match), episode.draft.actions.to_list(), episode.standing)
            for episode in episodes.rows
        ]
        counters = (episodes.seed, episodes.games_started, episodes.moves_finished)
        setup = (self.settings, self._seed, self._started, counters)
        starts = self._starts or None, list(episodes.start_of)
        return {"setup": setup, "rows": rows, "reuse": self._reuse, "starts": starts}

    def __setstate__(self, state: dict[str, Any]) -> None:
        settings, seed, started, counters = state["setup"]
        games, reuse = len(state["rows"]), state["reuse"]
        starts, start_of = state.get("starts", (None, []))
        BatchEnv.__init__(
            self, games=games, seed=seed, reuse=reuse, starts=starts, **vars(settings)
        )
        for row, place in enumerate(start_of):
            self._episodes.start_of[row] = place
        episodes, self._started = self._episodes, started
        episodes.seed, episodes.games_started, episodes.moves_finished = counters
        for episode, (game, actions, standing) in zip(episodes.rows, state["rows"], strict=True):
            episode.resume(match_of(game).copy(), actions, standing)
