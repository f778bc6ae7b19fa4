"""Buying and discarding trains. Only a receiver must buy, and no director ever helps."""

from mypy_extensions import i64

from gym18xx.envs.engine.moves import BUY_TRAIN, NO_MOVE, detail_of, make, price_of, subject_of
from gym18xx.envs.engine.position import DEPOT, DISCARDS, Position, company_of_holder, train_holder
from gym18xx.envs.engine.rules import Pass, Step
from gym18xx.envs.engine.state import NOBODY
from gym18xx.envs.engine.steps.trains import (
    BuyTrain,
    Discard,
    DiscardStep,
    first_over_limit,
    has_room,
    take_train,
)
from gym18xx.envs.titles.t1825.parts import COMPANIES, CREDIT, TRAINS, U3
from gym18xx.envs.titles.t1825.position import Position1825, own
from gym18xx.envs.titles.t1825.revenue import can_run


def _take(pos: Position1825, train: i64, seller: i64, price: i64) -> None:
    phase = pos.phase_number
    take_train(pos, train, seller, price)
    pos.crowded = pos.phase_number != phase


class BuyTrain1825(BuyTrain):
    def __init__(self) -> None:
        super().__init__(
            "the bank charges face value, and a company a multiple of 10 from the buyer's treasury"
        )
        self.price_step = CREDIT

    def why_not(self, pos: Position, move: i64) -> str | None:
        pos, seller = own(pos), detail_of(move)
        if seller > DISCARDS and pos.trains(seller, subject_of(move)):
            if subject_of(move) >= U3:
                return "a minor's own train is never sold"
            if pos.in_receivership(pos.operator):
                return "a company in receivership buys only from the bank"
            if pos.in_receivership(company_of_holder(seller)) and not pos.site_rules:
                return "a company with no director has nobody who can agree to a sale"
        return super().why_not(pos, move)

    def why_not_pay(self, pos: Position, train: i64, seller: i64) -> str | None:
        if pos.title.trains[train].price > pos.treasury(pos.operator):
            return "the treasury cannot pay, and a director never helps"
        return None

    def prices_of_company(self, pos: Position, face: i64) -> tuple[i64, i64]:
        treasury = pos.treasury(pos.operator)
        return CREDIT, treasury - treasury % CREDIT

    def complete(self, pos: Position, move: i64) -> None:
        _take(own(pos), subject_of(move), detail_of(move), price_of(move))


class StopBuying(Pass):
    def why_not(self, pos: Position, move: i64) -> str | None:
        if own(pos).in_receivership(pos.operator):
            return "a company in receivership must buy a train that it can afford"
        return None


class TrainStep(Step):
    def __init__(self, purchase: BuyTrain1825) -> None:
        super().__init__("train", [StopBuying(), purchase])
        self.purchase = purchase

    def asks(self, pos: Position) -> bool:
        pos, company = own(pos), pos.operator
        if pos.is_gone(company) or not has_room(pos, company):
            return False
        if pos.in_receivership(company):
            return self._bank_offers(pos)[0] > 1 and can_run(pos, company)
        # 18xx.games knows no consent, and asks from £1 on.
        for other in range(COMPANIES if pos.treasury(company) else 0):
            for train in range(U3):
                if other != company and pos.trains(train_holder(other), train):
                    return True
        return self._bank_offers(pos)[0] > 0

    def skip(self, pos: Position) -> None:
        """A receiver with one train to choose from buys it, and no more."""
        pos = own(pos)
        if pos.in_receivership(pos.operator) and can_run(pos, pos.operator):
            count, move = self._bank_offers(pos)
            if count:
                train = subject_of(move)
                _take(pos, train, detail_of(move), pos.title.trains[train].price)

    def _bank_offers(self, pos: Position) -> tuple[i64, i64]:
        """Return how many purchases from the bank are legal, and one of them."""
        count: i64 = 0
        found: i64 = NO_MOVE
        for seller in range(DEPOT, DISCARDS + 1):
            for train in range(TRAINS):
                move = make(BUY_TRAIN, train, seller)
                if pos.trains(seller, train) and self.purchase.why_not(pos, move) is None:
                    count += 1
                    found = move
        return count, found


class Discard1825(Discard):
    def why_not(self, pos: Position, move: i64) -> str | None:
        reason = super().why_not(pos, move)
        if reason is None and subject_of(move) >= U3 and not own(pos).site_rules:
            return "a minor's own train never leaves it"
        return reason


class DiscardStep1825(DiscardStep):
    def asks(self, pos: Position) -> bool:
        return own(pos).crowded and first_over_limit(pos) != NOBODY
