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
from gym18xx.envs.engine.tables import bit
from gym18xx.envs.engine.title import SHARE, Title

NO_EMERGENCY: Final = "the company owes nothing that its treasury cannot pay"


class Debt:
    """A payment that the operating company must make, with its president's help if need be."""

    def amount(self, pos: Position) -> i64:
        raise NotImplementedError

    def why_not_sell(self, pos: Position, company: i64, percent: i64) -> str | None:
        """Return the rule that limits the president's sales for it, beyond those of any sale."""
        seat = pos.president[pos.operator]
        kept = pos.held(seat, company) - percent
        if company == pos.operator and kept < largest_other_holding(pos, seat, company):
            return "an emergency sale may not change the operating company's president"
        return None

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


def why_not_raise(pos: Position, debt: Debt, company: i64, percent: i64) -> str | None:
    seat = pos.president[pos.operator]
    reason = why_not_sell(pos, seat, company, percent) or debt.why_not_sell(pos, company, percent)
    if reason is not None:
        return reason
    whole = pos.rules.president_percent(pos, company)
    only_presidency = pos.president[company] == seat and pos.held(seat, company) == whole
    smallest = whole if only_presidency else i64(SHARE)
    if (percent - smallest) // SHARE * pos.price(company) >= debt.shortfall(pos):
        return "a president may sell no more than the emergency needs"
    return None


def largest_sale(pos: Position, debt: Debt, company: i64) -> i64:
    percent = pos.held(pos.president[pos.operator], company)
    while percent > 0 and why_not_raise(pos, debt, company, percent) is not None:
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
        return why_not_raise(pos, self.debt, subject_of(move), detail_of(move))

    def play(self, pos: Position, move: i64) -> None:
        pos.last_sale = pos.price(subject_of(move))
        sell_shares(pos, pos.president[pos.operator], subject_of(move), detail_of(move))
        pos.sold_now |= bit(subject_of(move))
        sort_waiting(pos)


class GoBankrupt(Choice):
    def __init__(self) -> None:
        super().__init__(BANKRUPT, "bankrupt")

    def describe(self, title: Title, move: i64) -> str:
        return "go bankrupt"


class Bankruptcy(GoBankrupt):
    """It ends the game."""

    def __init__(self, debt: Debt) -> None:
        super().__init__()
        self.debt: Final = debt

    def why_not(self, pos: Position, move: i64) -> str | None:
        if not self.debt.exceeds_treasury(pos):
            return NO_EMERGENCY
        shortfall = self.debt.shortfall(pos)
        proceeds: i64 = 0
        for company in range(pos.title.company_count):
            proceeds += largest_sale(pos, self.debt, company) // SHARE * pos.price(company)
        for hook in pos.rules.hooks:
            proceeds += hook.assets(pos, pos.president[pos.operator])
        return None if shortfall > proceeds else "the president can raise the money"

    def play(self, pos: Position, move: i64) -> None:
        seat = pos.president[pos.operator]
        for company in range(pos.title.company_count):
            percent = largest_sale(pos, self.debt, company)
            if percent:
                sell_shares(pos, seat, company, percent)
        for hook in pos.rules.hooks:
            hook.on_bankruptcy(pos, seat)
        self.debt.on_default(pos)
        pos.pay(seat, BANK, pos.cash[seat])
        pos.bankrupt = seat
        pos.finish("bankrupt")
