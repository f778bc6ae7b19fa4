"""A teacher's games, or a folder of records, as observations with the actions taken."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gym18xx.agents.bots.registry import make_bot
from gym18xx.agents.loading import AgentMaker, agent_maker
from gym18xx.agents.scripted import ScriptedAgent
from gym18xx.envs.engine.bot import mix
from gym18xx.envs.engine.errors import InputError, quote
from gym18xx.envs.engine.match import Match, start_match
from gym18xx.envs.engine.moves import NO_MOVE
from gym18xx.envs.game import checked_code, game_of, load_record, match_of
from gym18xx.envs.rewards import scores_of
from gym18xx.envs.settings import Settings, raw_arrays
from gym18xx.envs.single_seat import Agent
from gym18xx.envs.table import Buffers, Table
from gym18xx.training.losses import outcomes_of
from gym18xx.training.meter import METER
from gym18xx.training.monitor import say

_maker_of = cache(agent_maker)


class Lessons(NamedTuple):
    """Rows of decisions. Observations are kept unscaled, at half the size."""

    raw: NDArray[np.int16]
    masks: NDArray[np.bool_]
    actions: NDArray[np.int64]
    outcomes: NDArray[np.float32]  # as the deciding seat sees the table


class Notebook:
    def __init__(self, settings: Settings, match: Match) -> None:
        buffers = Buffers(settings.encoding, 1)
        self._table = Table(settings.encoding, settings.rewards, match, buffers, 0, deals=False)
        self._raw, self._masks = raw_arrays(buffers, 1)
        self._rows: list[tuple[NDArray[np.int16], NDArray[np.bool_], int, int]] = []

    def note(self, move: int) -> None:
        """Note the next move's actions. A move that has none, such as a deal, is left out."""
        chooser, whole = self._table.chooser, NO_MOVE
        seat, before = chooser.match.state.to_act, len(self._rows)
        chooser.begin_move()
        while whole == NO_MOVE and chooser.allows(action := chooser.action_towards(move)):
            if chooser.options.count > 1:
                self._table.observe(seat)
                self._rows.append((self._raw[0].copy(), self._masks[0] != 0, action, seat))
            whole = chooser.advance(action)
        if whole == NO_MOVE:
            del self._rows[before:]

    def lessons(self) -> Lessons | None:
        if not self._rows:
            return None
        raw, masks, actions, seats = map(np.array, zip(*self._rows, strict=True))
        outcomes = outcomes_of(scores_of(self._table.chooser.match.state))
        return Lessons(raw, masks, actions, outcomes[seats])


def _decider(agent: Agent, match: Match) -> Callable[[], int]:
    if isinstance(agent, ScriptedAgent):
        bot = agent.bot_for(match.rules.title_id)
        return lambda: bot.decide(match.state)
    game = game_of(match)
    return lambda: checked_code(game, agent.choose(game.view(game.to_act)))


@dataclass(frozen=True)
class Demonstrator:
    """Plays game n. The teacher has a rotating seat, and any whose opponent is None."""

    setups: tuple[Settings, ...]
    teacher: str | AgentMaker
    opponents: tuple[str | None, ...]
    slips: float
    seed: int

    def __call__(self, number: int) -> Lessons | None:
        lap, place = divmod(number, len(self.setups))
        setup, seed = self.setups[place], mix(self.seed, number)
        names = [self.opponents[lap // setup.players % len(self.opponents)]] * setup.players
        names[lap % setup.players] = None
        teacher = _maker_of(self.teacher) if isinstance(self.teacher, str) else self.teacher
        makers = [teacher if name is None else _maker_of(name) for name in names]
        with METER.games():
            match = start_match(setup.rules, seed, setup.max_moves)
            seats = [_decider(make(mix(seed, n) % 2**32), match) for n, make in enumerate(makers)]
            notebook, blunderer = Notebook(setup, match), make_bot("random", setup.title, seed)
            random, state = np.random.default_rng(seed), match.state
            while not state.finished:
                move = seats[state.to_act]()
                if names[state.to_act] is None:
                    notebook.note(move)
                    # A pupil will slip, so it must see how the teacher plays on from a slip.
                    if random.random() < self.slips:
                        move = blunderer.decide(state)
                match.apply(move)
            return notebook.lessons()


def _no_records(folder: str, title: str) -> InputError:
    return InputError(
        f"{quote(folder, 300)} has no record of {title} to imitate. "
        "Give imitation.records a folder of game files that end in .json."
    )


def record_files(folder: str, title: str) -> list[Path]:
    found = Path(folder).rglob("*") if os.path.isdir(folder) else ()
    paths = sorted(path for path in found if path.suffix.lower() == ".json")
    if not paths:
        raise _no_records(folder, title)
    return paths


class Archive:
    """Gives the title's records in a folder, round and round. They are read once, at the start."""

    def __init__(self, settings: Settings, folder: str) -> None:
        self.settings = settings
        self.matches: list[Match] = []
        for path in record_files(folder, settings.title):
            try:
                game = load_record(path)
                if game.title != settings.title:
                    raise InputError(f"it is a game of {game.title}.")
                self.matches.append(match_of(game))
            except InputError as error:
                say(f"Left out {quote(str(path), 300)}: {error}")
        if not self.matches:
            raise _no_records(folder, settings.title)

    def __call__(self, number: int) -> Lessons | None:
        played = self.matches[number % len(self.matches)]
        with METER.games():
            match = played.restarted()
            notebook = Notebook(self.settings, match)
            for move in played.history.to_list():
                notebook.note(move)
                match.apply(move)
            return notebook.lessons()
