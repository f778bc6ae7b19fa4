"""The table, an auction and a merger as plain data."""

from typing import Any

from mypy_extensions import i64

from gym18xx.envs.engine.state import NOBODY
from gym18xx.envs.engine.tables import has_bit, names_in
from gym18xx.envs.titles.mergers.auction import OCCASIONS, Auction
from gym18xx.envs.titles.mergers.components import Components
from gym18xx.envs.titles.mergers.merging import CASE_NAMES, Merger
from gym18xx.envs.titles.mergers.railways import Railways


def describe_table(rail: Railways) -> dict[str, Any]:
    companies = rail.title.company_names
    return {
        "dividends_paid": rail.dividends_paid,
        "bank": rail.bank,
        "players": [_player(rail, seat) for seat in range(rail.players)],
        "companies": {name: _company(rail, company) for company, name in enumerate(companies)},
        "towns": {name: rail.value[town] for town, name in enumerate(rail.title.town_names)},
    }


def describe_auction(title: Components, auction: Auction) -> dict[str, Any]:
    return {
        "company": title.company_names[auction.company],
        "occasion": OCCASIONS[auction.occasion],
        "seller": None if auction.seller == NOBODY else auction.seller,
        "leader": None if auction.leader == NOBODY else auction.leader,
        "bid": auction.bid,
        "bidders": [seat for seat in range(auction.players) if has_bit(auction.bidders, seat)],
    }


def describe_merger(title: Components, merger: Merger) -> dict[str, Any]:
    return {
        "kind": merger.kind,
        "acquirer": title.company_names[merger.acquirer],
        "acquired": names_in(merger.acquired, title.company_names),
        "dividend": merger.dividend,
        "case": CASE_NAMES[merger.case],
    }


def _player(rail: Railways, seat: i64) -> dict[str, Any]:
    names = enumerate(rail.title.company_names)
    return {
        "cash": rail.cash[seat],
        "months": rail.months[seat],
        "shares": {name: rail.held(seat, c) for c, name in names if rail.held(seat, c)},
    }


def _company(rail: Railways, company: i64) -> dict[str, Any]:
    title = rail.title
    idle = "acquired" if rail.has_floated(company) else "unfloated"
    homes = [title.home[c] for c in range(title.company_count) if rail.heir[c] == company]
    return {
        "status": "operating" if rail.is_operating(company) else idle,
        "cash": rail.treasury[company],
        "income": rail.income[company],
        "dividend": rail.dividend(company),
        "pool": rail.pool[company],
        "homes": [title.town_names[town] for town in homes],
        "links": names_in(rail.track[company], title.link_names),
    }
