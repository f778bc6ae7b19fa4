"""The agent `heuristic`: a sound club player. Each kind of decision has its own file."""

from typing import Any, Final

from mypy_extensions import i64

from gym18xx.agents.bots.frozen import without_corrections
from gym18xx.agents.bots.railway.appraiser import Appraiser
from gym18xx.agents.bots.railway.bidder import Bidder
from gym18xx.agents.bots.railway.builder import Builder, is_extra_lay
from gym18xx.agents.bots.railway.duties import first_of_kind, last_resort, plain_move
from gym18xx.agents.bots.railway.earnings import Earnings
from gym18xx.agents.bots.railway.forecast import Forecast
from gym18xx.agents.bots.railway.investor import Investor
from gym18xx.agents.bots.railway.outlook import Outlook
from gym18xx.agents.bots.railway.treasurer import Treasurer
from gym18xx.envs.engine.bot import Bot
from gym18xx.envs.engine.moves import NO_MOVE, at_price, price_of
from gym18xx.envs.engine.position import DEPOT, Position
from gym18xx.envs.engine.standard import StandardRules
from gym18xx.envs.engine.state import State
from gym18xx.envs.engine.steps.trains import cheapest_price
from gym18xx.envs.engine.title import Title
from gym18xx.envs.titles.t1830.rules import bonds_of


def _has_extra_lay(pos: Position) -> bool:
    legal = pos.legal()
    for index in range(legal.count):
        if is_extra_lay(pos, legal.items[index]):
            return True
    return False


class Heuristic(Bot):
    def __init__(self, title: Title, weights: dict[str, Any], seed: int) -> None:
        super().__init__(seed)
        outlook = Outlook(weights["outlook"])
        forecast = Forecast(
            title, weights["forecast"], Earnings(title, weights["earnings"]), outlook
        )
        appraiser = Appraiser(weights["appraiser"], forecast)
        # The last type of train that leaves the privates open.
        still_open = [not title.phases[train.phase].privates_closed for train in title.trains]
        self._last_open: Final[i64] = max(still_open.count(True) - 1, 0)
        self.bidder: Final = Bidder(weights["auction"], self.dice)
        self.investor: Final = Investor(weights["investor"], appraiser, self.dice)
        self.builder: Final = Builder(title, weights["builder"], outlook, self.dice)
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
        assert isinstance(rules, StandardRules)
        if pos.trains(DEPOT, self._last_open) <= 1 and step != "train" and step != "privates":
            for power in rules.exchanges:  # its private is about to close for nothing
                exchange = first_of_kind(pos, power.kind)
                if exchange != NO_MOVE:
                    return exchange
        if step == "stock" or step == "forced sale":
            return self.investor.trade(pos)
        if step == "train" or step == "privates" or step == "new bonds":
            return self.treasurer.spend(pos)
        if step == "track":
            extra = self.builder.lay(pos, True) if _has_extra_lay(pos) else NO_MOVE
            return self.builder.lay(pos, False) if extra == NO_MOVE and not pos.tiled else extra
        if step == "private's tile":
            lay = self.builder.lay(pos, True)
            return pos.legal().items[0] if lay == NO_MOVE else lay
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
        bonds, company = bonds_of(pos), pos.operator
        owed = cheapest_price(pos)
        if bonds is not None and pos.step.name == "interest":
            owed = bonds.interest_on(bonds.outstanding(pos, company))
        return max(owed - pos.treasury(company) - pos.cash[pos.to_act], 1)
