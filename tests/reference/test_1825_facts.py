"""Our data files for 1825, and what is derived from them, against the reference's facts."""

import json

import pytest

from gym18xx.envs.catalog import find_rules
from gym18xx.envs.engine.board import COLOURS, FIXED, OFFMAP, STOP_KINDS
from gym18xx.envs.titles.t1825.parts import BAND, OWN_TRAIN, RESERVED_FOR
from shared_files import shared_files

pytestmark = [
    pytest.mark.reference,
    pytest.mark.parametrize("path", shared_files("facts/1825.json")),
    pytest.mark.parametrize("variants", [[], ["wales"]], ids=["unit_1", "wales"]),
]


@pytest.fixture
def facts(path, variants):
    facts = json.loads(path.read_bytes())
    for key, value in facts["options"]["r1"].items() if variants else ():
        is_list = isinstance(value, list)
        facts[key] = (
            list({row["id"]: row for row in facts[key] + value}.values()) if is_list else value
        )
    return facts


@pytest.fixture
def title(variants):
    return find_rules("1825", 3, [*variants, "site_rules"]).title


def face(tile):
    paths = [[f"e{edge}" for edge in sorted(pair)] for pair in tile.track]
    for index, stop in enumerate(tile.stops):
        paths += [[f"e{edge}", f"n{index}"] for edge in range(6) if stop.exits >> edge & 1]
    colour = {n: name for name, n in (COLOURS | {"fixed": FIXED, "offmap": OFFMAP}).items()}
    return {
        "color": colour[tile.colour],
        "label": tile.label or None,
        "nodes": [
            {"kind": STOP_KINDS[stop.kind], "revenue": stop.revenue[1], "slots": stop.slots}
            for stop in tile.stops
        ],
        "paths": sorted(paths),
    }


def upgrades(board, layout, open_edges=63):
    found = {}
    for new in sorted(layout.upgrades, key=lambda new: new.rotation):
        if board.tiles[new.tile].count and not new.exits & ~open_edges:
            found.setdefault(board.tiles[new.tile].name, []).append(new.rotation)
    return found


def assert_has(fact, ours):
    assert ours == {key: fact[key] for key in ours}, fact.get("id")


def test_money_market_trains_and_privates(facts, title):
    ours = {
        "bank": title.bank,
        "starting_cash": {str(n): cash for n, cash in title.starting_cash.items()},
        "cert_limit": {str(n): limit for n, limit in title.cert_limit.items()},
    }
    assert_has(facts, ours)
    assert [list(title.market.price)] == facts["market"]["prices"]
    assert (
        "".join(".y"[zone] for zone in title.market.zone)[1:-1] == facts["market"]["zones"][0][1:-1]
    )
    for fact, train in zip(facts["trains"], title.trains, strict=False):
        assert_has(
            fact,
            {"id": train.name, "count": train.count, "price": train.price, "stops": train.stops},
        )
    for fact, private in zip(facts["privates"], title.privates, strict=True):
        assert_has(fact, {"id": private.name, "price": private.price, "revenue": private.revenue})
    for fact, phase in zip(facts["phases"], title.phases, strict=True):
        assert_has(fact, {"id": phase.name, "operating_rounds": phase.operating_rounds})
        assert (phase.train_limit, phase.colour) == (
            fact["train_limit"]["major"],
            len(fact["tiles"]),
        )


def test_the_companies(facts, title):
    for number, fact in enumerate(facts["corporations"] + facts["minors"]):
        company, first = (
            title.companies[number],
            title.board.first_stop[title.companies[number].home],
        )
        ours = {
            "id": company.name,
            "home": title.board.hexes[company.home].name,
            "home_node": None if company.home_stop < 0 else company.home_stop - first,
            "token_costs": list(company.token_costs),
            "certificates": list(company.certificates),
            "par": company.par or None,
            "release_group": BAND[number],
            "train": None if OWN_TRAIN[number] < 0 else title.train_names[OWN_TRAIN[number]],
        }
        assert_has(fact, ours)


def test_the_tiles_and_their_upgrades(facts, title):
    board = title.board
    in_supply = {name for name, number in board.tile_named.items() if board.tiles[number].count}
    assert in_supply == {fact["id"] for fact in facts["tiles"]}
    for fact in facts["tiles"]:
        number = board.tile_named[fact["id"]]
        tile, found = board.tiles[number], upgrades(board, board.layouts[number * 6])
        assert_has(fact, face(tile) | {"count": tile.count, "upgrades": found})


def test_the_hexes_and_their_first_tiles(facts, title):
    board = title.board
    in_play = [fact["id"] for fact in facts["corporations"] + facts["minors"]]
    for fact in facts["hexes"]:
        number = board.hex_named[fact["id"]]
        found = upgrades(board, board.layouts[board.printed[number]], board.open_edges[number])
        owner = [name for n, name in enumerate(in_play) if n == RESERVED_FOR[number]]
        ours = {"cost": board.cost[number], "upgrades": found, "blocked_by": owner}
        assert_has(fact, face(board.hexes[number].printed) | ours)
    known = {fact["id"] for fact in facts["hexes"]}
    assert all(hex_.printed.colour == OFFMAP for hex_ in board.hexes if hex_.name not in known)
