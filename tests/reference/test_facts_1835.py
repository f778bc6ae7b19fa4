"""Our data files for 1835, and what is derived from them, against the reference's facts."""

import json

import pytest

from gym18xx.envs.engine.board import COLOURS
from gym18xx.envs.titles.t1835.parts import ITEM_NAMES, TITLE, Parts, percent_of
from reference.test_facts_standard import assert_same_face, edges
from shared_files import shared_files

pytestmark = [
    pytest.mark.reference,
    pytest.mark.parametrize("path", shared_files("facts/1835.json")),
]
BOARD, PARTS = TITLE.board, Parts(TITLE)


@pytest.fixture
def facts(path):
    return json.loads(path.read_bytes())


def upgrades(layout, open_edges=63):
    fitting = [new for new in layout.upgrades if not new.exits & ~open_edges]
    names = [BOARD.tiles[new.tile].name for new in fitting]
    return {
        name: [new.rotation for new in fitting if new.tile == BOARD.tile_named[name]]
        for name in names
    }


def test_the_tiles_and_their_upgrades(facts):
    assert sorted(BOARD.tile_named) == sorted(fact["id"] for fact in facts["tiles"])
    for fact in facts["tiles"]:
        number = BOARD.tile_named[fact["id"]]
        # We give the brown tiles of the XX hexes the same label.
        assert_same_face(
            BOARD.tiles[number], fact | {"label": {"X": "XX"}.get(fact["label"], fact["label"])}
        )
        assert BOARD.tiles[number].count == fact["count"]
        assert upgrades(BOARD.layouts[number * 6]) == (fact["upgrades"] or {}), fact["id"]


def test_the_map_and_its_first_tiles(facts):
    assert sorted(BOARD.hex_named) == sorted(fact["id"] for fact in facts["hexes"])
    for fact in facts["hexes"]:
        number = BOARD.hex_named[fact["id"]]
        hex_, printed = BOARD.hexes[number], BOARD.layouts[BOARD.printed[number]]
        assert_same_face(hex_.printed, fact)
        assert (hex_.cost, hex_.group) == (fact["cost"] or 0, fact["group"] or ""), fact["id"]
        if fact["upgrades"]:
            assert edges(BOARD.open_edges[number]) == fact["open_edges"], fact["id"]
        assert upgrades(printed, BOARD.open_edges[number]) == (fact["upgrades"] or {}), fact["id"]


def test_money_the_market_and_the_packet(facts):
    market = TITLE.market
    for players, cash in TITLE.starting_cash.items():
        limits = facts["starting_cash"][str(players)], facts["cert_limit"][str(players)]
        assert (cash, TITLE.cert_limit[players]) == limits
    assert (TITLE.bank, list(TITLE.starting_cash)) == (facts["bank"], facts["players"])
    prices = [price for row in facts["market"]["prices"] for price in row if price]
    assert list(market.price) == prices
    pars = {(market.price[c], market.row[c], market.column[c]) for c in market.par_cells}
    assert pars == {tuple(cell.values()) for cell in facts["market"]["par_cells"]}
    assert [[ITEM_NAMES[item] for item in row] for row in PARTS.rows] == facts["start_packet"]


def test_the_trains_and_phases(facts):
    for train, fact in zip(TITLE.trains, facts["trains"], strict=True):
        stops = fact["stops"] + fact["extra_towns"]
        ours = train.name, train.count, train.price, train.stops
        assert ours == (fact["id"], fact["count"], fact["price"], stops)
    for phase, fact in zip(TITLE.phases, facts["phases"], strict=True):
        rusts = [TITLE.train_names[phase.rusts]] if phase.rusts >= 0 else []
        assert (phase.name, phase.colour, rusts) == (
            fact["id"],
            COLOURS[fact["tiles"][-1]],
            fact["rusts"],
        )
        assert phase.operating_rounds == fact["operating_rounds"]
        for kind, limit in fact["train_limit"].items():
            company = TITLE.company_names.index({"major": "BY", "minor": "1"}.get(kind, kind))
            assert phase.limits[company] == limit


def test_the_privates(facts):
    for fact in facts["privates"]:
        item, brings = PARTS.items[ITEM_NAMES.index(fact["id"])], fact["comes_with"]
        assert (item.price, TITLE.privates[item.private].revenue) == (
            fact["price"],
            fact["revenue"],
        )
        assert (item.major >= 0) == bool(brings)
        if brings:
            ours = TITLE.company_names[item.major], percent_of(item.major, item.size)
            assert ours == (brings["corporation"], brings["percent"])


def test_the_companies_and_the_price_of_their_tokens(facts):
    neighbours = {fact["id"]: set(fact["neighbors"]) - {None} for fact in facts["hexes"]}
    for number, fact in enumerate(facts["minors"] + facts["corporations"]):
        company = TITLE.companies[number]
        city = (
            company.home_stop - BOARD.first_stop[company.home] if company.home_stop >= 0 else None
        )
        assert (company.name, BOARD.hexes[company.home].name, city) == (
            fact["id"],
            fact["home"],
            fact["home_node"],
        )
        assert (len(company.token_costs), company.par) == (fact["tokens"], fact["par"] or 0)
        assert list(company.certificates) == fact["certificates"]
        assert fact["float_percent"] in (None, PARTS.float_percent[number])
        if fact["price"]:
            item = PARTS.items[ITEM_NAMES.index(fact["id"])]
            assert (item.price, item.exchanged) == (fact["price"], fact["converts_to"]["percent"])
        ring, reached, cost = {fact["home"]}, set(), 0
        while ring:
            assert {PARTS.token_cost(number, BOARD.hex_named[name]) for name in ring} == {cost}
            reached |= ring
            ring = set().union(*(neighbours[name] for name in ring)) - reached
            cost += facts["token_cost_per_hex"]
