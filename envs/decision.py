"""A game's coming move as an environment shows it: an observation, a mask, and actions."""

import threading
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gym18xx.envs.catalog import as_integer
from gym18xx.envs.encoding.base import Encoding
from gym18xx.envs.encoding.chooser import Chooser
from gym18xx.envs.encoding.registry import find_encoding
from gym18xx.envs.encoding.writer import Writer
from gym18xx.envs.engine.errors import IllegalMoveError
from gym18xx.envs.engine.match import Match
from gym18xx.envs.engine.moves import NO_MOVE, at_price, price_of
from gym18xx.envs.episode import Buffers
from gym18xx.envs.game import Game, checked_code, game_of, match_of
from gym18xx.envs.move import Move, listed_move
from gym18xx.envs.settings import (
    action_number,
    actions_towards,
    illegal_action,
    raw_arrays,
    scales_of,
)


class _Observer:
    """Like an environment's writer, it skips what has not changed while one game goes on."""

    def __init__(self, encoding: Encoding) -> None:
        buffers, size = Buffers(encoding, 1), encoding.observation_size
        self._writer = Writer(buffers.values, 0, size, encoding.note_count, buffers.changes)
        self._raw, self._scales = raw_arrays(buffers, 1)[0][0], scales_of(encoding)
        self._source: Match | None = None
        self._moves = 0
        self._lock = threading.Lock()

    def observe(self, chooser: Chooser, source: Match) -> NDArray[np.float32]:
        state, moves = chooser.match.state, chooser.match.history.count
        with self._lock:
            if source is not self._source or moves < self._moves:
                self._writer.erase()
            self._source, self._moves = source, moves
            self._writer.begin()
            chooser.encoding.observe(state, state.to_act, chooser.draft, self._writer)
            observation: NDArray[np.float32] = self._raw * self._scales
        return observation


# Making one costs more than an observation, and mypyc never frees its buffer.
_observer_of = cache(_Observer)


class Decision:
    """Get one from `Game.decision`. It keeps the position, whatever is then played in the game.

    As in an environment, an action that is the only option is taken by itself. Where that would
    make the whole move, the mask shows its first action alone.
    """

    def __init__(self, game: Game, version: int = 0) -> None:
        number = as_integer(version)
        encoding = find_encoding(game.title, version if number is None else number)
        if game.finished:
            raise IllegalMoveError("The game is over, so there is no decision.")
        self._source = match_of(game)
        match = self._source.copy()
        # A study may have hidden some moves from this game, and a copy would list them again.
        match.state.moves, match.state.listed = self._source.state.legal().copy(), True
        self._chooser = Chooser(encoding, match)
        self._move: Move | None = None
        if self._settle() != NO_MOVE:
            self._chooser.begin_move()

    @property
    def seat(self) -> int:
        return self._chooser.match.state.to_act

    @property
    def observation(self) -> NDArray[np.float32]:
        self._check_open()
        return _observer_of(self._chooser.encoding).observe(self._chooser, self._source)

    @property
    def action_mask(self) -> NDArray[np.int8]:
        self._check_open()
        mask = np.zeros(self._chooser.encoding.action_count, np.int8)
        mask[self._chooser.options.to_list()] = 1
        return mask

    def step(self, action: int | np.integer[Any]) -> Move | None:
        """Take an action. Return the move once it is whole, and None while it needs more."""
        self._check_open()
        number, match = action_number(self._chooser, action), self._chooser.match
        if number is None:
            raise illegal_action(self._chooser, action)
        if (code := self._chooser.advance(number)) == NO_MOVE:
            code = self._settle()
        if code != NO_MOVE:
            price = price_of(code) - price_of(code) % match.rules.price_step(code)
            self._move = listed_move(match, at_price(code, price))
        return self._move

    def actions_for(self, move: Move) -> list[int]:
        """Return the actions to `step` for a legal move, after those already taken."""
        self._check_open()
        code = checked_code(game_of(self._chooser.match), move)
        return actions_towards(self._chooser, code, move) or self._chooser.options.to_list()

    def _settle(self) -> int:
        code = NO_MOVE
        while code == NO_MOVE and self._chooser.options.count == 1:
            code = self._chooser.advance(self._chooser.options.to_list()[0])
        return code

    def _check_open(self) -> None:
        if self._move is not None:
            raise IllegalMoveError(
                "This decision has given its move. Play that, and call game.decision() again."
            )

    def __repr__(self) -> str:
        return f"<Decision: player_{self.seat}, {self._chooser.match.state.whereabouts()}>"

    def __reduce__(self) -> tuple[Any, ...]:
        chooser = self._chooser
        progress = chooser.draft.actions.to_list(), self._move
        return Decision, (game_of(chooser.match), chooser.encoding.version), progress

    def __setstate__(self, progress: tuple[list[int], Move | None]) -> None:
        actions, self._move = progress
        self._chooser.begin_move()
        for action in actions:
            self._chooser.advance(action)
