"""The opening auction of the privates."""

from typing import Any, Final

from librt.vecs import vec
from mypy_extensions import i64

from gym18xx.envs.engine.moves import BID, MoveList, detail_of, make, price_of, subject_of
from gym18xx.envs.engine.position import BANK, POOL, SEATS, UNSOLD, Position, is_player
from gym18xx.envs.engine.rounds import pay_privates
from gym18xx.envs.engine.rules import Choice, Pass, Round, Rules, Step
from gym18xx.envs.engine.shares import gain_shares, start_company
from gym18xx.envs.engine.state import NOBODY
from gym18xx.envs.engine.steps.stock import Par
from gym18xx.envs.engine.title import SHARE, Title

INCREMENT: Final = 5


class Bids:
    """The standing bids, and the price of the first private."""

    def __init__(self, rules: Rules) -> None:
        self._bids: Final = rules.reserve(rules.title.private_count * SEATS)
        self._discount: Final = rules.reserve(1)
        self.multiple: Final[i64] = rules.title.data.auction.multiple
        self._all_commit: Final[bool] = rules.title.data.auction.commits == "every bid"

    def bid(self, pos: Position, private: i64, seat: i64) -> i64:
        return pos.notes[self._bids + private * SEATS + seat]

    def set_bid(self, pos: Position, private: i64, seat: i64, amount: i64) -> None:
        pos.notes[self._bids + private * SEATS + seat] = amount

    def price(self, pos: Position, private: i64) -> i64:
        discount = pos.notes[self._discount] if private == 0 else i64(0)
        return pos.title.privates[private].price - discount

    def mark_down(self, pos: Position) -> None:
        pos.notes[self._discount] += INCREMENT

    def forget_stale(self, pos: Position, notes: vec[i64]) -> None:
        if pos.private_owner[0] != BANK:
            notes[self._discount] = 0

    def add_to_snapshot(self, pos: Position, snapshot: dict[str, Any]) -> None:
        snapshot["bids"] = {}
        for private, name in enumerate(pos.title.private_names):
            if pos.private_owner[private] == BANK:
                snapshot["unsold_privates"][name] = self.price(pos, private)
            if self.highest(pos, private):
                amounts = [self.bid(pos, private, seat) for seat in range(pos.players)]
                snapshot["bids"][name] = amounts

    def highest(self, pos: Position, private: i64) -> i64:
        highest: i64 = 0
        for seat in range(pos.players):
            highest = max(highest, self.bid(pos, private, seat))
        return highest

    def lowest_bidder(self, pos: Position, private: i64) -> i64:
        lowest: i64 = NOBODY
        for seat in range(pos.players):
            amount = self.bid(pos, private, seat)
            if amount and (lowest == NOBODY or amount < self.bid(pos, private, lowest)):
                lowest = seat
        return lowest

    def free_cash(self, pos: Position, seat: i64, private: i64) -> i64:
        """Return the cash that is not committed to other privates."""
        cash = pos.cash[seat]
        for other in range(pos.title.private_count):
            bid = self.bid(pos, other, seat)
            if other != private and bid and (self._all_commit or bid == self.highest(pos, other)):
                cash -= bid
        return cash

    def is_contested(self, pos: Position) -> bool:
        """A lone bid on the first private wins at once, so any bid left there is a contest."""
        first = first_unsold(pos)
        return first != NOBODY and self.highest(pos, first) > 0

    def sell(self, pos: Position, private: i64, seat: i64, price: i64) -> None:
        pos.pay(seat, BANK, price)
        pos.private_owner[private] = seat
        self.set_bid(pos, private, seat, 0)
        if pos.title.privates[private].brings_percent == SHARE:
            company = pos.brought_by(private)
            # A title may move the unsold shares to the pool when the company floats.
            source = i64(UNSOLD) if pos.held(UNSOLD, company) else POOL
            gain_shares(pos, seat, company, source, SHARE)

    def settle(self, pos: Position) -> None:
        """Sell the first private for as long as it has exactly one bid."""
        while self.is_contested(pos):
            private = first_unsold(pos)
            seat = self.lowest_bidder(pos, private)
            amount = self.bid(pos, private, seat)
            if amount < self.highest(pos, private):
                return
            self.sell(pos, private, seat, amount)


def first_unsold(pos: Position) -> i64:
    for private in range(pos.title.private_count):
        if pos.private_owner[private] == BANK:
            return private
    return NOBODY


def private_awaiting_par(pos: Position) -> i64:
    for private in range(pos.title.private_count):
        brings_presidency = pos.title.privates[private].brings_percent > SHARE
        is_sold = is_player(pos.private_owner[private])
        if brings_presidency and is_sold and not pos.is_started(pos.brought_by(private)):
            return private
    return NOBODY


class Bid(Choice):
    def __init__(self, bids: Bids) -> None:
        super().__init__(
            BID,
            "bid",
            "the first private sells at its price, a bid adds at least 5, "
            + ("and is a multiple of 5, " if bids.multiple > 1 else "")
            + "and cash bid on other privates cannot be used",
        )
        self.price_step = bids.multiple
        self.bids: Final = bids

    def offer(self, pos: Position, out: MoveList) -> None:
        for private in range(pos.title.private_count):
            self.propose(pos, out, make(BID, private))

    def why_not(self, pos: Position, move: i64) -> str | None:
        if pos.players < pos.title.privates[subject_of(move)].least_players:
            return "that private is not in a game of so few players"
        if pos.private_owner[subject_of(move)] != BANK:
            return "that private is sold"
        if self.bids.is_contested(pos) and subject_of(move) != first_unsold(pos):
            return "the contest for the first private must be settled first"
        return None

    def is_purchase(self, pos: Position, private: i64) -> bool:
        return private == first_unsold(pos) and not self.bids.is_contested(pos)

    def prices(self, pos: Position, move: i64) -> tuple[i64, i64]:
        private = subject_of(move)
        price = self.bids.price(pos, private)
        cash = self.bids.free_cash(pos, pos.to_act, private)
        if self.is_purchase(pos, private):
            return price, min(price, cash)
        lowest = max(price, self.bids.highest(pos, private)) + INCREMENT
        return lowest, cash - cash % self.price_step

    def play(self, pos: Position, move: i64) -> None:
        private, seat = subject_of(move), pos.to_act
        if not self.bids.is_contested(pos):
            pos.passes = 0
            pos.seat = pos.left_of(seat)
        if self.is_purchase(pos, private):
            pos.last_trader = seat
            self.bids.sell(pos, private, seat, price_of(move))
        else:
            self.bids.set_bid(pos, private, seat, price_of(move))
        self.bids.settle(pos)

    def describe(self, title: Title, move: i64) -> str:
        private, price = title.privates[subject_of(move)], title.money(price_of(move))
        if price_of(move) <= private.price:
            return f"buy {private.name} for {price}"
        return f"bid {price} on {private.name}"


class AuctionPass(Pass):
    def __init__(self, bids: Bids) -> None:
        super().__init__()
        self.bids: Final = bids

    def play(self, pos: Position, move: i64) -> None:
        if self.bids.is_contested(pos):
            self.bids.set_bid(pos, first_unsold(pos), pos.to_act, 0)
        else:
            pos.seat = pos.left_of(pos.seat)
            pos.passes += 1
            if pos.passes == pos.players:
                pos.passes = 0
                self._all_passed(pos)
        self.bids.settle(pos)

    def _all_passed(self, pos: Position) -> None:
        if first_unsold(pos) != 0:
            pay_privates(pos)
            # 18xx.games would go on, and bidders who raise with all their income never stop.
            if pos.bank_broken:
                pos.finish("bank")
            for hook in pos.rules.hooks:
                hook.on_lull(pos)
            return
        self.bids.mark_down(pos)
        if self.bids.price(pos, 0) == 0:
            self.bids.sell(pos, 0, pos.seat, 0)
            pos.seat = pos.left_of(pos.seat)


class Bidding(Step):
    def __init__(self, bids: Bids) -> None:
        super().__init__("bidding", [AuctionPass(bids), Bid(bids)])
        self.bids: Final = bids

    def asks(self, pos: Position) -> bool:
        return first_unsold(pos) != NOBODY

    def actor(self, pos: Position) -> i64:
        if self.bids.is_contested(pos):
            return self.bids.lowest_bidder(pos, first_unsold(pos))
        return pos.seat


class FreePar(Par):
    """The par of a company whose president's certificate came with a private."""

    def why_not_start(self, pos: Position, company: i64) -> str | None:
        if company != pos.brought_by(private_awaiting_par(pos)):
            return "only the company that came with the private is started now"
        return None

    def can_pay(self, pos: Position, company: i64, index: i64) -> bool:
        return True

    def play(self, pos: Position, move: i64) -> None:
        start_company(pos, pos.to_act, subject_of(move), detail_of(move))


class FreeParStep(Step):
    def __init__(self) -> None:
        super().__init__("par", [FreePar()])

    def asks(self, pos: Position) -> bool:
        return private_awaiting_par(pos) != NOBODY

    def actor(self, pos: Position) -> i64:
        return pos.private_owner[private_awaiting_par(pos)]


class Auction(Round):
    def __init__(self, bids: Bids) -> None:
        super().__init__([Bidding(bids)], [FreeParStep()])

    def begin(self, pos: Position) -> None:
        pos.begin_turn()

    def end(self, pos: Position) -> Round | None:
        pos.priority = pos.seat
        return pos.rules.stock

    def describe(self, pos: Position) -> str:
        return "the auction"
