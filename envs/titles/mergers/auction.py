"""The auction of one share."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from gym18xx.envs.engine.key import KeyWriter
from gym18xx.envs.engine.state import NOBODY
from gym18xx.envs.engine.tables import bit, has_bit
from gym18xx.envs.titles.mergers.merging import Merger, merge_by_flotation
from gym18xx.envs.titles.mergers.railways import Railways

# Why a share is auctioned.
SET_UP: Final = 0
ACTION: Final = 1
AFTER_MERGER: Final = 2
OCCASIONS: Final = ("set-up", "capitalise", "merger")


class Auction:
    """`seller` is NOBODY for a pool share, and otherwise the starter."""

    def __init__(
        self, players: i64, occasion: i64, company: i64, starter: i64, seller: i64 = NOBODY
    ) -> None:
        self.players: Final = players
        self.occasion: Final = occasion
        self.company: Final = company
        self.starter: Final = starter
        self.seller: Final = seller
        self.bidders: i64 = bit(players) - 1  # the seats that have not passed
        if seller != NOBODY:
            self.drop(seller)
        self.leader: i64 = NOBODY
        self.bid: i64 = 0

    def copy(self) -> Auction:
        twin = Auction(self.players, self.occasion, self.company, self.starter, self.seller)
        twin.bidders, twin.leader, twin.bid = self.bidders, self.leader, self.bid
        return twin

    def write_key(self, key: KeyWriter) -> None:
        key.add(self.occasion)
        key.add(self.company)
        key.add(self.starter)
        key.add(self.seller)
        key.add(self.bidders)
        key.add(self.leader)
        key.add(self.bid)

    def drop(self, seat: i64) -> None:
        self.bidders &= ~bit(seat)

    def lowest_bid(self, rail: Railways) -> i64:
        return max(self.bid + 1, rail.title.least_bid)

    def rival_cash(self, rail: Railways, seat: i64) -> i64:
        """Return the most that any other bidder could pay."""
        most: i64 = 0
        for rival in range(self.players):
            if rival != seat and has_bit(self.bidders, rival):
                most = max(most, rail.cash[rival])
        return most

    def speaker_from(self, first: i64) -> i64:
        """Return who speaks next, from this seat clockwise, or NOBODY once it is over."""
        for offset in range(self.players):
            seat = (first + offset) % self.players
            if has_bit(self.bidders, seat) and seat != self.leader:
                return seat
        return NOBODY

    def buyer(self, winner: i64) -> i64:
        """Return who gets the share. In the set-up, with no bid, the starter gets it free."""
        return self.starter if winner == NOBODY and self.occasion == SET_UP else winner

    def settle(self, rail: Railways, winner: i64, price: i64) -> Merger | None:
        """Carry out a result, which is NOBODY at 0 with no bid. Return the merger it causes."""
        buyer = self.buyer(winner)
        if self.occasion == ACTION:
            rail.months[self.starter if buyer == NOBODY else buyer] += rail.title.capitalise_months
        if buyer == NOBODY:
            return None
        rail.sell_share(self.company, self.seller, buyer, price)
        return merge_by_flotation(rail, self.company)
