"""The merger rules, which are J C Lawrence's."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from gym18xx.envs.engine.state import NOBODY
from gym18xx.envs.engine.tables import bit, has_bit
from gym18xx.envs.titles.mergers.railways import Railways

# The three cases of the auction that follows a merger.
MUST_FLOAT: Final = 0
MAY_AUCTION: Final = 1
MUST_SELL: Final = 2
CASE_NAMES: Final = ("must float", "may auction", "must sell")


class Merger:
    """A merger that has happened. It never changes, so copies of a game share it."""

    def __init__(self, kind: str, acquirer: i64, acquired: i64, dividend: i64, case: i64) -> None:
        self.kind: Final = kind  # "connection" or "flotation"
        self.acquirer: Final = acquirer
        self.acquired: Final = acquired  # company bits
        self.dividend: Final = dividend  # the Special Dividend on each share
        self.case: Final = case


def company_reached(rail: Railways, builder: i64, link: i64) -> i64:
    """Return the other operating company whose home the link touches, or NOBODY.

    One end lies on the builder's own track or home, so there is never a second.
    """
    for_one = rail.resident(rail.title.one_end[link])
    if for_one != NOBODY and for_one != builder:
        return for_one
    for_other = rail.resident(rail.title.other_end[link])
    return NOBODY if for_other == builder else for_other


def companies_at_home_of(rail: Railways, company: i64) -> i64:
    """Return, as bits, the other companies with a link at the company's printed home."""
    found: i64 = 0
    for other in range(rail.title.company_count):
        if other != company and rail.track[other] & rail.title.home_links[company]:
            found |= bit(other)
    return found


def merge_by_connection(rail: Railways, acquirer: i64, acquired: i64) -> Merger:
    dividend = rail.pay_dividend(acquired)
    _absorb(rail, acquirer, acquired)
    return Merger("connection", acquirer, bit(acquired), dividend, _case(rail))


def merge_by_flotation(rail: Railways, acquirer: i64) -> Merger | None:
    """Follow the sale of a share. Only a company that it floated can have visitors at home."""
    acquired = companies_at_home_of(rail, acquirer)
    if acquired == 0:
        return None
    for company in range(rail.title.company_count):
        if has_bit(acquired, company):
            _absorb(rail, acquirer, company)
    dividend = rail.pay_dividend(acquirer)
    return Merger("flotation", acquirer, acquired, dividend, _case(rail))


def _absorb(rail: Railways, acquirer: i64, acquired: i64) -> None:
    for seat in range(rail.players):
        shares = rail.held(seat, acquired)
        rail.add_shares(seat, acquirer, shares)
        rail.add_shares(seat, acquired, -shares)
    for company in range(rail.title.company_count):
        if rail.heir[company] == acquired:
            rail.heir[company] = acquirer
    rail.track[acquirer] |= rail.track[acquired]
    rail.reach[acquirer] |= rail.reach[acquired]
    rail.income[acquirer] += rail.income[acquired]
    rail.treasury[acquirer] += rail.treasury[acquired]
    rail.track[acquired] = rail.reach[acquired] = rail.income[acquired] = 0
    rail.treasury[acquired] = rail.pool[acquired] = 0
    rail.operating &= ~bit(acquired)


def _case(rail: Railways) -> i64:
    if rail.unfloated_count():
        return MUST_FLOAT
    return MAY_AUCTION if rail.pool_size() else MUST_SELL
