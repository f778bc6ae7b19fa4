"""Open auctions: vander_pluym's and maslen's of the items, and indianapolis's of the seats."""

from typing import Final

from mypy_extensions import i64

from gym18xx.envs.engine.moves import BID, PAY, MoveList, kind_of, make, price_of, subject_of
from gym18xx.envs.engine.position import BANK, Position
from gym18xx.envs.engine.rules import Choice, Pass, Round, Step
from gym18xx.envs.engine.state import NOBODY
from gym18xx.envs.engine.tables import bit, count_bits, has_bit
from gym18xx.envs.engine.title import Title
from gym18xx.envs.titles.t1835.kinds import BID_FOR_PLACE, SHARE_KITTY
from gym18xx.envs.titles.t1835.packet import PacketSale, after_sale, funds_of, sell_item
from gym18xx.envs.titles.t1835.parts import name_item
from gym18xx.envs.titles.t1835.position import Position1835, own
from gym18xx.envs.titles.t1835.steps import Pick


def name_lot(move: i64) -> str:
    lot = subject_of(move)
    return f"place {lot + 1} at the table" if kind_of(move) == BID_FOR_PLACE else name_item(lot)


def _asked(pos: Position1835) -> i64:
    return pos.seat if pos.lot == NOBODY else pos.bidder


class Bid(Pick):
    """It opens an auction or raises. Bidding goes leftward, and a pass is final."""

    def __init__(self, kind: i64, step: i64 = 1) -> None:
        multiples = f", in multiples of {step}" if step > 1 else ""
        rule = f"a bid meets the minimum, tops the last one and stays within the cash{multiples}"
        super().__init__(kind, "bid", "that is not up for auction, and cannot be put up now", rule)
        self.price_step = step

    def lots(self, pos: Position1835) -> i64:
        """Return a bit for each lot that may be put up."""
        return pos.rulebook.packet.available(pos)

    def least_bid(self, pos: Position1835, lot: i64) -> i64:
        return pos.rulebook.packet.least_bid(pos, lot)

    def most_bid(self, pos: Position1835, lot: i64, seat: i64) -> i64:
        return funds_of(pos, seat)

    def knock_down(self, pos: Position1835, lot: i64) -> None:
        raise NotImplementedError

    def subjects(self, pos: Position1835) -> i64:
        return self.lots(pos) if pos.lot == NOBODY else bit(pos.lot)

    def prices(self, pos: Position, move: i64) -> tuple[i64, i64]:
        pos, lot = own(pos), subject_of(move)
        least = self.least_bid(pos, lot) if pos.lot == NOBODY else pos.high_bid + self.price_step
        most = self.most_bid(pos, lot, _asked(pos))
        return least, most - most % self.price_step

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
            most = self.most_bid(pos, pos.lot, pos.bidder) + _on_demand(pos, pos.bidder)
            if most >= pos.high_bid + self.price_step and not has_bit(pos.dropped, pos.bidder):
                return
            pos.dropped |= bit(pos.bidder)
            pos.bidder = pos.left_of(pos.bidder)
        self.knock_down(pos, pos.lot)
        pos.lot = pos.leader = pos.bidder = NOBODY
        pos.high_bid = pos.dropped = 0

    def describe(self, title: Title, move: i64) -> str:
        return f"bid {title.money(price_of(move))} for {name_lot(move)}"


class DropOut(Pass):
    def __init__(self, bid: Bid) -> None:
        super().__init__()
        self.bid: Final = bid

    def play(self, pos: Position, move: i64) -> None:
        own(pos).dropped |= bit(own(pos).bidder)
        self.bid.call_next(own(pos))


class AuctionStep(Step):
    def __init__(self, bid: Bid, *others: Choice) -> None:
        super().__init__("auction", [DropOut(bid), bid, *others])

    def asks(self, pos: Position) -> bool:
        return own(pos).lot != NOBODY

    def actor(self, pos: Position) -> i64:
        return own(pos).bidder


class VanderPluymBid(Bid):
    """The player who selected the item counts as its buyer for the order of turns."""

    def knock_down(self, pos: Position1835, lot: i64) -> None:
        sell_item(pos, lot, pos.leader, pos.high_bid)
        pos.priority = pos.left_of(pos.seat)


class VanderPluym(PacketSale):
    def __init__(self) -> None:
        bid = VanderPluymBid(BID, 5)
        super().__init__(False, [bid], AuctionStep(bid))


def _sharers(pos: Position1835) -> i64:
    return pos.players - count_bits(pos.out)


def _share_kitty(pos: Position1835) -> None:
    """Leave only the odd marks. A kitty that lacks money takes it from the players."""
    each = pos.kitty // _sharers(pos)
    for seat in range(pos.players):
        if not pos.is_out(seat):
            pos.pay(BANK, seat, each)
            pos.kitty -= each


def _on_demand(pos: Position1835, seat: i64) -> i64:
    """Return what a player would get by having the kitty shared out."""
    return pos.kitty // _sharers(pos) if pos.rulebook.kitty_waits and not pos.is_out(seat) else 0


class ShareKitty(Choice):
    """The player is then asked again."""

    def __init__(self) -> None:
        super().__init__(SHARE_KITTY, "share_kitty")

    def offer(self, pos: Position, out: MoveList) -> None:
        self.propose(pos, out, make(SHARE_KITTY, PAY))

    def why_not(self, pos: Position, move: i64) -> str | None:
        return None if _on_demand(own(pos), _asked(own(pos))) else "it lacks a mark for each player"

    def play(self, pos: Position, move: i64) -> None:
        _share_kitty(own(pos))

    def describe(self, title: Title, move: i64) -> str:
        return "have the kitty shared out"


class MaslenBid(Bid):
    """The bank gets the printed price, and all players share the difference from the bid."""

    def most_bid(self, pos: Position1835, lot: i64, seat: i64) -> i64:
        """Below the printed price, the cash must also cover the bidder's part of what lacks."""
        funds, lacking = funds_of(pos, seat), pos.parts.items[lot].price - pos.kitty
        return min(funds, (funds * _sharers(pos) - lacking) // (_sharers(pos) - 1))

    def knock_down(self, pos: Position1835, lot: i64) -> None:
        sell_item(pos, lot, pos.leader, pos.high_bid)
        pos.kitty += pos.high_bid - pos.parts.items[lot].price
        if not pos.rulebook.kitty_waits:
            _share_kitty(pos)


class Maslen(PacketSale):
    def __init__(self, kitty_waits: bool = False, below_price: bool = False) -> None:
        bid, demands = MaslenBid(BID), [ShareKitty()] if kitty_waits else []
        super().__init__(True, [bid, *demands], AuctionStep(bid, *demands))
        self.below_price: Final = below_price

    def least_bid(self, pos: Position1835, item: i64) -> i64:
        """Bids go down only as far as the poorest player can pay their part."""
        price = pos.parts.items[item].price
        if not self.below_price:
            return price
        poorest = min([pos.cash[seat] for seat in range(pos.players) if not pos.is_out(seat)])
        return max(price - pos.kitty - poorest * _sharers(pos), 1)

    def end(self, pos: Position) -> Round | None:
        pos = own(pos)
        if pos.rulebook.kitty_waits:
            _share_kitty(pos)
        if pos.items_left == 0:
            pos.kitty = 0
        return after_sale(pos)


def free_places(pos: Position1835) -> i64:
    places = bit(pos.players) - 1
    for place in pos.places:
        if place != NOBODY:
            places &= ~bit(place)
    return places


class PlaceBid(Bid):
    def lots(self, pos: Position1835) -> i64:
        return free_places(pos)

    def least_bid(self, pos: Position1835, lot: i64) -> i64:
        return 1

    def most_bid(self, pos: Position1835, lot: i64, seat: i64) -> i64:
        return pos.cash[seat] if pos.places[seat] == NOBODY else 0

    def knock_down(self, pos: Position1835, lot: i64) -> None:
        pos.pay(pos.leader, BANK, pos.high_bid)
        pos.places[pos.leader] = lot
        pos.seat = pos.leader
        pos.acted = True


class Indianapolis(Round):
    """The places at the table are auctioned before a normal game."""

    def begin(self, pos: Position) -> None:
        pos = own(pos)
        first, pos.chance = pos.chance.draw(pos.players)
        pos.seat = first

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


class OpenPlaces(Indianapolis):
    def __init__(self) -> None:
        bid = PlaceBid(BID_FOR_PLACE)
        super().__init__([Step("place", [Pass(), bid])], [AuctionStep(bid)])

    def next_turn(self, pos: Position) -> bool:
        pos = own(pos)
        pos.passed = 0 if pos.acted else pos.passed | bit(pos.seat)
        seatless = count_bits(free_places(pos))
        if seatless == 1 or count_bits(pos.passed) == seatless:
            return False
        pos.begin_turn()
        pos.acted = False
        pos.seat = pos.left_of(pos.seat)
        while pos.places[pos.seat] != NOBODY:
            pos.seat = pos.left_of(pos.seat)
        return True
