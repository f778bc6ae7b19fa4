"""The opening westerman: sealed second-price bids, and what each seat may know of them."""

from typing import Final

from mypy_extensions import i64

from gym18xx.envs.engine.bot import Dice
from gym18xx.envs.engine.match import Match
from gym18xx.envs.engine.moves import MoveList, at_price, kind_of, make, price_of, subject_of
from gym18xx.envs.engine.position import Position
from gym18xx.envs.engine.rules import Choice, Round, Step
from gym18xx.envs.engine.state import NOBODY
from gym18xx.envs.engine.tables import clear
from gym18xx.envs.engine.title import Title
from gym18xx.envs.titles.t1835.kinds import NO_BID, SEALED_BID
from gym18xx.envs.titles.t1835.packet import funds_of, sell_item, short_round, top_row
from gym18xx.envs.titles.t1835.parts import name_item
from gym18xx.envs.titles.t1835.position import Position1835, own


def least_bid(pos: Position1835, item: i64) -> i64:
    return pos.parts.items[item].price // 2


def _bid_move(item: i64, amount: i64) -> i64:
    return at_price(make(SEALED_BID, item), amount) if amount else make(NO_BID)


class SealedBid(Choice):
    def __init__(self) -> None:
        super().__init__(SEALED_BID, "bid", "a bid runs from half the printed price to the cash")
        self.is_secret = True

    def offer(self, pos: Position, out: MoveList) -> None:
        self.propose(pos, out, make(SEALED_BID, own(pos).lot))

    def why_not(self, pos: Position, move: i64) -> str | None:
        return None if subject_of(move) == own(pos).lot else "items are sold in the packet's order"

    def prices(self, pos: Position, move: i64) -> tuple[i64, i64]:
        return least_bid(own(pos), subject_of(move)), funds_of(pos, pos.seat)

    def play(self, pos: Position, move: i64) -> None:
        own(pos).sealed[pos.seat] = price_of(move)
        pos.end_step()

    def describe(self, title: Title, move: i64) -> str:
        return (
            f"make a sealed bid of {title.money(price_of(move))} for {name_item(subject_of(move))}"
        )


class NoBid(Choice):
    def __init__(self) -> None:
        super().__init__(NO_BID, "pass")
        self.is_secret = True

    def play(self, pos: Position, move: i64) -> None:
        pos.end_step()

    def describe(self, title: Title, move: i64) -> str:
        return "make no bid"


class SealedStep(Step):
    def __init__(self) -> None:
        bid = SealedBid()
        super().__init__("sealed bid", [NoBid(), bid])
        self.bid: Final = bid

    def asks(self, pos: Position) -> bool:
        return self.bid.is_open(pos)


class Westerman(Round):
    """Once an item draws no bid, the rest of the packet sells in the normal way."""

    def __init__(self) -> None:
        super().__init__([SealedStep()], [])

    def begin(self, pos: Position) -> None:
        own(pos).idle = True
        self._put_up(own(pos))

    def _put_up(self, pos: Position1835) -> None:
        pos.lot = next(item for item in pos.parts.rows[top_row(pos)] if pos.unsold[item])
        pos.seat = 0

    def next_decision(self, pos: Position) -> Step | None:
        pos = own(pos)
        while True:
            step = self.step_that_asks(pos)
            if step is not None:
                return step
            pos.begin_turn()
            if pos.seat + 1 < pos.players:
                pos.seat += 1
            elif self._open_bids(pos) and pos.items_left:
                self._put_up(pos)
            else:
                pos.lot = NOBODY
                return None

    def _open_bids(self, pos: Position1835) -> bool:
        """Sell the lot, and forget the losing bids. Say whether anybody bid."""
        winner = seat = pos.priority
        for _ in range(pos.players):
            if pos.sealed[seat] > pos.sealed[winner]:
                winner = seat
            seat = pos.left_of(seat)
        if pos.sealed[winner] == 0:
            return False
        price = least_bid(pos, pos.lot)
        for seat in range(pos.players):
            if seat != winner:
                price = max(price, pos.sealed[seat])
        pos.winning_bid[pos.lot] = pos.sealed[winner]
        clear(pos.sealed)
        sell_item(pos, pos.lot, winner, price)
        return True

    def end(self, pos: Position) -> Round | None:
        return short_round(pos) if own(pos).items_left else pos.rules.stock

    def describe(self, pos: Position) -> str:
        return "stock round 1, the sealed auctions"


def redraw_bids(pos: Position1835, observer: i64, dice: Dice) -> None:
    """Replace the other seats' bids on the lot with ones that they could have made."""
    if not isinstance(pos.round, Westerman):
        return
    least = least_bid(pos, pos.lot)
    for seat in range(pos.seat):
        if seat != observer:
            # The draw runs up to half as much again as the printed price, or is no bid.
            amount = dice.below(3 * least + 1)
            affordable = min(amount, funds_of(pos, seat))
            pos.sealed[seat] = affordable if affordable >= least else 0


def censor_history(match: Match, seen: Position1835, observer: i64) -> MoveList:
    """Return a history that leads to `seen`, made only of what the observer knows.

    Of each past auction it keeps the winning bid and the observer's own. The price is put in the
    mouth of the first other seat that could have set it, and the rest make no bid.
    """
    history = match.history.copy()
    pos = seen.rulebook.start(match.seed)
    priced: i64 = NOBODY  # the last lot whose price has been accounted for
    for index in range(history.count):
        move = history.items[index]
        if kind_of(move) != SEALED_BID and kind_of(move) != NO_BID:
            break
        lot, seat = pos.lot, pos.seat
        if seat != observer and seat != seen.buyer[lot]:
            amount = seen.sealed[seat] if lot == seen.lot else 0
            if priced != lot and _may_set_price(pos, seen):
                amount, priced = seen.paid[lot], lot
            history.items[index] = _bid_move(lot, amount)
        pos.apply(move)
    return history


def _may_set_price(pos: Position1835, seen: Position1835) -> bool:
    winner, price = seen.buyer[pos.lot], seen.paid[pos.lot]
    if seen.winning_bid[pos.lot] == 0 or funds_of(pos, pos.seat) < price:
        return False
    loses_a_tie = pos.distance(pos.priority, pos.seat) > pos.distance(pos.priority, winner)
    return loses_a_tie or price < seen.winning_bid[pos.lot]
