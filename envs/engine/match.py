"""One game in progress: its state, and the moves that led there."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from gym18xx.envs.engine.moves import MoveList, at_price, price_of
from gym18xx.envs.engine.state import Ruleset, State


class Match:
    def __init__(self, rules: Ruleset, seed: int, max_moves: i64, state: State) -> None:
        self.rules: Final = rules
        self.seed: Final = seed
        self.max_moves = max_moves
        self.state = state
        self.history = MoveList()

    def apply(self, move: i64) -> None:
        """Play a move that is known to be legal."""
        move = at_price(move, price_of(move))
        self.state.apply(move)
        self.history.add(move)
        if self.history.count >= self.max_moves and not self.state.finished:
            self.state.finish("move_cap")

    def with_state(self, state: State) -> Match:
        twin = Match(self.rules, self.seed, self.max_moves, state)
        twin.history = self.history.copy()
        return twin

    def copy(self) -> Match:
        return self.with_state(self.state.copy())

    def restarted(self) -> Match:
        return start_match(self.rules, self.seed, self.max_moves)


def start_match(rules: Ruleset, seed: int, max_moves: i64) -> Match:
    return Match(rules, seed, max_moves, rules.start(seed))
