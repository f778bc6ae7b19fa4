"""The agent `random`, for a title whose prices come in tens."""

from mypy_extensions import i64

from gym18xx.agents.bots.uniform import RandomBot
from gym18xx.envs.engine.moves import at_price, price_of, top_price_of
from gym18xx.envs.engine.state import State
from gym18xx.envs.titles.t1825.parts import CREDIT


class RandomInTens(RandomBot):
    def decide(self, state: State) -> i64:
        listed = state.legal().find(super().decide(state))
        steps = max(top_price_of(listed) - price_of(listed), 0) // CREDIT
        return at_price(listed, price_of(listed) + CREDIT * self.dice.below(steps + 1))
