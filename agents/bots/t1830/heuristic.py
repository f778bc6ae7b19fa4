"""The agent `heuristic`: a sound club player of 1830. Each kind of decision has its own file."""

from typing import Any, Final

from mypy_extensions import i64

from gym18xx.agents.bots.frozen import without_corrections
from gym18xx.agents.bots.t1830.appraiser import Appraiser
from gym18xx.agents.bots.t1830.bidder import Bidder
from gym18xx.agents.bots.t1830.builder import Builder
from gym18xx.agents.bots.t1830.duties import first_of_kind, last_resort, plain_move
from gym18xx.agents.bots.t1830.earnings import FIRST_PERMANENT, Earnings
from gym18xx.agents.bots.t1830.forecast import Forecast
from gym18xx.agents.bots.t1830.investor import Investor
from gym18xx.agents.bots.t1830.outlook import Outlook
from gym18xx.agents.bots.t1830.treasurer import Treasurer
from gym18xx.envs.engine.bot import Bot
from gym18xx.envs.engine.moves import NO_MOVE, at_price, price_of
from gym18xx.envs.engine.position import DEPOT, Position
from gym18xx.envs.engine.state import State
from gym18xx.envs.engine.steps.trains import cheapest_price
from gym18xx.envs.titles.t1830.powers import CS_LAY, MH_EXCHANGE
from gym18xx.envs.titles.t1830.rules import Rules1830


class Heuristic1830(Bot):
    def __init__(self, weights: dict[str, Any], seed: int) -> None:
        super().__init__(seed)
        outlook = Outlook(weights["outlook"])
        forecast = Forecast(weights["forecast"], Earnings(weights["earnings"]), outlook)
        appraiser = Appraiser(weights["appraiser"], forecast)
        self.bidder: Final = Bidder(weights["auction"], self.dice)
        self.investor: Final = Investor(weights["investor"], appraiser, self.dice)
        self.builder: Final = Builder(weights["builder"], outlook, self.dice)
        self.treasurer: Final = Treasurer(weights["treasurer"], forecast, self.dice)

    def decide(self, state: State) -> i64:
        state = without_corrections(state)
        assert isinstance(state, Position)
        move = state.legal().items[0] if state.legal().count == 1 else self._wish(state)
        if move == NO_MOVE:
            move = plain_move(state)
        if move == NO_MOVE:
            move = self.investor.raise_money(state, self._lacking(state))
        if move == NO_MOVE:
            move = last_resort(state)
        return at_price(move, price_of(move))

    def _wish(self, pos: Position) -> i64:
        rules, step = pos.rules, pos.step.name
        assert isinstance(rules, Rules1830)
        # MH is about to close for nothing.
        if pos.trains(DEPOT, FIRST_PERMANENT - 1) <= 1 and step != "train" and step != "privates":
            exchange = first_of_kind(pos, MH_EXCHANGE)
            if exchange != NO_MOVE:
                return exchange
        if step == "stock" or step == "forced sale":
            return self.investor.trade(pos)
        if step == "train" or step == "privates" or step == "new bonds":
            return self.treasurer.spend(pos)
        if step == "track":
            free = NO_MOVE if first_of_kind(pos, CS_LAY) == NO_MOVE else self.builder.lay(pos, True)
            return self.builder.lay(pos, False) if free == NO_MOVE else free
        if step == "token" or step == "home token" or step == "free token":
            return self.builder.token(pos, step != "token")
        if step == "dividend":
            return self.treasurer.dividend(pos)
        if step == "interest":
            return self.treasurer.borrow_for_interest(pos)
        if step == "redemption":
            return self.treasurer.redeem(pos)
        if step == "consent":
            return self.treasurer.answer(pos)
        if step == "bidding":
            return self.bidder.bid(pos, rules.bids)
        return self.bidder.set_par(pos) if step == "par" else NO_MOVE

    def _lacking(self, pos: Position) -> i64:
        rules, company = pos.rules, pos.operator
        assert isinstance(rules, Rules1830)
        owed = cheapest_price(pos)
        if rules.bonds is not None and pos.step.name == "interest":
            owed = rules.bonds.interest_on(rules.bonds.outstanding(pos, company))
        return max(owed - pos.treasury(company) - pos.cash[pos.to_act], 1)
