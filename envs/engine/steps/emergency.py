"""Emergency money: a president's sales for a payment that the company must make, and bankruptcy."""

from typing import Final

from mypy_extensions import i64

from gym18xx.envs.engine.moves import BANKRUPT, MoveList, detail_of, subject_of
from gym18xx.envs.engine.position import BANK, Position, account
from gym18xx.envs.engine.rules import Choice
from gym18xx.envs.engine.shares import (
    largest_other_holding,
    sell_shares,
    sort_waiting,
    why_not_sell,
)
from gym18xx.envs.engine.steps.stock import Sale
from gym18xx.envs.engine.title import PRESIDENT_PERCENT, SHARE, Title

NO_EMERGENCY: Final = "the company owes nothing that its treasury cannot pay"


class Debt:
    """A payment that the operating company must make, with its president's help if need be."""

    def amount(self, pos: Position) -> i64:
        raise NotImplementedError

    def on_default(self, pos: Position) -> None:
        """Settle what can be settled when the president goes bankrupt."""

    def exceeds_treasury(self, pos: Position) -> bool:
        return self.amount(pos) > pos.treasury(pos.operator)

    def shortfall(self, pos: Position) -> i64:
        company = pos.operator
        return self.amount(pos) - pos.treasury(company) - pos.cash[pos.president[company]]


def draw_on_president(pos: Position, amount: i64) -> None:
    """Have the president add what the treasury lacks."""
    lacking = amount - pos.treasury(pos.operator)
    if lacking > 0:
        pos.pay(pos.president[pos.operator], account(pos.operator), lacking)


def why_not_raise(pos: Position, company: i64, percent: i64, shortfall: i64) -> str | None:
    seat = pos.president[pos.operator]
    reason = why_not_sell(pos, seat, company, percent)
    if reason is not None:
        return reason
    held = pos.held(seat, company)
    if company == pos.operator and held - percent < largest_other_holding(pos, seat, company):
        return "an emergency sale may not change the operating company's president"
    only_presidency = pos.president[company] == seat and held == PRESIDENT_PERCENT
    smallest = PRESIDENT_PERCENT if only_presidency else SHARE
    if (percent - smallest) // SHARE * pos.price(company) >= shortfall:
        return "a president may sell no more than the emergency needs"
    return None


def largest_sale(pos: Position, company: i64, shortfall: i64) -> i64:
    percent = pos.held(pos.president[pos.operator], company)
    while percent > 0 and why_not_raise(pos, company, percent, shortfall) is not None:
        percent -= SHARE
    return percent


class EmergencySale(Sale):
    def __init__(self, debt: Debt) -> None:
        super().__init__()
        self.debt: Final = debt

    def offer(self, pos: Position, out: MoveList) -> None:
        if self.debt.exceeds_treasury(pos):
            self.offer_from(pos, out, pos.president[pos.operator])

    def why_not(self, pos: Position, move: i64) -> str | None:
        if not self.debt.exceeds_treasury(pos):
            return NO_EMERGENCY
        return why_not_raise(pos, subject_of(move), detail_of(move), self.debt.shortfall(pos))

    def play(self, pos: Position, move: i64) -> None:
        pos.last_sale = pos.price(subject_of(move))
        sell_shares(pos, pos.president[pos.operator], subject_of(move), detail_of(move))
        sort_waiting(pos)


class Bankruptcy(Choice):
    def __init__(self, debt: Debt) -> None:
        super().__init__(BANKRUPT, "bankrupt")
        self.debt: Final = debt

    def why_not(self, pos: Position, move: i64) -> str | None:
        if not self.debt.exceeds_treasury(pos):
            return NO_EMERGENCY
        shortfall = self.debt.shortfall(pos)
        proceeds: i64 = 0
        for company in range(pos.title.company_count):
            proceeds += largest_sale(pos, company, shortfall) // SHARE * pos.price(company)
        for extra in pos.rules.extras:
            proceeds += extra.assets(pos, pos.president[pos.operator])
        return None if shortfall > proceeds else "the president can raise the money"

    def play(self, pos: Position, move: i64) -> None:
        seat = pos.president[pos.operator]
        for company in range(pos.title.company_count):
            percent = largest_sale(pos, company, self.debt.shortfall(pos))
            if percent:
                sell_shares(pos, seat, company, percent)
        for extra in pos.rules.extras:
            extra.on_bankruptcy(pos, seat)
        self.debt.on_default(pos)
        pos.pay(seat, BANK, pos.cash[seat])
        pos.bankrupt = seat
        pos.finish("bankrupt")

    def describe(self, title: Title, move: i64) -> str:
        return "go bankrupt"
