"""A teacher's games, or a folder of records, as observations with the actions taken."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gym18xx.agents.bots.registry import make_bot
from gym18xx.agents.loading import agent_maker
from gym18xx.agents.network.architecture import Architecture
from gym18xx.agents.network.decisions import Decisions
from gym18xx.agents.runner import Row
from gym18xx.agents.scripted import ScriptedAgent
from gym18xx.envs.encoding.base import Encoding
from gym18xx.envs.engine.bot import mix
from gym18xx.envs.engine.errors import InputError, quote
from gym18xx.envs.engine.match import Match, start_match
from gym18xx.envs.engine.moves import NO_MOVE, RUN, kind_of, make
from gym18xx.envs.episode import Buffers
from gym18xx.envs.game import checked_code, game_of, load_record, match_of
from gym18xx.envs.records.opening import game_files
from gym18xx.envs.rewards import scores_of
from gym18xx.envs.settings import Settings, raw_arrays
from gym18xx.envs.single_seat import Agent
from gym18xx.training.outcomes import outcomes_of
from gym18xx.training.runtime.meter import METER
from gym18xx.training.runtime.monitor import say

maker_of = cache(agent_maker)


class Demonstrations(NamedTuple):
    decisions: Decisions
    picks: NDArray[np.int64]  # the place of each action among its decision's options
    outcomes: NDArray[np.float32]  # as the deciding seat sees the table
    weights: NDArray[np.float32]  # how many decisions each stands for

    def take(self, rows: NDArray[np.int64]) -> "Demonstrations":
        decisions, picks, outcomes, weights = self
        return Demonstrations(decisions.take(rows), picks[rows], outcomes[rows], weights[rows])


class Seen(NamedTuple):
    """A decision, as its seat saw it, with the action that was taken."""

    raw: NDArray[np.int16]
    mask: bytes
    options: list[int]
    action: int
    seat: int


class Observer:
    """Turns one match's moves into the decisions that an environment would have asked for."""

    def __init__(self, encoding: Encoding, match: Match, deals: bool) -> None:
        self._encoding, self._match = encoding, match
        buffers = Buffers(encoding, 1)
        # A `Writer` that is made from Python, and not by compiled code, never frees its buffer.
        row = Row(encoding, match, buffers, 0)
        self._chooser, self._out = row.chooser, row.out
        self._chooser.deals = deals
        self._raw, self._mask = (array[0] for array in raw_arrays(buffers, 1))

    def observe(self, seat: int) -> NDArray[np.int16]:
        self._out.begin()
        self._encoding.observe(self._match.state, seat, self._chooser.draft, self._out)
        return np.array(self._raw)

    def decisions(self, move: int) -> list[Seen]:
        """Return those of the next move. One that is on no offer, as out of turn, has none."""
        chooser, seat, whole, seen = self._chooser, self._match.state.to_act, NO_MOVE, []
        if kind_of(move) == RUN and self._match.rules.kind_name(move) == "run_routes":
            move = make(RUN)  # a record's own routes have the action of the best ones
        if not self._match.state.legal().has(move):
            return []
        chooser.begin_move()
        while whole == NO_MOVE and chooser.allows(action := chooser.action_towards(move)):
            if len(options := chooser.options.to_list()) > 1:
                seen.append(Seen(self.observe(seat), self._mask.tobytes(), options, action, seat))
            whole = chooser.advance(action)
        return [] if whole == NO_MOVE else seen


class Recorder:
    """Gathers the decisions that a network would have been asked, which no deal is among."""

    def __init__(self, network: Architecture, match: Match) -> None:
        self._network, self._match = network, match
        self._observer = Observer(network.encoding, match, deals=False)
        self._seen: list[Seen] = []

    def note(self, move: int) -> None:
        self._seen += self._observer.decisions(move)

    def finish(self) -> Demonstrations | None:
        if not self._seen:
            return None
        raw, _, options, _, seats = zip(*self._seen, strict=True)
        picks = [seen.options.index(seen.action) for seen in self._seen]
        counts, actions = [*map(len, options)], [*chain.from_iterable(options)]
        decisions = Decisions.read(self._network, np.vstack(raw), range(len(raw)), counts, actions)
        state = self._match.state
        outcomes = outcomes_of(scores_of(state), state.seats_from(0))[list(seats)]
        return Demonstrations(decisions, np.array(picks), outcomes, np.ones(len(raw), np.float32))


def decider(agent: Agent, match: Match) -> Callable[[], int]:
    if isinstance(agent, ScriptedAgent):
        bot = agent.bot_for(match.rules.title_id)
        return lambda: bot.decide(match.state)
    game = game_of(match)
    return lambda: checked_code(game, agent.choose(game.view(game.to_act)))


@dataclass(frozen=True)
class Demonstrator:
    """Plays game n. The teacher has a rotating seat, and any whose opponent is None."""

    network: Architecture
    setups: tuple[Settings, ...]
    teacher: str
    opponents: tuple[str | None, ...]
    slips: float
    seed: int

    def __call__(self, number: int) -> Demonstrations | None:
        lap, place = divmod(number, len(self.setups))
        setup, seed = self.setups[place], mix(self.seed, number)
        names = [self.opponents[lap // setup.players % len(self.opponents)]] * setup.players
        names[lap % setup.players] = None
        makers = [maker_of(name or self.teacher) for name in names]
        with METER.games():
            match = start_match(setup.rules, seed, setup.max_moves)
            seats = [decider(own(mix(seed, n) % 2**32), match) for n, own in enumerate(makers)]
            recorder, blunderer = (
                Recorder(self.network, match),
                make_bot("random", setup.title, seed),
            )
            random, state = np.random.default_rng(seed), match.state
            while not state.finished:
                move = seats[state.to_act]()
                if names[state.to_act] is None:
                    recorder.note(move)
                    # A pupil will slip, so it must see how the teacher plays on from a slip.
                    if random.random() < self.slips:
                        move = blunderer.decide(state)
                match.apply(move)
            return recorder.finish()


def _no_records(folder: str, title: str) -> InputError:
    return InputError(
        f"{quote(folder, 300)} has no record of {title} to imitate. "
        "Give imitation.records a folder of game files that end in .json or .txt."
    )


def record_files(folder: str, title: str) -> list[Path]:
    paths = game_files(folder)
    if not paths:
        raise _no_records(folder, title)
    return paths


class Archive:
    """Gives the title's records in a folder, round and round. They are read once, at the start."""

    def __init__(self, network: Architecture, folder: str) -> None:
        self.network = network
        self.matches: list[Match] = []
        for path in record_files(folder, network.title):
            try:
                game = load_record(path)
                if game.title != network.title:
                    raise InputError(f"it is a game of {game.title}.")
                self.matches.append(match_of(game))
            except InputError as error:
                say(f"Left out {quote(str(path), 300)}: {error}")
        if not self.matches:
            raise _no_records(folder, network.title)

    def __call__(self, number: int) -> Demonstrations | None:
        played = self.matches[number % len(self.matches)]
        with METER.games():
            match = played.restarted()
            recorder = Recorder(self.network, match)
            for move in played.history.to_list():
                recorder.note(move)
                match.apply(move)
            return recorder.finish()
