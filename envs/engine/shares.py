"""Shares changing hands: markers, presidencies, floating, and the limits on holdings."""

from typing import Final

from mypy_extensions import i64

from gym18xx.envs.engine.market import ORANGE_ZONE, PLAIN
from gym18xx.envs.engine.position import BANK, POOL, UNSOLD, Position, account
from gym18xx.envs.engine.state import NOBODY
from gym18xx.envs.engine.tables import bit
from gym18xx.envs.engine.title import SHARE

POOL_FULL: Final = "the bank pool would hold more of the company than it may"


def move_marker(pos: Position, company: i64, cell: i64) -> None:
    """Put the marker under those in the cell. One that cannot move keeps its place."""
    if cell != pos.cell[company]:
        pos.cell[company] = cell
        pos.arrivals += 1
        pos.arrival[company] = pos.arrivals


def market_standing(pos: Position, company: i64) -> i64:
    """Return a number that is higher for a started company that operates earlier."""
    market, cell = pos.title.market, pos.cell[company]
    place = market.price[cell] << 16 | market.column[cell] << 8 | 255 - market.row[cell]
    return (place << 32) - pos.arrival[company]


def operates_before(pos: Position, one: i64, other: i64) -> bool:
    return market_standing(pos, one) > market_standing(pos, other)


def market_rank(pos: Position, company: i64) -> i64:
    """Return a company's place among the started ones, from 1, or 0 if it is not started."""
    rank: i64 = 0
    if pos.is_started(company):
        standing = market_standing(pos, company)
        for other in range(pos.title.company_count):
            if pos.is_started(other) and market_standing(pos, other) >= standing:
                rank += 1
    return rank


def line_up(pos: Position) -> None:
    """Make every company that takes a turn wait, in operating order."""
    pos.waiting_count = 0
    for company in range(pos.title.company_count):
        if pos.rules.takes_turn(pos, company):
            pos.waiting[pos.waiting_count] = company
            pos.waiting_count += 1
    sort_waiting(pos)


def sort_waiting(pos: Position) -> None:
    waiting = pos.waiting
    for end in range(1, pos.waiting_count):
        company = waiting[end]
        place: i64 = end
        while place > 0 and pos.rules.operates_before(pos, waiting[place - 1], company):
            waiting[place] = waiting[place - 1]
            place -= 1
        waiting[place] = company


def next_waiting(pos: Position) -> i64:
    if pos.waiting_count == 0:
        return NOBODY
    pos.waiting_count -= 1
    return pos.waiting[pos.waiting_count]


def certificates(pos: Position, seat: i64) -> i64:
    """Count the certificates that the limit counts."""
    count: i64 = 0
    for company in range(pos.title.company_count):
        percent = pos.held(seat, company)
        if percent and pos.zone(company) == PLAIN:
            count += percent // SHARE
            if pos.president[company] == seat:
                count -= pos.rules.president_percent(pos, company) // SHARE - 1
    for owner in pos.private_owner:
        if owner == seat:
            count += 1
    return count


def is_over_holding_limit(pos: Position, company: i64, percent: i64) -> bool:
    return percent > pos.title.holding_limit and pos.zone(company) < ORANGE_ZONE


def largest_other_holding(pos: Position, seat: i64, company: i64) -> i64:
    largest: i64 = 0
    for other in range(pos.players):
        if other != seat:
            largest = max(largest, pos.held(other, company))
    return largest


def start_company(pos: Position, seat: i64, company: i64, par_index: i64) -> None:
    """Set the par and hand over the president's certificate. Paying is the caller's business."""
    market = pos.title.market
    pos.par[company] = market.par_price(par_index)
    move_marker(pos, company, market.par_cells[par_index])
    pos.president[company] = seat
    gain_shares(pos, seat, company, UNSOLD, pos.rules.president_percent(pos, company))


def gain_shares(pos: Position, seat: i64, company: i64, source: i64, percent: i64) -> None:
    pos.move_shares(company, source, seat, percent)
    check_presidency(pos, company)
    is_due = pos.sold_percent(company) >= pos.title.float_percent
    if is_due and not pos.has_floated(company) and pos.is_started(company):
        pos.floated |= bit(company)
        pos.pay(BANK, account(company), 10 * pos.par[company])
        for hook in pos.rules.hooks:
            hook.on_float(pos, company)


def why_not_sell(pos: Position, seat: i64, company: i64, percent: i64) -> str | None:
    """Return the rule that any sale must keep, in a stock round or an emergency."""
    kept = pos.held(seat, company) - percent
    if kept < 0:
        return "a player can sell only the shares that they hold"
    if not pos.is_started(company):
        return "a company's shares cannot be sold before it is started"
    if pos.held(POOL, company) + percent > pos.title.pool_limit:
        return (
            "the bank pool may hold at most half of a company"
            if pos.title.pool_limit == 50
            else POOL_FULL
        )
    if pos.president[company] == seat:
        least = pos.rules.president_percent(pos, company)
        if kept < least and largest_other_holding(pos, seat, company) < least:
            return "a president must keep the president's certificate unless another can take over"
    return None


def sell_shares(pos: Position, seat: i64, company: i64, percent: i64) -> None:
    shares = percent // SHARE
    pos.pay(BANK, seat, shares * pos.price(company))
    pos.move_shares(company, seat, POOL, percent)
    check_presidency(pos, company)
    for _ in range(shares):
        move_marker(pos, company, pos.title.market.down[pos.cell[company]])


def check_presidency(pos: Position, company: i64) -> None:
    """Give the company to the largest holder above its president, the nearest among equals."""
    old = pos.president[company]
    if old == NOBODY:
        return
    seat = pos.left_of(old)
    while seat != old:
        if pos.held(seat, company) > pos.held(pos.president[company], company):
            pos.president[company] = seat
        seat = pos.left_of(seat)
