"""The agent `random`, for a title whose bids may have to be multiples of a step."""

from mypy_extensions import i64

from gym18xx.agents.bots.uniform import RandomBot
from gym18xx.envs.engine.moves import at_price, price_of
from gym18xx.envs.engine.position import Position
from gym18xx.envs.engine.state import State


class RandomBidder(RandomBot):
    def decide(self, state: State) -> i64:
        assert isinstance(state, Position)
        move = super().decide(state)
        return at_price(move, price_of(move) - price_of(move) % state.rules.price_step(move))
