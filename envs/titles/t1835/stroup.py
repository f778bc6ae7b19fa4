"""The variant stroup: majors sell in any order, and float at their own turn, often under 50%."""

from mypy_extensions import i64

from gym18xx.envs.engine.position import Position
from gym18xx.envs.engine.rules import Choice, Pass, Step
from gym18xx.envs.engine.state import NOBODY
from gym18xx.envs.engine.steps.tokens import place_home_token
from gym18xx.envs.engine.steps.trains import cheapest_price, cheapest_train, next_train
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


def _float(pos: Position1835, pledge: i64) -> None:
    give_capital(pos, pos.operator)
    place_home_token(pos, pos.operator)
    pos.pledge = pledge


class FloatAtTurn(Flotation):
    def after_issue(self, pos: Position1835, major: i64) -> None:
        place_marker(pos, major)

    def at_turn(self, pos: Position1835) -> None:
        major, train = pos.operator, next_train(pos)
        if pos.president[major] == NOBODY:
            pos.end_turn()
        elif pos.sold_percent(major) >= pos.title.float_percent:
            _float(pos, NO_PLEDGE)
        elif train != NOBODY and capital(pos, major) >= pos.title.trains[train].price:
            _float(pos, FROM_TREASURY)
        elif _spare_money(pos, capital(pos, major), True) < 0:
            pos.end_turn()

    def budget(self, pos: Position1835) -> i64:
        treasury = pos.treasury(pos.operator)
        if pos.pledge == NO_PLEDGE:
            return treasury
        return _spare_money(pos, treasury, pos.pledge == WITH_HELP)


class Float(Choice):
    def __init__(self) -> None:
        super().__init__(FLOAT, "float")

    def play(self, pos: Position, move: i64) -> None:
        _float(own(pos), WITH_HELP)

    def describe(self, title: Title, move: i64) -> str:
        return "float, and buy a train in this turn"


class Wait(Pass):
    def play(self, pos: Position, move: i64) -> None:
        own(pos).end_turn()


class FloatStep(Step):
    def __init__(self) -> None:
        super().__init__("float", [Wait(), Float()])

    def asks(self, pos: Position) -> bool:
        return not pos.has_floated(pos.operator)
