"""The agent `random`, for any title."""

from mypy_extensions import i64

from gym18xx.envs.engine.bot import Bot
from gym18xx.envs.engine.moves import REFUSE, at_price, make, price_of, top_price_of
from gym18xx.envs.engine.state import State


class RandomBot(Bot):
    """It draws a move and then a price, both uniformly. It makes no deals."""

    def decide(self, state: State) -> i64:
        legal = state.legal()
        if legal.has(make(REFUSE)):
            return make(REFUSE)
        move = legal.items[self.dice.below(legal.count)]
        while state.needs_consent(move):
            move = legal.items[self.dice.below(legal.count)]
        lowest = price_of(move)
        return at_price(move, lowest + self.dice.below(max(top_price_of(move) - lowest, 0) + 1))
