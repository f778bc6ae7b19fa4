"""The agent `random`, for any title."""

from mypy_extensions import i64

from gym18xx.agents.bots.frozen import without_corrections
from gym18xx.envs.engine.bot import Bot
from gym18xx.envs.engine.moves import PASS, REFUSE, at_price, make, price_of, top_price_of
from gym18xx.envs.engine.state import State


class RandomBot(Bot):
    """It draws a move and then a price, both uniformly. It is frozen, and makes no deals."""

    def decide(self, state: State) -> i64:
        if state.asks_by_correction():
            return make(PASS)  # a draw here would shift all its later ones
        legal = without_corrections(state).legal()
        if legal.has(make(REFUSE)):
            return make(REFUSE)
        move = legal.items[self.dice.below(legal.count)]
        while state.needs_consent(move):
            move = legal.items[self.dice.below(legal.count)]
        lowest = price_of(move)
        return at_price(move, lowest + self.dice.below(max(top_price_of(move) - lowest, 0) + 1))
