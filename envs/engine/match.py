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
        """Play a listed move at a price in its range. One between two steps is rounded down."""
        price = price_of(move)
        if price:
            price -= price % self.rules.price_step(move)
        move = at_price(move, price)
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

    def view(self, seat: i64) -> Match:
        return self.rules.view(self, seat)

    def restarted(self) -> Match:
        return start_match(self.rules, self.seed, self.max_moves)


def start_match(rules: Ruleset, seed: int, max_moves: i64) -> Match:
    return Match(rules, seed, max_moves, rules.start(seed))
