"""Buying, trading in and discarding trains, and the phases that new trains start."""

from typing import Final

from mypy_extensions import i64

from gym18xx.envs.engine.moves import (
    BUY_TRAIN,
    DISCARD,
    TRADE_IN,
    MoveList,
    detail_of,
    make,
    price_of,
    subject_of,
)
from gym18xx.envs.engine.position import (
    BANK,
    CLOSED,
    DEPOT,
    DISCARDS,
    Position,
    account,
    company_of_holder,
    is_player,
    train_holder,
)
from gym18xx.envs.engine.reach import has_route
from gym18xx.envs.engine.rules import Choice, Pass, Step
from gym18xx.envs.engine.state import NOBODY
from gym18xx.envs.engine.steps.deals import Deal
from gym18xx.envs.engine.steps.emergency import Bankruptcy, Debt, EmergencySale, draw_on_president
from gym18xx.envs.engine.tables import has_bit
from gym18xx.envs.engine.title import Title

NOT_ON_SALE: Final = "the bank sells its trains in order, and that one is not on sale"
NOT_OWNED: Final = "the company has no such train"
_PRICE_RULE: Final = (
    "the bank charges face value; a company takes from 1 up to the buyer's treasury, "
    "or up to face value in a forced purchase, where all that was raised must be needed"
)


def next_train(pos: Position) -> i64:
    """Return the type that the bank sells now, or NOBODY once it has none."""
    for train in range(pos.title.train_count):
        if pos.trains(DEPOT, train):
            return train
    return NOBODY


def depot_sells(pos: Position, train: i64) -> bool:
    if pos.trains(DEPOT, train) == 0:
        return False
    return train == next_train(pos) or pos.phase_number >= pos.title.trains[train].on_sale_from


def cheapest_train(pos: Position) -> i64:
    """Return the bank's cheapest type, discards included, or NOBODY. Prices rise by type."""
    for train in range(pos.title.train_count):
        if pos.trains(DEPOT, train) + pos.trains(DISCARDS, train):
            return train
    return NOBODY


def cheapest_price(pos: Position) -> i64:
    train = cheapest_train(pos)
    return 0 if train == NOBODY else pos.title.trains[train].price


def has_room(pos: Position, company: i64) -> bool:
    return pos.train_total(company) < pos.phase.limits[company]


def must_buy_train(pos: Position) -> bool:
    return pos.train_total(pos.operator) == 0 and has_route(pos, pos.operator)


def move_train(pos: Position, train: i64, giver: i64, taker: i64) -> None:
    pos.add_trains(giver, train, -1)
    pos.add_trains(taker, train, 1)


def start_phase(pos: Position, number: i64) -> None:
    """Any phases on the way begin too, as when a train is sold ahead of its turn."""
    while pos.phase_number < number:
        pos.phase_number += 1
        pos.phase = pos.title.phases[pos.phase_number]
        if pos.phase.rusts != NOBODY:
            for holder in range(train_holder(pos.title.company_count)):
                pos.add_trains(holder, pos.phase.rusts, -pos.trains(holder, pos.phase.rusts))
        if pos.phase.privates_closed:
            _close_privates(pos)


def _close_privates(pos: Position) -> None:
    for private in range(pos.title.private_count):
        if not (pos.title.privates[private].lasts and is_player(pos.private_owner[private])):
            pos.private_owner[private] = CLOSED


def take_train(pos: Position, train: i64, seller: i64, price: i64) -> None:
    payee = BANK if seller <= DISCARDS else account(company_of_holder(seller))
    pos.pay(account(pos.operator), payee, price)
    move_train(pos, train, seller, train_holder(pos.operator))
    start_phase(pos, pos.title.trains[train].phase)
    for hook in pos.rules.hooks:
        hook.on_train_bought(pos)


def why_not_take(pos: Position, train: i64, seller: i64) -> str | None:
    """Return the rule that any purchase must keep, whatever its price."""
    if seller == train_holder(pos.operator):
        return "a company cannot buy from itself"
    if pos.trains(seller, train) == 0:
        return "the seller has no such train"
    if seller == DEPOT and not depot_sells(pos, train):
        return NOT_ON_SALE
    return None if has_room(pos, pos.operator) else "the company is at its train limit"


class ForcedPurchase(Debt):
    def amount(self, pos: Position) -> i64:
        return cheapest_price(pos) if must_buy_train(pos) else 0


class BuyTrain(Deal):
    def __init__(self, price_rule: str = _PRICE_RULE) -> None:
        super().__init__(BUY_TRAIN, "buy_train", price_rule)

    def offer(self, pos: Position, out: MoveList) -> None:
        if not has_room(pos, pos.operator):
            return
        for seller in range(train_holder(pos.title.company_count)):
            for train in range(pos.title.train_count):
                if pos.trains(seller, train):
                    self.propose(pos, out, make(BUY_TRAIN, train, seller))

    def why_not(self, pos: Position, move: i64) -> str | None:
        train, seller = subject_of(move), detail_of(move)
        reason = why_not_take(pos, train, seller)
        if reason is not None:
            return reason
        if seller > DISCARDS:
            return self.why_not_ask(pos, move)
        return self.why_not_pay(pos, train, seller)

    def why_not_pay(self, pos: Position, train: i64, seller: i64) -> str | None:
        """Judge the money for a train of the bank or of the discards."""
        lacking = pos.title.trains[train].price - pos.treasury(pos.operator)
        if lacking <= 0:
            return None
        if not must_buy_train(pos):
            return "the treasury cannot pay, and a president helps only in a forced purchase"
        if train != cheapest_train(pos) or (seller == DISCARDS and depot_sells(pos, train)):
            return "a president may help to buy only the bank's cheapest train"
        if lacking > pos.cash[pos.president[pos.operator]]:
            return "the president must raise more money first"
        return None

    def prices(self, pos: Position, move: i64) -> tuple[i64, i64]:
        face = pos.title.trains[subject_of(move)].price
        return (face, face) if detail_of(move) <= DISCARDS else self.prices_of_company(pos, face)

    def prices_of_company(self, pos: Position, face: i64) -> tuple[i64, i64]:
        """Return the range for another company's train of this face value."""
        treasury = pos.treasury(pos.operator)
        if treasury >= face:
            return 1, treasury
        funds = treasury + pos.cash[pos.president[pos.operator]]
        lowest: i64 = max(funds - pos.last_sale + 1, 1) if pos.last_sale else 1
        return lowest, min(face, funds) if must_buy_train(pos) else treasury

    def seller(self, pos: Position, move: i64) -> i64:
        holder = detail_of(move)
        return NOBODY if holder <= DISCARDS else pos.president[company_of_holder(holder)]

    def complete(self, pos: Position, move: i64) -> None:
        draw_on_president(pos, price_of(move))
        take_train(pos, subject_of(move), detail_of(move), price_of(move))

    def describe(self, title: Title, move: i64) -> str:
        seller = ["the bank", "the discards", *title.company_names][detail_of(move)]
        train = title.train_names[subject_of(move)]
        return f"buy a {train}-train from {seller} for {title.money(price_of(move))}"


class TradeIn(Choice):
    def __init__(self) -> None:
        super().__init__(
            TRADE_IN, "buy_train", "a trade-in has a fixed price, all from the treasury"
        )

    def offer(self, pos: Position, out: MoveList) -> None:
        for train in range(pos.title.train_count):
            if pos.title.trains[train].trade_ins:
                for old in range(train):
                    self.propose(pos, out, make(TRADE_IN, train, old))

    def why_not(self, pos: Position, move: i64) -> str | None:
        train, old = subject_of(move), detail_of(move)
        if not has_bit(pos.title.trains[train].trade_ins, old):
            return "the bank does not take that train in trade"
        if pos.trains(train_holder(pos.operator), old) == 0:
            return NOT_OWNED
        return None if depot_sells(pos, train) else NOT_ON_SALE

    def prices(self, pos: Position, move: i64) -> tuple[i64, i64]:
        price = pos.title.trains[subject_of(move)].trade_in_price
        return price, min(price, pos.treasury(pos.operator))

    def is_open(self, pos: Position) -> bool:
        for train in range(pos.title.train_count):
            details = pos.title.trains[train]
            if details.trade_ins and details.trade_in_price <= pos.rules.buying_power(pos):
                for old in range(train):
                    if self.why_not(pos, make(TRADE_IN, train, old)) is None:
                        return True
        return False

    def play(self, pos: Position, move: i64) -> None:
        move_train(pos, detail_of(move), train_holder(pos.operator), DISCARDS)
        take_train(pos, subject_of(move), DEPOT, price_of(move))

    def describe(self, title: Title, move: i64) -> str:
        new, old = title.train_names[subject_of(move)], title.train_names[detail_of(move)]
        return f"trade in a {old}-train for a {new}-train and pay {title.money(price_of(move))}"


class StopBuying(Pass):
    def why_not(self, pos: Position, move: i64) -> str | None:
        return "a company with a route must own a train" if must_buy_train(pos) else None


class TrainStep(Step):
    def __init__(self, purchase: BuyTrain, debt: Debt) -> None:
        trade_in = TradeIn()
        super().__init__(
            "train", [StopBuying(), purchase, trade_in, EmergencySale(debt), Bankruptcy(debt)]
        )
        self.purchase: Final = purchase
        self.debt: Final = debt
        self.trade_in: Final = trade_in

    def asks(self, pos: Position) -> bool:
        if must_buy_train(pos):
            return True
        if has_room(pos, pos.operator):
            funds = pos.rules.buying_power(pos)
            if funds >= cheapest_price(pos):
                return True
            # 18xx.games knows no consent, so it asks for any other company's train.
            for other in range(pos.title.company_count):
                if funds > 0 and other != pos.operator and pos.train_total(other) > 0:
                    return True
        return self.trade_in.is_open(pos)


def first_over_limit(pos: Position) -> i64:
    for company in range(pos.title.company_count):
        if pos.train_total(company) > pos.phase.limits[company]:
            return company
    return NOBODY


def discard_by(pos: Position, company: i64, train: i64) -> i64:
    """Companies are asked in their order, but a record's may discard in any."""
    return make(
        DISCARD, train, i64(0) if company == first_over_limit(pos) else train_holder(company)
    )


def discarder(pos: Position, move: i64) -> i64:
    return company_of_holder(detail_of(move)) if detail_of(move) else first_over_limit(pos)


class Discard(Choice):
    def __init__(self) -> None:
        super().__init__(DISCARD, "discard_train")

    def offer(self, pos: Position, out: MoveList) -> None:
        for train in range(pos.title.train_count):
            self.propose(pos, out, make(DISCARD, train))

    def why_not(self, pos: Position, move: i64) -> str | None:
        company = discarder(pos, move)
        if pos.train_total(company) <= pos.phase.limits[company]:
            return "only a company over its train limit discards"
        return None if pos.trains(train_holder(company), subject_of(move)) else NOT_OWNED

    def play(self, pos: Position, move: i64) -> None:
        move_train(pos, subject_of(move), train_holder(discarder(pos, move)), DISCARDS)

    def describe(self, title: Title, move: i64) -> str:
        return f"discard a {title.train_names[subject_of(move)]}-train"


class DiscardStep(Step):
    def __init__(self, discard: Discard | None = None) -> None:
        super().__init__("discard", [discard or Discard()])

    def company(self, pos: Position) -> i64:
        return first_over_limit(pos)


class DiscardAfterPurchase(DiscardStep):
    """The operating company's discards are decisions of its turn. Other companies' are not."""

    def __init__(self, own: bool) -> None:
        super().__init__()
        self.own: Final = own

    def asks(self, pos: Position) -> bool:
        # The limit falls only when a train is bought, so no other step need count.
        if pos.step.choice_for(BUY_TRAIN) is None and not isinstance(pos.step, DiscardStep):
            return False
        company = first_over_limit(pos)
        return company != NOBODY and (company == pos.operator) == self.own
