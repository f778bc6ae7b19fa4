"""The standard titles' data, and what is derived from it, against the reference's facts."""

import json

import pytest

from gym18xx.envs.catalog import find_title
from gym18xx.envs.engine.board import COLOURS, FIXED, STOP_KINDS
from shared_files import shared_files

pytestmark = [
    pytest.mark.reference,
    pytest.mark.parametrize(
        "path",
        [c for t in ("1830", "1889", "18chesapeake") for c in shared_files(f"facts/{t}.json")],
    ),
]


@pytest.fixture
def facts(path):
    return json.loads(path.read_bytes())


@pytest.fixture
def title(facts):
    return find_title(facts["title"]).folder.load()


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
        ours = {name: stop.revenue[colour] for name, colour in COLOURS.items()}
        revenue = node["revenue"]
        theirs = revenue if isinstance(revenue, dict) else dict.fromkeys(ours, revenue)
        assert theirs.items() <= (ours | {"diesel": stop.diesel}).items(), fact["id"]
    assert sorted(map(sorted, paths)) == sorted(map(sorted, fact["paths"])), fact["id"]


def upgrades(title, layout, open_edges=63):
    found = {}
    for new in layout.upgrades:
        if not new.exits & ~open_edges and not new.by_private:
            found.setdefault(title.board.tiles[new.tile].name, []).append(new.rotation)
    return found


def test_money_and_limits(facts, title):
    assert (title.bank, title.currency) == (facts["bank"], facts["currency"])
    assert list(title.starting_cash) == facts["players"]
    assert {str(n): cash for n, cash in title.starting_cash.items()} == facts["starting_cash"]
    assert {str(n): limit for n, limit in title.cert_limit.items()} == facts["cert_limit"]
    assert title.holding_limit == facts["max_player_percent"]
    assert title.pool_limit == facts["max_pool_percent"]


def test_the_market(facts, title):
    market = facts["market"]
    zones = [".yob"[zone] for zone in title.market.zone]
    ours = list(zip(title.market.row, title.market.column, title.market.price, zones, strict=True))
    assert ours == [
        (row, column, price, market["zones"][row][column])
        for row, prices in enumerate(market["prices"])
        for column, price in enumerate(prices)
        if price is not None
    ]
    pars = {(cell["row"], cell["col"], cell["price"]) for cell in market["par_cells"]}
    assert {ours[cell][:3] for cell in title.market.par_cells} == pars


def test_phases_and_trains(facts, title):
    for phase, fact in zip(title.phases, facts["phases"], strict=True):
        assert (phase.name, phase.operating_rounds) == (fact["id"], fact["operating_rounds"])
        assert phase.train_limit == fact["train_limit"]["major"]
        assert phase.colour == COLOURS[fact["tiles"][-1]] == COLOURS[fact["offboard_column"]]
        assert ([title.train_names[phase.rusts]] if phase.rusts >= 0 else []) == fact["rusts"]
    for train, fact in zip(title.trains, facts["trains"], strict=True):
        assert (train.name, train.price) == (fact["id"], fact["price"])
        assert (train.count, train.stops) == (fact["count"] or 99, fact["stops"] or 99)


def test_privates_and_companies(facts, title):
    assert [title.private_names] == facts["start_packet"]
    for private, fact in zip(title.privates, facts["privates"], strict=True):
        assert (private.price, private.revenue) == (fact["price"], fact["revenue"])
        assert [title.board.hexes[hex_].name for hex_ in private.blocks] == fact["blocks"]
        assert private.brings_percent == (fact["comes_with"] or {}).get("percent", 0)
    for company, fact in zip(title.companies, facts["corporations"], strict=True):
        assert (company.name, title.board.hexes[company.home].name) == (fact["id"], fact["home"])
        city = (
            company.home_stop - title.board.first_stop[company.home]
            if company.home_stop >= 0
            else None
        )
        assert city == fact["home_node"]
        assert list(company.token_costs) == fact["token_costs"]
        assert title.float_percent == fact["float_percent"]


def test_hexes_with_their_neighbours_and_first_tiles(facts, title):
    assert sorted(title.board.hex_named) == sorted(fact["id"] for fact in facts["hexes"])
    for fact in facts["hexes"]:
        number = title.board.hex_named[fact["id"]]
        hex_, open_edges = title.board.hexes[number], title.board.open_edges[number]
        assert_same_face(hex_.printed, fact)
        assert (hex_.row, hex_.column, hex_.cost) == (fact["row"], fact["col"], fact["cost"])
        assert (hex_.group or None, edges(hex_.barriers)) == (fact["group"], fact["impassable"])
        printed = title.board.layouts[title.board.printed[number]]
        if printed.colour == FIXED:
            open_edges &= printed.exits
        assert edges(open_edges) == fact["open_edges"], fact["id"]
        for edge in fact["open_edges"]:
            neighbour, side = divmod(title.board.across[number * 6 + edge], 6)
            assert (title.board.hexes[neighbour].name, side) == (
                fact["neighbors"][edge],
                (edge + 3) % 6,
            )
        assert upgrades(title, printed, open_edges) == fact["upgrades"], fact["id"]


def test_tiles_with_their_upgrades_at_every_rotation(facts, title):
    assert sorted(title.board.tile_named) == sorted(fact["id"] for fact in facts["tiles"])
    for fact in facts["tiles"]:
        number = title.board.tile_named[fact["id"]]
        assert_same_face(title.board.tiles[number], fact)
        assert title.board.tiles[number].count == (fact["count"] or 99), fact["id"]
        for rotation in range(6):
            assert upgrades(title, title.board.layouts[number * 6 + rotation]) == {
                name: sorted((turn + rotation) % 6 for turn in turns)
                for name, turns in fact["upgrades"].items()
            }, fact["id"]
