"""Our data files for 1830, and what is derived from them, against the reference's facts."""

import json

import pytest

from gym18xx.envs.engine.board import COLOURS, FIXED, STOP_KINDS
from gym18xx.envs.titles.t1830.rules import TITLE
from shared_files import shared_files

pytestmark = [
    pytest.mark.reference,
    pytest.mark.parametrize("path", shared_files("facts/1830.json")),
]
BOARD, MARKET = TITLE.board, TITLE.market


@pytest.fixture
def facts(path):
    return json.loads(path.read_bytes())


def edges(bits):
    return [edge for edge in range(6) if bits >> edge & 1]


def assert_same_face(tile, fact):
    assert tile.colour == COLOURS.get(fact["color"], FIXED), fact["id"]
    assert tile.label == (fact["label"] or ""), fact["id"]
    paths = [{f"e{one}", f"e{other}"} for one, other in tile.track]
    for index, (stop, node) in enumerate(zip(tile.stops, fact["nodes"], strict=True)):
        paths += [{f"e{edge}", f"n{index}"} for edge in edges(stop.exits)]
        assert STOP_KINDS[stop.kind] == node["kind"], fact["id"]
        assert node["kind"] != "city" or stop.slots == node["slots"], fact["id"]
        for colour in ("yellow", "green", "brown"):
            revenue = node["revenue"][colour] if node["kind"] == "offboard" else node["revenue"]
            assert stop.revenue[COLOURS[colour]] == revenue, fact["id"]
    assert sorted(map(sorted, paths)) == sorted(map(sorted, fact["paths"])), fact["id"]


def upgrades(layout, open_edges=63):
    found = {}
    for new in layout.upgrades:
        if not new.exits & ~open_edges:
            found.setdefault(BOARD.tiles[new.tile].name, []).append(new.rotation)
    return found


def test_money_and_limits(facts):
    assert (TITLE.bank, TITLE.currency) == (facts["bank"], facts["currency"])
    assert list(TITLE.starting_cash) == facts["players"]
    assert {str(n): cash for n, cash in TITLE.starting_cash.items()} == facts["starting_cash"]
    assert {str(n): limit for n, limit in TITLE.cert_limit.items()} == facts["cert_limit"]
    assert TITLE.holding_limit == facts["max_player_percent"]
    assert TITLE.pool_limit == facts["max_pool_percent"]


def test_the_market(facts):
    market = facts["market"]
    zones = [".yob"[zone] for zone in MARKET.zone]
    ours = list(zip(MARKET.row, MARKET.column, MARKET.price, zones, strict=True))
    assert ours == [
        (row, column, price, market["zones"][row][column])
        for row, prices in enumerate(market["prices"])
        for column, price in enumerate(prices)
        if price is not None
    ]
    pars = {(cell["row"], cell["col"], cell["price"]) for cell in market["par_cells"]}
    assert {ours[cell][:3] for cell in MARKET.par_cells} == pars


def test_phases_and_trains(facts):
    for phase, fact in zip(TITLE.phases, facts["phases"], strict=True):
        assert (phase.name, phase.operating_rounds) == (fact["id"], fact["operating_rounds"])
        assert phase.train_limit == fact["train_limit"]["major"]
        assert phase.colour == COLOURS[fact["tiles"][-1]] == COLOURS[fact["offboard_column"]]
        assert ([TITLE.train_names[phase.rusts]] if phase.rusts >= 0 else []) == fact["rusts"]
    for train, fact in zip(TITLE.trains, facts["trains"], strict=True):
        assert (train.name, train.price) == (fact["id"], fact["price"])
        assert (train.count, train.stops) == (fact["count"] or 99, fact["stops"] or 99)


def test_privates_and_companies(facts):
    assert [TITLE.private_names] == facts["start_packet"]
    for private, fact in zip(TITLE.privates, facts["privates"], strict=True):
        assert (private.price, private.revenue) == (fact["price"], fact["revenue"])
        assert [BOARD.hexes[hex_].name for hex_ in private.blocks] == fact["blocks"]
        assert (private.brings >= 0) == bool(fact["comes_with"])
    for company, fact in zip(TITLE.companies, facts["corporations"], strict=True):
        assert (company.name, BOARD.hexes[company.home].name) == (fact["id"], fact["home"])
        city = (
            company.home_stop - BOARD.first_stop[company.home] if company.home_stop >= 0 else None
        )
        assert city == fact["home_node"]
        assert list(company.token_costs) == fact["token_costs"]
        assert TITLE.float_percent == fact["float_percent"]


def test_hexes_with_their_neighbours_and_first_tiles(facts):
    assert sorted(BOARD.hex_named) == sorted(fact["id"] for fact in facts["hexes"])
    for fact in facts["hexes"]:
        number = BOARD.hex_named[fact["id"]]
        hex_, open_edges = BOARD.hexes[number], BOARD.open_edges[number]
        assert_same_face(hex_.printed, fact)
        assert (hex_.row, hex_.column, hex_.cost) == (fact["row"], fact["col"], fact["cost"])
        assert (hex_.group or None, edges(hex_.barriers)) == (fact["group"], fact["impassable"])
        printed = BOARD.layouts[BOARD.printed[number]]
        if printed.colour == FIXED:
            open_edges &= printed.exits
        assert edges(open_edges) == fact["open_edges"], fact["id"]
        for edge in fact["open_edges"]:
            neighbour, side = divmod(BOARD.across[number * 6 + edge], 6)
            assert (BOARD.hexes[neighbour].name, side) == (fact["neighbors"][edge], (edge + 3) % 6)
        assert upgrades(printed, open_edges) == fact["upgrades"], fact["id"]


def test_tiles_with_their_upgrades_at_every_rotation(facts):
    assert sorted(BOARD.tile_named) == sorted(fact["id"] for fact in facts["tiles"])
    for fact in facts["tiles"]:
        number = BOARD.tile_named[fact["id"]]
        assert_same_face(BOARD.tiles[number], fact)
        assert BOARD.tiles[number].count == fact["count"], fact["id"]
        for rotation in range(6):
            assert upgrades(BOARD.layouts[number * 6 + rotation]) == {
                name: sorted((turn + rotation) % 6 for turn in turns)
                for name, turns in fact["upgrades"].items()
            }, fact["id"]
