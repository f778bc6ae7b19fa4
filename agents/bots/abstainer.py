"""A bot that never makes one kind of move."""

from typing import Final

from mypy_extensions import i64

from gym18xx.envs.engine.bot import Bot
from gym18xx.envs.engine.moves import at_price, kind_of, price_of, subject_of
from gym18xx.envs.engine.state import State


class Abstainer(Bot):
    """It hides a kind of move from another bot, for all subjects from `first` on."""

    def __init__(self, bot: Bot, kind: i64, first: i64) -> None:
        super().__init__(0)
        self.dice = bot.dice
        self.bot: Final = bot
        self.kind: Final = kind
        self.first: Final = first

    def _bans(self, move: i64) -> bool:
        return kind_of(move) == self.kind and subject_of(move) >= self.first

    def decide(self, state: State) -> i64:
        listed = state.legal().to_list()
        allowed = [move for move in listed if not self._bans(move)]
        if len(allowed) == len(listed):
            return self.bot.decide(state)
        move = self.bot.decide(narrow(state.copy(), allowed))
        # A bot that lists the moves afresh can still pick one. The first listed does least.
        return at_price(allowed[0], price_of(allowed[0])) if self._bans(move) else move


def narrow(state: State, allowed: list[int]) -> State:
    """Make a state list only these moves, until the next is played."""
    state.moves.count = 0
    for move in allowed:
        state.moves.add(move)
    state.listed = True
    return state
