"""Certificates changing hands: directors, receivership, formation and the release of bands."""

from mypy_extensions import i64

from gym18xx.envs.engine.market import PLAIN
from gym18xx.envs.engine.position import BANK, POOL, UNSOLD, Position, account, train_holder
from gym18xx.envs.engine.shares import check_presidency, largest_other_holding
from gym18xx.envs.engine.state import NOBODY
from gym18xx.envs.engine.tables import bit
from gym18xx.envs.engine.title import SHARE
from gym18xx.envs.titles.t1825.parts import (
    BAND,
    COMPANIES,
    CREDIT,
    FIRST_MINOR,
    OWN_TRAIN,
    PRIVATES,
    is_minor,
)
from gym18xx.envs.titles.t1825.position import Position1825


def share_percent(pos: Position, company: i64) -> i64:
    return pos.title.companies[company].share_percent


def director_percent(pos: Position, company: i64) -> i64:
    return pos.title.companies[company].president_percent


def certificates(pos: Position, seat: i64) -> i64:
    """Count the certificates that the limit counts."""
    count: i64 = 0
    for company in range(COMPANIES):
        percent = pos.held(seat, company)
        if percent and pos.zone(company) == PLAIN:
            count += percent // (2 * SHARE) if is_minor(company) else percent // SHARE
            count -= 1 if pos.president[company] == seat else 0
    for owner in pos.private_owner:
        if owner == seat:
            count += 1
    return count


def has_certificate_room(pos: Position, seat: i64) -> bool:
    return certificates(pos, seat) < pos.rules.cert_limit


def ordinary_percent(pos: Position1825, source: i64, company: i64) -> i64:
    """Return what the pool or the initial offering has, the director's certificate apart."""
    percent = pos.held(source, company)
    if source == POOL and pos.in_receivership(company):
        return percent - director_percent(pos, company)
    return percent


def certificate_cost(pos: Position, company: i64, source: i64) -> i64:
    price = pos.price(company) if source == POOL else pos.par[company]
    return 2 * price if is_minor(company) else price


def is_released(pos: Position1825, company: i64) -> bool:
    return pos.dealt == PRIVATES and BAND[company] <= pos.band and not pos.is_gone(company)


def release_after(pos: Position1825, company: i64) -> None:
    """Oout the next band, as a major has no unsold share left."""
    if company < FIRST_MINOR:
        pos.band = max(pos.band, min(BAND[company] + 1, BAND[COMPANIES - 1]))


def start_company(pos: Position1825, seat: i64, company: i64, par_index: i64) -> None:
    market = pos.title.market
    pos.par[company] = market.par_price(par_index)
    pos.cell[company] = market.par_cells[par_index]
    pos.president[company] = seat
    buy_certificate(pos, seat, company, UNSOLD, director_percent(pos, company))


def buy_certificate(pos: Position1825, seat: i64, company: i64, source: i64, percent: i64) -> None:
    price = pos.price(company) if source == POOL else pos.par[company]
    pos.pay(seat, BANK, price * percent // SHARE)
    raised_before = _raised(pos, company)
    pos.move_shares(company, source, seat, percent)
    if pos.president[company] != NOBODY:
        check_presidency(pos, company)
    elif pos.held(seat, company) >= director_percent(pos, company):
        pos.president[company] = seat
    if source == POOL:
        return
    if is_minor(company):
        pos.pay(BANK, account(company), _raised(pos, company) - raised_before)
    if not pos.has_floated(company):
        _form(pos, company)
    if pos.held(UNSOLD, company) == 0:
        release_after(pos, company)


def _raised(pos: Position1825, minor: i64) -> i64:
    """Return the credits that a minor has had for its shares."""
    total = pos.par[minor] * (100 - pos.held(UNSOLD, minor)) // SHARE
    return total if pos.site_rules else total - total % CREDIT


def _form(pos: Position1825, company: i64) -> None:
    """Form a major that has sold enough, or a minor that can pay for its train."""
    if is_minor(company):
        cost = pos.title.trains[OWN_TRAIN[company]].price
        if pos.treasury(company) < cost:
            return
        pos.pay(account(company), BANK, cost)
        pos.add_trains(train_holder(company), OWN_TRAIN[company], 1)
    elif 100 - pos.held(UNSOLD, company) >= pos.title.float_percent:
        pos.pay(BANK, account(company), 10 * pos.par[company])
    else:
        return
    pos.floated |= bit(company)
    pos.arrivals += 1
    pos.formation[company] = pos.arrivals


def why_not_sell(pos: Position1825, seat: i64, company: i64, percent: i64) -> str | None:
    held, share = pos.held(seat, company), share_percent(pos, company)
    if not 0 < percent <= held or percent % share:
        return "a player can sell only certificates that they hold"
    if (
        pos.president[company] == seat
        and held == 2 * share
        and percent == share
        and largest_other_holding(pos, seat, company) < held
        and pos.held(POOL, company) == 0
    ):
        return "selling half of a director's certificate needs an heir, or change in the pool"
    return None


def sell_shares(pos: Position1825, seat: i64, company: i64, percent: i64) -> None:
    pos.pay(BANK, seat, pos.price(company) * percent // SHARE)
    pos.move_shares(company, seat, POOL, percent)
    check_presidency(pos, company)
    director = pos.president[company]
    if director != NOBODY and pos.held(director, company) < director_percent(pos, company):
        pos.president[company] = NOBODY
    pos.check_bank()
