"""What the observer could do in a stock round: sell without losing control, and float a company."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from gym18xx.envs.encoding.base import flags
from gym18xx.envs.encoding.earnings import Earnings
from gym18xx.envs.encoding.extension import clamp
from gym18xx.envs.encoding.writer import Writer
from gym18xx.envs.engine.position import POOL, UNSOLD, Position
from gym18xx.envs.engine.shares import largest_other_holding
from gym18xx.envs.engine.state import NOBODY
from gym18xx.envs.engine.tables import bit, filled, has_bit
from gym18xx.envs.engine.title import PRESIDENT_PERCENT, SHARE

COMPANY_COLUMNS: Final = [
    *[("own spare shares", 3), ("over par", 20), ("yield over the best on sale", 10)],
    *flags("own one, own two, can float, can float by selling, has a sister, yet to run"),
]
GAME_COLUMNS: Final = [
    *[("pars in reach", 4), ("pars in reach by selling", 4), ("certificates left", 3)],
    *[("best yield on sale", 25), ("lacking to float", 150)],
    *flags("floating, can start, can start by selling"),
]


def yield_of(revenue: i64, price: i64) -> i64:
    """Return a tenth's dividend, in per cent of its price."""
    return min(10 * revenue // price, 100) if price else i64(0)


def shares_to_float(pos: Position, company: i64) -> i64:
    wanted = pos.held(UNSOLD, company) - 100 + pos.title.float_percent
    return i64(0) if pos.has_floated(company) else max(wanted, 0) // SHARE


def _spare_shares(pos: Position, seat: i64, company: i64) -> i64:
    held = pos.held(seat, company)
    if held and pos.president[company] == seat:
        held -= max(PRESIDENT_PERCENT, largest_other_holding(pos, seat, company))
    return clamp(held, 0, pos.title.pool_limit - pos.held(POOL, company)) // SHARE


def _pars_within(pos: Position, cash: i64) -> i64:
    title, pars = pos.title, i64(0)
    for cell in title.market.par_cells:
        pars += i64(title.market.price[cell] * title.float_percent <= SHARE * cash)
    return min(pars, 8)


class StockOutlook:
    """`survey` comes first. Each writer then follows the order of its columns."""

    def __init__(self, pos: Position, earnings: Earnings) -> None:
        self._revenue: Final = earnings.revenue
        self._spare: Final = filled(pos.title.company_count)
        self._means: i64 = 0  # cash, and what the spare shares would bring
        self._best_yield: i64 = 0
        self._floating: i64 = NOBODY  # a company that the observer has started and not floated
        self._has_unstarted = False
        self._with_sisters: i64 = 0  # seat bits
        self._waiting: i64 = 0  # company bits

    def survey(self, pos: Position, seat: i64) -> None:
        self._means, self._floating, self._has_unstarted = pos.cash[seat], NOBODY, False
        self._best_yield = self._with_sisters = self._waiting = 0
        presidents: i64 = 0
        for company in range(pos.title.company_count):
            president, price = pos.president[company], pos.price(company)
            self._spare[company] = _spare_shares(pos, seat, company) if price else i64(0)
            self._means += self._spare[company] * price
            self._has_unstarted = self._has_unstarted or not pos.is_started(company)
            if president == NOBODY:
                continue
            self._with_sisters |= presidents & bit(president)
            presidents |= bit(president)
            if president == seat and not pos.has_floated(company):
                self._floating = company
            if pos.held(POOL, company) + pos.held(UNSOLD, company):
                self._best_yield = max(self._best_yield, yield_of(self._revenue[company], price))
        for place in range(pos.waiting_count):
            self._waiting |= bit(pos.waiting[place])

    def write_company(self, pos: Position, seat: i64, company: i64, out: Writer) -> None:
        price, held, president = pos.price(company), pos.held(seat, company), pos.president[company]
        cost = shares_to_float(pos, company) * pos.par[company]
        better = yield_of(self._revenue[company], price) - self._best_yield
        out.put(min(self._spare[company], 4))
        out.put(clamp(price - pos.par[company], -30, 30) if price else i64(0))
        out.put(clamp(better, -15, 15) if price else i64(0))
        out.flag(held > 0)
        out.flag(held >= PRESIDENT_PERCENT)
        out.flag(0 < cost <= pos.cash[seat])
        out.flag(0 < cost <= self._means - self._spare[company] * price)
        out.flag(president != NOBODY and has_bit(self._with_sisters, president))
        out.flag(has_bit(self._waiting, company))

    def write_game(self, pos: Position, seat: i64, out: Writer) -> None:
        cash, own = pos.cash[seat], self._floating
        now = _pars_within(pos, cash) if self._has_unstarted else i64(0)
        by_selling = _pars_within(pos, self._means) if self._has_unstarted else i64(0)
        lacking = i64(0) if own == NOBODY else shares_to_float(pos, own) * pos.par[own] - cash
        out.put(now)
        out.put(by_selling)
        out.put(clamp(pos.rules.cert_limit - pos.rules.certificates(pos, seat), -1, 6))
        out.put(self._best_yield)
        out.put(clamp(lacking, 0, 300))
        out.flag(own != NOBODY)
        out.flag(now > 0)
        out.flag(by_selling > 0)
