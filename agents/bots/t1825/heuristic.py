"""The agent `heuristic`: a sound club player of 1825. Each kind of decision has its own file."""

from typing import Any, Final

from mypy_extensions import i64

from gym18xx.agents.bots.t1825.builder import Builder
from gym18xx.agents.bots.t1825.investor import Investor
from gym18xx.agents.bots.t1825.outlook import Outlook
from gym18xx.agents.bots.t1825.treasurer import Treasurer
from gym18xx.envs.engine.bot import Bot
from gym18xx.envs.engine.moves import NO_MOVE, at_price, price_of
from gym18xx.envs.engine.state import State
from gym18xx.envs.titles.t1825.position import Position1825


class Heuristic1825(Bot):
    def __init__(self, weights: dict[str, Any], seed: int) -> None:
        super().__init__(seed)
        outlook = Outlook(weights["outlook"])
        self.investor: Final = Investor(weights["investor"], outlook, self.dice)
        self.builder: Final = Builder(weights["builder"], outlook, self.dice)
        self.treasurer: Final = Treasurer(weights["treasurer"], outlook)

    def decide(self, state: State) -> i64:
        assert isinstance(state, Position1825)
        move = NO_MOVE if state.legal().count == 1 else self._wish(state)
        if move == NO_MOVE:
            # Each step lists its plainest move first: pass, run, refuse, or the weakest train.
            move = state.legal().items[0]
        return at_price(move, price_of(move))

    def _wish(self, pos: Position1825) -> i64:
        step = pos.step.name
        if step == "stock" or step == "forced sale":
            return self.investor.trade(pos)
        if step == "train":
            return self.treasurer.buy(pos)
        if step == "dividend":
            return self.treasurer.dividend(pos)
        if pos.held(pos.to_act, pos.step.company(pos)) == 0:
            return NO_MOVE  # a receiver with no stake does the least
        if step == "track" or step == "home token":
            return self.builder.build(pos)
        return self.treasurer.lease(pos) if step == "run" else NO_MOVE
