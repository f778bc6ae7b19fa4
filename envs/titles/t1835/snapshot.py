"""What 1835 adds to a position as plain data. Secret bids and future chance are left out."""

from typing import Any

from mypy_extensions import i64

from gym18xx.envs.engine.moves import NO_MOVE, at_price, subject_of
from gym18xx.envs.engine.position import POOL
from gym18xx.envs.engine.state import NOBODY
from gym18xx.envs.engine.tables import members_of, names_in
from gym18xx.envs.titles.t1835.auctions import Indianapolis
from gym18xx.envs.titles.t1835.certificates import unsold_percent
from gym18xx.envs.titles.t1835.parts import (
    COMPANIES,
    FIRST_MAJOR,
    ITEM_NAMES,
    ITEMS,
    ODD,
    PRESIDENCY,
    TEN,
    percent_of,
)
from gym18xx.envs.titles.t1835.position import Position1835


def percents_held(pos: Position1835, holder: i64, major: i64) -> list[int]:
    """List a holder's certificates of a major, the president's first."""
    percents: list[int] = []
    for size in [PRESIDENCY, ODD, TEN]:
        percents += [percent_of(major, size)] * pos.count(holder, major, size)
    return percents


def sealed_sales(pos: Position1835) -> list[dict[str, Any]]:
    """List what is public of each finished sealed auction, in the order of sale."""
    return [
        {
            "item": ITEM_NAMES[item],
            "buyer": pos.buyer[item],
            "bid": pos.winning_bid[item],
            "price": pos.paid[item],
        }
        for row in pos.parts.rows
        for item in row
        if pos.winning_bid[item]
    ]


def place_sales(pos: Position1835) -> list[dict[str, Any]]:
    """List the same of the places that secret bids won."""
    return [
        {"item": f"place {pos.places[seat] + 1}", "buyer": seat, "bid": bid, "price": bid}
        for seat, bid in enumerate(pos.place_bid)
        if bid
    ]


def add_to_snapshot(pos: Position1835, snapshot: dict[str, Any]) -> None:
    names = pos.title.company_names
    for seat, player in enumerate(snapshot["players"]):
        player["minors"] = [names[m] for m in range(FIRST_MAJOR) if pos.president[m] == seat]
        player["certificates"] = {
            names[major]: percents_held(pos, seat, major)
            for major in range(FIRST_MAJOR, COMPANIES)
            if pos.held(seat, major)
        }
        player["bankrupt"] = pos.is_out(seat)
    for name, entry in snapshot["companies"].items():
        company = names.index(name)
        entry["floated"] = pos.has_floated(company)
        if company >= FIRST_MAJOR:
            entry["unsold"] = unsold_percent(pos, company)
            entry["pool_certificates"] = percents_held(pos, POOL, company)
            entry["debt"] = pos.debt[company]
    snapshot["order"] = pos.turn_order()
    snapshot["packet"] = [ITEM_NAMES[i] for i in range(ITEMS) for _ in range(pos.unsold[i])]
    _add_progress(pos, snapshot)
    if sales := sealed_sales(pos) + place_sales(pos):
        snapshot["sealed_sales"] = sales
    if pos.kitty:
        snapshot["kitty"] = pos.kitty
    if pos.lot != NOBODY:
        for_place = isinstance(pos.round, Indianapolis)
        snapshot["auction"] = {"lot": f"place {pos.lot + 1}" if for_place else ITEM_NAMES[pos.lot]}
        if pos.leader != NOBODY:
            snapshot["auction"].update({"bid": pos.high_bid, "leader": pos.leader})


def describe_wanted(pos: Position1835) -> str:
    price = pos.title.trains[subject_of(pos.wanted)].price
    return pos.rules.describe(at_price(pos.wanted, price))


def _add_progress(pos: Position1835, snapshot: dict[str, Any]) -> None:
    title, turn, seats = pos.title, snapshot["this_turn"], range(pos.players)
    snapshot["powers_used"] = {
        "tile": names_in(pos.tile_powers_used, title.private_names),
        "token": names_in(pos.token_powers_used, title.private_names),
    }
    snapshot["prussia"] = {"reserved": pos.reserved, "docked": [pos.docked[s] for s in seats]}
    for name, charter in snapshot["charters"].items():
        charter["has_operated"] = name in names_in(pos.operated, title.company_names)
    turn["sale_prices"] = {
        name: pos.sale_price[major]
        for major, name in enumerate(title.company_names)
        if pos.sale_price[major]
    }
    if pos.is_operating():
        turn["tiles_laid"] = pos.lays
        turn["raising_money_to"] = None if pos.wanted == NO_MOVE else describe_wanted(pos)
        turn["promised"] = None if pos.agreed == NO_MOVE else pos.rules.describe(pos.agreed)
    if pos.items_left:
        snapshot["opening"] = {
            "passed": members_of(pos.passed),
            "dropped_out": members_of(pos.dropped),
            "owes_pass": members_of(pos.owes_pass),
            "pass_credits": [pos.credits[seat] for seat in seats],
            "places": [None if pos.places[s] == NOBODY else pos.places[s] + 1 for s in seats],
        }
