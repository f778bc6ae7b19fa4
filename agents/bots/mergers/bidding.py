"""Foresees how an auction will end, and chooses a bid."""

from typing import Final

from mypy_extensions import i64

from gym18xx.agents.bots.mergers.appraiser import Appraiser
from gym18xx.envs.engine.state import NOBODY
from gym18xx.envs.engine.tables import has_bit
from gym18xx.envs.titles.mergers.auction import SET_UP, Auction
from gym18xx.envs.titles.mergers.components import TITLE
from gym18xx.envs.titles.mergers.railways import Railways

NO_BID: Final = 0


class Forecast:
    """The results that one auction could have."""

    def __init__(self, appraiser: Appraiser, rail: Railways, auction: Auction) -> None:
        self.appraiser: Final = appraiser
        self.rail: Final = rail
        self.auction: Final = auction
        self.lowest: Final = auction.lowest_bid(rail)

    def likely_result(self, absent: i64 = NOBODY) -> Railways:
        """Return the table once the keenest bidder has outbid the next, with one seat absent."""
        winner, price = self._likely_sale(absent)
        return self._result(winner, price)

    def bid(self, seat: i64, whim: float) -> i64:
        """Return the seat's bid, or NO_BID. `whim` adds to what winning is worth."""
        rail, stage = self.rail, self.appraiser.stage
        if rail.cash[seat] < self.lowest:
            return NO_BID
        rival, rival_price = self._likely_sale(seat)
        needed = stage.margin - whim
        offer = self._best_price(seat, self.lowest)
        losing = self._lead_if_lost(seat, self.lowest, rival, rival_price)
        if self._lead(seat, seat, offer) - losing <= needed:
            return NO_BID

        limit, beyond = offer, rail.cash[seat] + 1
        while beyond - limit > 1:
            price = (limit + beyond) // 2
            if self._gain(seat, price, rival, rival_price) > needed:
                limit = price
            else:
                beyond = price
        # A jump shortens the auction, and one that matches the richest rival's cash ends it.
        rival_cash = self.auction.rival_cash(rail, seat)
        return max(offer, min(i64(stage.jump * float(limit)), limit, rival_cash))

    def _best_price(self, seat: i64, least: i64) -> i64:
        """Return the least price, or a higher one if the links that it pays for are worth it."""
        best, best_lead = least, self._lead(seat, seat, least)
        treasury = self._result(seat, least).treasury[self.auction.company]
        price = least + TITLE.link_cost - treasury % TITLE.link_cost
        while price <= self.rail.cash[seat]:
            lead = self._lead(seat, seat, price)
            if lead <= best_lead:
                break
            best, best_lead = price, lead
            price += TITLE.link_cost
        return best

    def _gain(self, seat: i64, price: i64, rival: i64, rival_price: i64) -> float:
        return self._lead(seat, seat, price) - self._lead_if_lost(seat, price, rival, rival_price)

    def _lead_if_lost(self, seat: i64, price: i64, rival: i64, rival_price: i64) -> float:
        """Judge giving up when `price` is asked: the rival has bid just under it, if they can."""
        if rival != NOBODY:
            rival_price = max(rival_price, min(price - 1, self.rail.cash[rival]))
        return self._lead(seat, rival, rival_price)

    def _likely_sale(self, absent: i64) -> tuple[i64, i64]:
        auction = self.auction
        winner, top, second = NOBODY, i64(0), i64(0)
        for seat in range(auction.players):
            if seat != absent and has_bit(auction.bidders, seat):
                limit = max(self._rough_limit(seat), auction.bid if seat == auction.leader else 0)
                if limit > top:
                    winner, top, second = seat, limit, top
                else:
                    second = max(second, limit)
        if winner == NOBODY:
            return NOBODY, 0
        return winner, min(top, max(second + 1, auction.bid, TITLE.least_bid))

    def _rough_limit(self, seat: i64) -> i64:
        """Estimate the most that a seat would pay, from its gain at two prices."""
        cash, lowest = self.rail.cash[seat], self.lowest
        if cash < lowest:
            return NO_BID
        cheaply = self._lead(seat, seat, lowest)
        gain = cheaply - self.appraiser.lead(self.rail, seat) + self.appraiser.stage.denial
        if gain <= 0.0:
            return NO_BID
        step = min(2 * TITLE.link_cost, cash - lowest)
        loss = cheaply - self._lead(seat, seat, lowest + step)
        if gain * float(step) >= loss * float(cash - lowest):
            return cash
        return lowest + i64(gain * float(step) / loss)

    def _lead(self, seat: i64, winner: i64, price: i64) -> float:
        return self.appraiser.lead(self._result(winner, price), seat)

    def _result(self, winner: i64, price: i64) -> Railways:
        after, company = self.rail.copy(), self.auction.company
        self.auction.settle(after, winner, price)
        if self.auction.occasion == SET_UP:
            after.build(company, _richest_link(after, company), 0)
        return after


def _richest_link(rail: Railways, company: i64) -> i64:
    best: i64 = NOBODY
    for link in range(TITLE.link_count):
        if has_bit(rail.reach[company], link) and (
            best == NOBODY or rail.link_income(link) > rail.link_income(best)
        ):
            best = link
    return best
