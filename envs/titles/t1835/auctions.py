"""Oout auctions: vander_pluym's and maslen's of the items, and indianapolis's of the seats."""

from typing import Final

from mypy_extensions import i64

from gym18xx.envs.engine.moves import BID, MoveList, make, price_of, subject_of
from gym18xx.envs.engine.position import BANK, Position
from gym18xx.envs.engine.rules import Choice, Pass, Round, Step
from gym18xx.envs.engine.state import NOBODY
from gym18xx.envs.engine.tables import bit, count_bits, has_bit
from gym18xx.envs.engine.title import Title
from gym18xx.envs.titles.t1835.kinds import BID_FOR_PLACE
from gym18xx.envs.titles.t1835.packet import PacketSale, all_unsold, funds_of, sell_item
from gym18xx.envs.titles.t1835.parts import ITEMS, name_item
from gym18xx.envs.titles.t1835.position import Position1835, own


class Bid(Choice):
    """It opens an auction or raises. Bidding goes leftward, and a pass is final."""

    def __init__(self, kind: i64, step: i64) -> None:
        multiples = f", in multiples of {step}" if step > 1 else ""
        rule = f"a bid meets the minimum, tops the last one and stays within the cash{multiples}"
        super().__init__(kind, "bid", rule)
        self.price_step = step

    def lots(self, pos: Position1835) -> i64:
        """Return a bit for each lot that may be put up."""
        return pos.rulebook.packet.available(pos)

    def least_bid(self, pos: Position1835, lot: i64) -> i64:
        return pos.parts.items[lot].least_bid

    def funds(self, pos: Position1835, seat: i64) -> i64:
        return funds_of(pos, seat)

    def knock_down(self, pos: Position1835, lot: i64) -> None:
        raise NotImplementedError

    def _open_lots(self, pos: Position1835) -> i64:
        return self.lots(pos) if pos.lot == NOBODY else bit(pos.lot)

    def offer(self, pos: Position, out: MoveList) -> None:
        lots = self._open_lots(own(pos))
        for lot in range(ITEMS):
            if has_bit(lots, lot):
                self.propose(pos, out, make(self.kind, lot))

    def why_not(self, pos: Position, move: i64) -> str | None:
        is_open = has_bit(self._open_lots(own(pos)), subject_of(move))
        return None if is_open else "that is not up for auction, and cannot be put up now"

    def prices(self, pos: Position, move: i64) -> tuple[i64, i64]:
        pos = own(pos)
        opening = pos.lot == NOBODY
        funds = self.funds(pos, pos.seat if opening else pos.bidder)
        least = self.least_bid(pos, subject_of(move)) if opening else pos.high_bid + self.price_step
        return least, funds - funds % self.price_step

    def play(self, pos: Position, move: i64) -> None:
        pos = own(pos)
        if pos.lot == NOBODY:
            pos.lot = subject_of(move)
            pos.bidder = pos.seat
            pos.end_step()
        pos.leader = pos.bidder
        pos.high_bid = price_of(move)
        self.call_next(pos)

    def call_next(self, pos: Position1835) -> None:
        """Find the next player who can raise, or sell the lot."""
        pos.bidder = pos.left_of(pos.bidder)
        while pos.bidder != pos.leader:
            can_raise = self.funds(pos, pos.bidder) >= pos.high_bid + self.price_step
            if can_raise and not has_bit(pos.dropped, pos.bidder):
                return
            pos.dropped |= bit(pos.bidder)
            pos.bidder = pos.left_of(pos.bidder)
        self.knock_down(pos, pos.lot)
        pos.lot = pos.leader = pos.bidder = NOBODY
        pos.high_bid = pos.dropped = 0

    def describe(self, title: Title, move: i64) -> str:
        return f"bid {title.money(price_of(move))} for {name_item(subject_of(move))}"


class DropOut(Pass):
    def __init__(self, bid: Bid) -> None:
        super().__init__()
        self.bid: Final = bid

    def play(self, pos: Position, move: i64) -> None:
        own(pos).dropped |= bit(own(pos).bidder)
        self.bid.call_next(own(pos))


class AuctionStep(Step):
    def __init__(self, bid: Bid) -> None:
        super().__init__("auction", [DropOut(bid), bid])

    def asks(self, pos: Position) -> bool:
        return own(pos).lot != NOBODY

    def actor(self, pos: Position) -> i64:
        return own(pos).bidder


class VanderPluymBid(Bid):
    """The player who selected the item counts as its buyer for the order of turns."""

    def __init__(self) -> None:
        super().__init__(BID, 5)

    def knock_down(self, pos: Position1835, lot: i64) -> None:
        sell_item(pos, lot, pos.leader, pos.high_bid)
        pos.priority = pos.left_of(pos.seat)


class VanderPluym(PacketSale):
    def __init__(self) -> None:
        bid = VanderPluymBid()
        super().__init__(bid, [AuctionStep(bid)])


class MaslenBid(Bid):
    """What is paid above the printed price is shared among all players."""

    def __init__(self) -> None:
        super().__init__(BID, 1)

    def knock_down(self, pos: Position1835, lot: i64) -> None:
        sell_item(pos, lot, pos.leader, pos.high_bid)
        pos.kitty += pos.high_bid - pos.parts.items[lot].price
        each = pos.kitty // (pos.players - count_bits(pos.out))
        for seat in range(pos.players):
            if not pos.is_out(seat):
                pos.pay(BANK, seat, each)
                pos.kitty -= each
        if pos.items_left == 0:
            pos.kitty = 0


class Maslen(PacketSale):
    def __init__(self) -> None:
        bid = MaslenBid()
        super().__init__(bid, [AuctionStep(bid)])

    def available(self, pos: Position1835) -> i64:
        return all_unsold(pos)


def free_places(pos: Position1835) -> i64:
    places = bit(pos.players) - 1
    for place in pos.places:
        if place != NOBODY:
            places &= ~bit(place)
    return places


class PlaceBid(Bid):
    def __init__(self) -> None:
        super().__init__(BID_FOR_PLACE, 1)

    def lots(self, pos: Position1835) -> i64:
        return free_places(pos)

    def least_bid(self, pos: Position1835, lot: i64) -> i64:
        return 1

    def funds(self, pos: Position1835, seat: i64) -> i64:
        return pos.cash[seat] if pos.places[seat] == NOBODY else 0

    def knock_down(self, pos: Position1835, lot: i64) -> None:
        pos.pay(pos.leader, BANK, pos.high_bid)
        pos.places[pos.leader] = lot
        pos.seat = pos.leader
        pos.acted = True

    def describe(self, title: Title, move: i64) -> str:
        return f"bid {title.money(price_of(move))} for place {subject_of(move) + 1} at the table"


class Indianapolis(Round):
    """The places at the table are auctioned before a normal game."""

    def __init__(self) -> None:
        bid = PlaceBid()
        super().__init__([Step("place", [Pass(), bid])], [AuctionStep(bid)])

    def begin(self, pos: Position) -> None:
        pos = own(pos)
        first, pos.chance = pos.chance.draw(pos.players)
        pos.seat = first

    def next_decision(self, pos: Position) -> Step | None:
        pos = own(pos)
        while True:
            step = self.step_that_asks(pos)
            if step is not None:
                return step
            pos.passed = 0 if pos.acted else pos.passed | bit(pos.seat)
            seatless = count_bits(free_places(pos))
            if seatless == 1 or count_bits(pos.passed) == seatless:
                return None
            pos.begin_turn()
            pos.acted = False
            pos.seat = pos.left_of(pos.seat)
            while pos.places[pos.seat] != NOBODY:
                pos.seat = pos.left_of(pos.seat)

    def end(self, pos: Position) -> Round | None:
        pos = own(pos)
        free = [place for place in range(pos.players) if has_bit(free_places(pos), place)]
        dealt, pos.chance = pos.chance.shuffle(free)
        order = [0] * pos.players
        for seat in range(pos.players):
            if pos.places[seat] == NOBODY:
                pos.places[seat] = dealt.pop()
            order[pos.places[seat]] = seat
        pos.reseat(order)
        pos.priority = order[0]
        return pos.rulebook.packet

    def describe(self, pos: Position) -> str:
        return "the auction of the seats"
