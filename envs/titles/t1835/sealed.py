"""Sealed bids, in westerman and indianapolis_secret, and what each seat may know of them."""

from itertools import takewhile
from typing import Final

from mypy_extensions import i64

from gym18xx.envs.engine.bot import Dice
from gym18xx.envs.engine.match import Match
from gym18xx.envs.engine.moves import MoveList, at_price, make, price_of, subject_of
from gym18xx.envs.engine.position import BANK, SEATS, Position
from gym18xx.envs.engine.rules import Choice, OptionalStep, Round, Step
from gym18xx.envs.engine.state import NOBODY
from gym18xx.envs.engine.tables import bit, clear, has_bit
from gym18xx.envs.engine.title import Title
from gym18xx.envs.titles.t1835.auctions import Indianapolis, free_places, name_lot
from gym18xx.envs.titles.t1835.kinds import BID_FOR_PLACE, NO_BID, SEALED_BID
from gym18xx.envs.titles.t1835.packet import after_sale, funds_of, sell_item, top_row
from gym18xx.envs.titles.t1835.position import Position1835, own
from gym18xx.envs.titles.t1835.steps import Pick

PLAUSIBLE_FOR_A_PLACE: Final = 20


def is_sealed(pos: Position) -> bool:
    return isinstance(pos.round, (Westerman, SecretPlaces))


def least_bid(pos: Position1835) -> i64:
    return 1 if isinstance(pos.round, SecretPlaces) else pos.parts.items[pos.lot].price // 2


def _bid_move(kind: i64, lot: i64, amount: i64) -> i64:
    return at_price(make(kind, lot), amount) if amount else make(NO_BID)


class SealedBid(Pick):
    def __init__(self, kind: i64, refusal: str, least: str) -> None:
        super().__init__(kind, "bid", refusal, f"a bid runs from {least} to the cash")
        self.is_secret = True

    def subjects(self, pos: Position1835) -> i64:
        return bit(pos.lot)

    def prices(self, pos: Position, move: i64) -> tuple[i64, i64]:
        return least_bid(own(pos)), funds_of(pos, pos.seat)

    def play(self, pos: Position, move: i64) -> None:
        own(pos).sealed[subject_of(move) * SEATS + pos.seat] = price_of(move)
        pos.end_step()

    def describe(self, title: Title, move: i64) -> str:
        return f"make a sealed bid of {title.money(price_of(move))} for {name_lot(move)}"


class NoBid(Choice):
    def __init__(self) -> None:
        super().__init__(NO_BID, "pass")
        self.is_secret = True

    def play(self, pos: Position, move: i64) -> None:
        pos.end_step()

    def describe(self, title: Title, move: i64) -> str:
        return "make no bid"


class Westerman(Round):
    """Once an item draws no bid, the rest of the packet sells in the normal way."""

    def __init__(self) -> None:
        refusal = "items are sold in the packet's order"
        bid = SealedBid(SEALED_BID, refusal, "half the printed price")
        super().__init__([OptionalStep("sealed bid", [NoBid(), bid])], [])

    def begin(self, pos: Position) -> None:
        own(pos).idle = True
        self._put_up(own(pos))

    def _put_up(self, pos: Position1835) -> None:
        pos.lot = next(item for item in pos.parts.rows[top_row(pos)] if pos.unsold[item])
        pos.seat = 0

    def next_turn(self, pos: Position) -> bool:
        pos = own(pos)
        pos.begin_turn()
        if pos.seat + 1 < pos.players:
            pos.seat += 1
        elif self._open_bids(pos) and pos.items_left:
            self._put_up(pos)
        else:
            pos.lot = NOBODY
        return pos.lot != NOBODY

    def _open_bids(self, pos: Position1835) -> bool:
        """Sell the lot, and forget the losing bids. Say whether anybody bid."""
        order = pos.turn_order()
        bids = [pos.sealed_bid(pos.lot, seat) for seat in order]
        if max(bids) == 0:
            return False
        winner, price = order[bids.index(max(bids))], max(sorted(bids)[-2], least_bid(pos))
        pos.winning_bid[pos.lot] = max(bids)
        clear(pos.sealed)
        sell_item(pos, pos.lot, winner, price)
        return True

    def end(self, pos: Position) -> Round | None:
        return after_sale(pos)

    def describe(self, pos: Position) -> str:
        return "stock round 1, the sealed auctions"


class SecretPlaces(Indianapolis):
    """Each player bids for every place. The priority holder, drawn by lot, wins the last ties."""

    def __init__(self) -> None:
        bid = SealedBid(BID_FOR_PLACE, "the places are bid for in their order", "1")
        super().__init__([Step("sealed bid", [NoBid(), bid])], [])

    def begin(self, pos: Position) -> None:
        super().begin(pos)
        pos.priority = pos.seat
        pos.seat = own(pos).lot = 0

    def next_decision(self, pos: Position) -> Step | None:
        pos = own(pos)
        if pos.stage:
            pos.begin_turn()
            pos.seat = pos.left_of(pos.seat)
            pos.lot += 1 if pos.seat == 0 else 0
        if pos.lot < pos.players:
            return self.steps[0]
        self._open_bids(pos)
        return None

    def _open_bids(self, pos: Position1835) -> None:
        """Take the bids from the highest down. Of equal ones, the player's highest bid decides."""
        ranked: list[tuple[int, int, int, int, int]] = []
        for rank, seat in enumerate(pos.turn_order()):
            bids: list[int] = [pos.sealed_bid(place, seat) for place in range(pos.players)]
            ranked += [(-bid, -max(bids), rank, place, seat) for place, bid in enumerate(bids)]
        for _, _, _, place, seat in sorted(ranked):
            bid = pos.sealed_bid(place, seat)
            if bid and pos.places[seat] == NOBODY and has_bit(free_places(pos), place):
                pos.pay(seat, BANK, bid)
                pos.places[seat], pos.place_bid[seat] = place, bid
        clear(pos.sealed)
        pos.lot = NOBODY


def redraw_bids(pos: Position1835, observer: i64, dice: Dice) -> None:
    """Replace the other seats' unopened bids with ones that they could have made."""
    if not is_sealed(pos):
        return
    least, for_places = least_bid(pos), isinstance(pos.round, SecretPlaces)
    for lot in range(0 if for_places else pos.lot, pos.lot + 1):
        for seat in range(pos.seat if lot == pos.lot else pos.players):
            if seat != observer:
                # For an item the draw runs up to half as much again as the printed price.
                amount = dice.below((PLAUSIBLE_FOR_A_PLACE if for_places else 3 * least) + 1)
                affordable = min(amount, funds_of(pos, seat))
                pos.sealed[lot * SEATS + seat] = affordable if affordable >= least else 0


def censor_place_bids(moves: list[int], seen: Position1835, knowers: i64) -> list[int]:
    """Return bids for the places that lead to `seen`, made only of what some seats know.

    Any other seat bids only what it paid. If that beat an equal bid of theirs, it also gets the
    highest bid that fails for the dearest place, and so wins the tie again.
    """
    players, paid, censored = seen.players, seen.place_bid, list(moves)
    order = own(seen.rules.start(seen.chance.seed)).turn_order()
    dearest = next(seat for seat in order if paid[seat] == max(paid))
    known = [move for index, move in enumerate(moves) if has_bit(knowers, index % players)]
    for index in range(len(moves)):
        place, seat = index // players, index % players
        amount = paid[seat] if place == seen.places[seat] else seen.sealed_bid(place, seat)
        tied = paid[seat] > 0 and _bid_move(BID_FOR_PLACE, seen.places[seat], paid[seat]) in known
        if tied and seat != dearest and place == seen.places[dearest]:
            amount = paid[dearest] - (1 if order.index(seat) < order.index(dearest) else 0)
        if not has_bit(knowers, seat):
            censored[index] = _bid_move(BID_FOR_PLACE, place, amount)
    return censored


def censor_history(match: Match, seen: Position1835, observer: i64) -> MoveList:
    """Return a history that leads to `seen`, made only of what the observer knows.

    Of each item's auction it keeps the winning bid and the observer's own. The price is put in the
    mouth of the first other seat that could have set it, and the rest make no bid.
    """
    history = match.history.copy()
    if isinstance(seen.rules.opening, SecretPlaces):
        bids = list(takewhile(match.rules.is_secret, history.to_list()))
        for number, bid in enumerate(censor_place_bids(bids, seen, bit(observer))):
            history.items[number] = bid
    if not isinstance(seen.rules.opening, Westerman):
        return history
    pos = own(seen.rules.start(match.seed))
    priced: i64 = NOBODY  # the last lot whose price has been accounted for
    for index in range(history.count):
        move = history.items[index]
        if not match.rules.is_secret(move):
            break
        lot, seat = pos.lot, pos.seat
        if seat != observer and seat != seen.buyer[lot]:
            amount = seen.sealed_bid(lot, seat)
            if priced != lot and _may_set_price(pos, seen):
                amount, priced = seen.paid[lot], lot
            history.items[index] = _bid_move(SEALED_BID, lot, amount)
        pos.apply(move)
    return history


def _may_set_price(pos: Position1835, seen: Position1835) -> bool:
    winner, price = seen.buyer[pos.lot], seen.paid[pos.lot]
    if seen.winning_bid[pos.lot] == 0 or funds_of(pos, pos.seat) < price:
        return False
    loses_a_tie = pos.distance(pos.priority, pos.seat) > pos.distance(pos.priority, winner)
    return loses_a_tie or price < seen.winning_bid[pos.lot]
