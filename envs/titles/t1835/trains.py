"""Buying and discarding trains, and the president's money for a major that has none."""

from typing import Final

from mypy_extensions import i64

from gym18xx.envs.engine.moves import (
    BUY_TRAIN,
    NO_MOVE,
    MoveList,
    detail_of,
    make,
    price_of,
    subject_of,
    unpriced,
)
from gym18xx.envs.engine.position import BANK, CLOSED, DEPOT, DISCARDS, Position, company_of_holder
from gym18xx.envs.engine.rules import Choice, Pass, Step
from gym18xx.envs.engine.shares import sort_waiting
from gym18xx.envs.engine.state import NOBODY
from gym18xx.envs.engine.steps.emergency import draw_on_president
from gym18xx.envs.engine.steps.trains import (
    BuyTrain,
    DiscardStep,
    cheapest_train,
    take_train,
    why_not_take,
)
from gym18xx.envs.engine.title import Title
from gym18xx.envs.titles.t1835 import prussia
from gym18xx.envs.titles.t1835.kinds import PICK_TRAIN
from gym18xx.envs.titles.t1835.parts import FIRST_3, FIRST_MAJOR
from gym18xx.envs.titles.t1835.position import FROM_TREASURY, NO_PLEDGE, Position1835, own
from gym18xx.envs.titles.t1835.sales import Sale, means_of

NO_HELP: Final = "the treasury cannot pay, and a president helps only a major with no train"
SPOILS_THE_PURCHASE: Final = "the president could then no longer pay for the chosen train"


def is_trainless_major(pos: Position) -> bool:
    return pos.operator >= FIRST_MAJOR and pos.train_total(pos.operator) == 0


def must_buy_train(pos: Position1835) -> bool:
    return is_trainless_major(pos) and (cheapest_train(pos) != NOBODY or pos.pledge != NO_PLEDGE)


def may_be_helped(pos: Position1835) -> bool:
    return is_trainless_major(pos) and pos.pledge != FROM_TREASURY


def shortfall(pos: Position, train: i64) -> i64:
    """Return what the treasury and the president's cash together lack for a train of the bank."""
    funds = pos.treasury(pos.operator) + pos.cash[pos.president[pos.operator]]
    return pos.title.trains[train].price - funds


def can_finance(pos: Position1835, train: i64) -> bool:
    funds = pos.treasury(pos.operator) + means_of(pos, pos.president[pos.operator])
    return funds >= pos.title.trains[train].price


def acquire(pos: Position1835, train: i64, seller: i64, price: i64) -> None:
    phase = pos.phase_number
    take_train(pos, train, seller, price)
    pos.wanted = NO_MOVE
    pos.pledge = NO_PLEDGE
    for private in range(pos.title.private_count):
        is_sold = pos.private_owner[private] != BANK
        if is_sold and pos.parts.powers[private].closed_by == pos.operator:
            pos.private_owner[private] = CLOSED
    if pos.phase_number != phase:
        prussia.call_at_new_phase(pos)


class BuyTrain1835(BuyTrain):
    def __init__(self) -> None:
        super().__init__(
            "the bank charges the printed price; a company takes from 1 up to the buyer's "
            "treasury, or with a trainless major's president's cash up to the printed price"
        )

    def why_not(self, pos: Position, move: i64) -> str | None:
        wanted, seller = own(pos).wanted, detail_of(move)
        if wanted != NO_MOVE and wanted != unpriced(move):
            return "the president has chosen another train to raise money for"
        if seller > DISCARDS and pos.trains(seller, subject_of(move)):
            if pos.phase_number < FIRST_3:
                return "companies may buy each other's trains only from the first 3-train"
            if own(pos).is_out(pos.president[company_of_holder(seller)]):
                return "a bankrupt player's minor keeps its trains"
        return super().why_not(pos, move)

    def why_not_pay(self, pos: Position, train: i64, seller: i64) -> str | None:
        if pos.title.trains[train].price <= pos.treasury(pos.operator):
            return None
        if not may_be_helped(own(pos)):
            return NO_HELP
        if shortfall(pos, train) > 0:
            return "the president must choose the train and raise more money first"
        return None

    def prices_of_company(self, pos: Position, face: i64) -> tuple[i64, i64]:
        treasury = pos.treasury(pos.operator)
        if is_trainless_major(pos) and own(pos).pledge == NO_PLEDGE:
            return 1, max(treasury, min(face, treasury + pos.cash[pos.president[pos.operator]]))
        return 1, treasury

    def complete(self, pos: Position, move: i64) -> None:
        draw_on_president(pos, price_of(move))
        acquire(own(pos), subject_of(move), detail_of(move), price_of(move))


class PickTrain(Choice):
    """The president names the train that their sales are to pay for."""

    def __init__(self) -> None:
        super().__init__(PICK_TRAIN, "choose_train")

    def offer(self, pos: Position, out: MoveList) -> None:
        if may_be_helped(own(pos)):
            for train in range(pos.title.train_count):
                self.propose(pos, out, make(PICK_TRAIN, train, DEPOT))
                self.propose(pos, out, make(PICK_TRAIN, train, DISCARDS))

    def why_not(self, pos: Position, move: i64) -> str | None:
        train = subject_of(move)
        if detail_of(move) > DISCARDS:
            return "a president sells shares only for a train of the bank or the pool"
        reason = why_not_take(pos, train, detail_of(move))
        if reason is not None:
            return reason
        if not may_be_helped(own(pos)):
            return NO_HELP
        if shortfall(pos, train) <= 0:
            return "the train can be bought without a sale"
        return None if can_finance(own(pos), train) else "the president cannot raise that much"

    def play(self, pos: Position, move: i64) -> None:
        own(pos).wanted = make(BUY_TRAIN, subject_of(move), detail_of(move))

    def describe(self, title: Title, move: i64) -> str:
        seller = "the bank" if detail_of(move) == DEPOT else "the discards"
        return f"raise money for a {title.train_names[subject_of(move)]}-train from {seller}"


class EmergencySale(Sale):
    def why_not(self, pos: Position, move: i64) -> str | None:
        pos = own(pos)
        train = subject_of(pos.wanted)
        if shortfall(pos, train) <= 0:
            return "a president stops selling once there is enough"
        reason = super().why_not(pos, move)
        if reason is not None:
            return reason
        after = pos.copy()
        self.play(after, move)
        return None if can_finance(after, train) else SPOILS_THE_PURCHASE

    def play(self, pos: Position, move: i64) -> None:
        super().play(pos, move)
        sort_waiting(pos)


class EmergencyStep(Step):
    def __init__(self, purchase: BuyTrain1835) -> None:
        super().__init__("emergency", [purchase, EmergencySale()])

    def asks(self, pos: Position) -> bool:
        return own(pos).wanted != NO_MOVE


class StopBuying(Pass):
    def why_not(self, pos: Position, move: i64) -> str | None:
        return "a major must end its turn with a train" if must_buy_train(own(pos)) else None


class TrainStep(Step):
    def __init__(self, purchase: BuyTrain1835, bankruptcy: Choice) -> None:
        super().__init__("train", [StopBuying(), purchase, PickTrain(), bankruptcy])
        self.purchase: Final = purchase

    def asks(self, pos: Position) -> bool:
        return must_buy_train(own(pos)) or self.purchase.is_open(pos)


class DiscardStep1835(DiscardStep):
    def asks(self, pos: Position) -> bool:
        return own(pos).crowded
