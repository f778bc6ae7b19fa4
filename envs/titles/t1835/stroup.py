"""The variant stroup: majors sell in any order, and float at their own turn, often under 50%."""

from typing import Final

from mypy_extensions import i64

from gym18xx.envs.engine.moves import NO_MOVE, price_of
from gym18xx.envs.engine.position import DISCARDS, Position
from gym18xx.envs.engine.rules import Choice, OptionalStep, Pass, Step
from gym18xx.envs.engine.state import NOBODY
from gym18xx.envs.engine.steps.tokens import place_home_token
from gym18xx.envs.engine.steps.trains import cheapest_price, cheapest_train, depot_sells
from gym18xx.envs.engine.title import Title
from gym18xx.envs.titles.t1835.flotation import (
    Flotation,
    Release,
    capital,
    give_capital,
    place_marker,
)
from gym18xx.envs.titles.t1835.kinds import FLOAT
from gym18xx.envs.titles.t1835.parts import COMPANIES, FIRST_3, FIRST_3_PLUS, PR
from gym18xx.envs.titles.t1835.position import (
    FROM_TREASURY,
    NO_PLEDGE,
    WITH_HELP,
    Position1835,
    own,
)
from gym18xx.envs.titles.t1835.sales import means_of
from gym18xx.envs.titles.t1835.trains import BuyTrain1835


class AnyOrder(Release):
    def is_on_sale(self, pos: Position1835, major: i64) -> bool:
        return major != PR or pos.phase_number >= FIRST_3_PLUS


def _spare_money(pos: Position1835, treasury: i64, helped: bool) -> i64:
    """Return what a sure purchase leaves of a treasury. Below 0, there is no sure purchase."""
    president = pos.president[pos.operator]
    spare: i64 = -1
    if cheapest_train(pos) != NOBODY:
        help_: i64 = means_of(pos, president) if helped else 0
        spare = min(treasury, treasury + help_ - cheapest_price(pos))
    if pos.phase_number >= FIRST_3:
        for other in range(COMPANIES):
            if pos.president[other] == president and pos.train_total(other) > 0:
                spare = max(spare, treasury - 1)
    return spare


def _newest_on_sale(pos: Position) -> i64:
    for train in range(pos.title.train_count - 1, -1, -1):
        if depot_sells(pos, train) or pos.trains(DISCARDS, train):
            return train
    return NOBODY


def _float(pos: Position1835, pledge: i64) -> None:
    give_capital(pos, pos.operator)
    place_home_token(pos, pos.operator)
    pos.pledge = pledge


class FloatAtTurn(Flotation):
    def after_issue(self, pos: Position1835, major: i64) -> None:
        place_marker(pos, major)

    def at_turn(self, pos: Position1835) -> None:
        major, train = pos.operator, _newest_on_sale(pos)
        if pos.president[major] == NOBODY:
            pos.end_turn()
        elif pos.sold_percent(major) >= pos.title.float_percent:
            _float(pos, NO_PLEDGE)
        elif train != NOBODY and capital(pos, major) >= pos.title.trains[train].price:
            _float(pos, FROM_TREASURY)

    def budget(self, pos: Position1835) -> i64:
        treasury = pos.treasury(pos.operator)
        if pos.pledge == NO_PLEDGE:
            return treasury
        if pos.agreed != NO_MOVE:
            return treasury - price_of(pos.agreed)
        return _spare_money(pos, treasury, pos.pledge == WITH_HELP)


class Float(Choice):
    def __init__(self) -> None:
        super().__init__(FLOAT, "float")

    def why_not(self, pos: Position, move: i64) -> str | None:
        if _spare_money(own(pos), capital(own(pos), pos.operator), True) < 0:
            return "a major floats under 50% only if it is sure of a train"
        return None

    def play(self, pos: Position, move: i64) -> None:
        _float(own(pos), WITH_HELP)

    def describe(self, title: Title, move: i64) -> str:
        return "float, and buy a train in this turn"


class PurchaseOrPromise(BuyTrain1835):
    """A major may also float on another president's train, if that sale is agreed beforehand."""

    def why_not(self, pos: Position, move: i64) -> str | None:
        if not pos.has_floated(pos.operator) and self.consent_of(pos, move) == NOBODY:
            return "a major must float first, unless it needs another president's consent"
        return super().why_not(pos, move)

    def prices(self, pos: Position, move: i64) -> tuple[i64, i64]:
        if pos.has_floated(pos.operator):
            return super().prices(pos, move)
        return 1, capital(own(pos), pos.operator)

    def complete(self, pos: Position, move: i64) -> None:
        if pos.has_floated(pos.operator):
            super().complete(pos, move)
        else:
            _float(own(pos), FROM_TREASURY)
            own(pos).agreed = move


class DeliveryStep(Step):
    """The agreed train arrives when any other could be bought: too late to run in this turn."""

    def __init__(self, purchase: BuyTrain1835) -> None:
        super().__init__("delivery", [])
        self.purchase: Final = purchase

    def asks(self, pos: Position) -> bool:
        return False

    def skip(self, pos: Position) -> None:
        pos = own(pos)
        if pos.agreed != NO_MOVE:
            self.purchase.complete(pos, pos.agreed)
            pos.agreed = NO_MOVE


class Wait(Pass):
    def play(self, pos: Position, move: i64) -> None:
        own(pos).end_turn()


class FloatStep(OptionalStep):
    def __init__(self, purchase: BuyTrain1835) -> None:
        super().__init__("float", [Wait(), Float(), purchase])

    def asks(self, pos: Position) -> bool:
        return not pos.has_floated(pos.operator) and super().asks(pos)

    def skip(self, pos: Position) -> None:
        if not pos.has_floated(pos.operator):
            own(pos).end_turn()
