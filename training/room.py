"""Many games in which bots and networks meet. Each network answers its tables in one call."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gym18xx.agents.bots.registry import bot_names
from gym18xx.agents.checkpoint import Policy
from gym18xx.agents.drawing import Choices, draw
from gym18xx.agents.names import base_of
from gym18xx.agents.scripted import named_bot
from gym18xx.envs.engine.bot import Bot, mix
from gym18xx.envs.engine.errors import InputError
from gym18xx.envs.engine.match import start_match
from gym18xx.envs.game import game_of, match_of
from gym18xx.envs.rewards import scores_of
from gym18xx.envs.settings import Settings, raw_arrays
from gym18xx.envs.table import Buffers, Table
from gym18xx.training.meter import METER

LEARNER = "self"
MOST_EMPTY_GAMES = 100
_CLOSED = -1


def is_bot(name: str) -> bool:
    return base_of(name) in bot_names()


@dataclass(frozen=True)
class Schedule:
    """Game n's set-up, seed and players. The learner has one seat, which rotates."""

    setups: tuple[Settings, ...]
    opponents: Mapping[str, float]  # each other seat is drawn by these weights
    seed: int

    def game(self, number: int) -> tuple[Settings, int, list[str]]:
        lap, place = divmod(number, len(self.setups))
        setup, seed = self.setups[place], mix(self.seed, number)
        weights = np.array(list(self.opponents.values()), float)
        drawn = np.random.default_rng(seed).choice(
            len(weights), setup.players, p=weights / weights.sum()
        )
        names = [list(self.opponents)[index] for index in drawn]
        names[lap % setup.players] = LEARNER
        return setup, seed, names


class Ending(NamedTuple):
    row: int
    names: list[str]
    scores: list[int]
    fingerprint: int  # equal for games with the same moves and scores


class Turn(NamedTuple):
    """One network's actions at its tables."""

    name: str
    rows: NDArray[np.intp]
    seats: NDArray[np.int64]
    raw: NDArray[np.int16]
    masks: NDArray[np.bool_]
    choices: Choices


class Room:
    """It plays the schedule's games whose numbers are given, so many at a time."""

    def __init__(self, schedule: Schedule, size: int, numbers: range) -> None:
        self.schedule = schedule
        self.numbers = numbers
        self.started = 0
        self.endings: list[Ending] = []  # for the caller to take
        self.random = np.random.default_rng([schedule.seed, numbers.start])
        self.networks = [n for n in dict.fromkeys([LEARNER, *schedule.opponents]) if not is_bot(n)]
        setup = schedule.setups[0]
        buffers, match = Buffers(setup.encoding, size), start_match(setup.rules, 0, 1)
        self._raw, self._masks = raw_arrays(buffers, size)
        self._tables = [
            Table(setup.encoding, setup.rewards, match, buffers, row, deals=False)
            for row in range(size)
        ]
        self._numbers = [_CLOSED] * size
        self._names: list[list[str]] = [[] for _ in range(size)]
        self._bots: list[list[Bot | None]] = [[] for _ in range(size)]
        self._waiting = np.full(size, _CLOSED)  # for which network
        self._seats = np.zeros(size, np.int64)

    def turns(self, policies: Mapping[str, Policy], opened: int | None = None) -> Iterator[Turn]:
        """Yield turns until the games run out. `opened` limits the tables in use."""
        with METER.games():
            for row in np.flatnonzero(self._waiting[:opened] == _CLOSED).tolist():
                self._start(row)
        while (counts := np.bincount(self._waiting + 1)[1:]).any():
            # The longest queue goes first, since a call costs as much as dozens of rows.
            name, rows = self.networks[counts.argmax()], (self._waiting == counts.argmax())
            places, policy = np.flatnonzero(rows), policies[name]
            raw, masks, seats = self._raw[places], self._masks[places] != 0, self._seats[places]
            with METER.games(name != LEARNER):
                choices = draw(policy.network, raw, masks, policy.temperature, self.random)
            with METER.games():
                for row, action in zip(places.tolist(), choices.actions.tolist(), strict=True):
                    self._tables[row].step(action)
                    if not self._play_on(row):
                        self._start(row)
            yield Turn(name, places, seats, raw, masks, choices)

    def _seat(self, row: int, number: int) -> None:
        setup, seed, names = self.schedule.game(number)
        self._numbers[row], self._names[row] = number, names
        self._bots[row] = [
            named_bot(name, setup.title, mix(seed, seat) % 2**32) if is_bot(name) else None
            for seat, name in enumerate(names)
        ]
        self._tables[row].sit_down(start_match(setup.rules, seed, setup.max_moves))

    def _start(self, row: int) -> None:
        self._numbers[row] = self._waiting[row] = _CLOSED
        for _ in range(MOST_EMPTY_GAMES):
            if self.started == len(self.numbers):
                return
            self._seat(row, self.numbers[self.started])
            self.started += 1
            if self._play_on(row):
                return
        raise InputError("No game lasts until the learner's first choice. Raise max_moves.")

    def _play_on(self, row: int) -> bool:
        """Play to a network's next choice, and say whether there is one."""
        table = self._tables[row]
        table.play_bots(self._bots[row])
        state = table.chooser.match.state
        if state.finished:
            scores, moves = scores_of(state), table.chooser.match.history.to_list()
            self.endings.append(Ending(row, self._names[row], scores, hash((*moves, *scores))))
            return False
        self._seats[row] = seat = state.to_act
        self._waiting[row] = self.networks.index(self._names[row][seat])
        table.observe(seat)
        return True

    def __reduce__(self) -> tuple[Any, ...]:
        """A room travels to a worker as its games' moves."""
        games = {
            row: (number, game_of(chooser.match), chooser.draft.actions.to_list())
            for row, number in enumerate(self._numbers)
            if number != _CLOSED and (chooser := self._tables[row].chooser)
        }
        setup = (self.schedule, len(self._tables), self.numbers)
        return Room, setup, (self.started, self.random, games)

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self.started, self.random, games = state
        for row, (number, game, actions) in games.items():
            self._seat(row, number)
            self._tables[row].resume(match_of(game), actions, [])
            self._play_on(row)
