"""The agent `heuristic`: a sound club player of 1835. Each kind of decision has its own file."""

from typing import Any, Final

from mypy_extensions import i64

from gym18xx.agents.bots.frozen import without_corrections
from gym18xx.agents.bots.t1835.bidder import Bidder
from gym18xx.agents.bots.t1835.builder import Builder
from gym18xx.agents.bots.t1835.investor import Investor
from gym18xx.agents.bots.t1835.outlook import Outlook
from gym18xx.agents.bots.t1835.treasurer import Treasurer
from gym18xx.envs.engine.bot import Bot
from gym18xx.envs.engine.moves import at_price, price_of
from gym18xx.envs.engine.state import State
from gym18xx.envs.titles.t1835.position import Position1835


class Heuristic1835(Bot):
    def __init__(self, weights: dict[str, Any], seed: int) -> None:
        super().__init__(seed)
        outlook = Outlook(weights["outlook"])
        self.bidder: Final = Bidder(weights["opening"], self.dice)
        self.investor: Final = Investor(weights["investor"], outlook, self.dice)
        self.builder: Final = Builder(weights["builder"], outlook, self.dice)
        self.treasurer: Final = Treasurer(weights["treasurer"], outlook, self.dice)

    def decide(self, state: State) -> i64:
        state = without_corrections(state)
        assert isinstance(state, Position1835)
        legal = state.legal()
        is_forced = legal.count == 1 and not state.rules.is_priced(legal.items[0])
        move = legal.items[0] if is_forced else self._wish(state)
        return at_price(move, price_of(move))

    def _wish(self, pos: Position1835) -> i64:
        step, first = pos.step.name, pos.legal().items[0]
        if step == "stock":
            return self.investor.trade(pos)
        if step == "track":
            return self.builder.lay(pos)
        if step == "token" or step == "home token":
            return self.builder.token(pos)
        if step == "dividend":
            return self.treasurer.dividend(pos)
        if step == "train":
            return self.treasurer.buy_train(pos)
        if step == "exchange":
            return self.treasurer.exchange(pos)
        if step == "consent":
            return self.treasurer.answer(pos)
        if step == "discard" or (step == "emergency" and pos.legal().count == 1):
            return first  # the oldest train, or the purchase that the sales were for
        if step == "forced sale" or step == "emergency":
            return self.investor.give_up(pos)
        if step == "swap":
            return self.investor.swap(pos)
        return self.investor.float_early(pos) if step == "float" else self.bidder.choose(pos)
