"""Records that 18xx.games accepts, with the values that its engine gives."""

import json

import pytest

import gym18xx
from playing import position_of
from shared_files import ABSENT, SHARED

CASES = SHARED / "cases"
pytestmark = [pytest.mark.reference, *([] if CASES.is_dir() else [ABSENT])]


def load(name):
    game = gym18xx.load_record(CASES / f"{name}.json")
    assert position_of(gym18xx.load_record(game.to_record())) == position_of(game)
    return game


@pytest.mark.parametrize(
    ("name", "worths"),
    [
        ("1830-discards-in-any-company-order", [807, 627, 684]),
        ("1830-route-connections-as-objects", [975, 920, 740]),
    ],
)
def test_1830s_worths(name, worths):
    assert load(name).scores() == worths


@pytest.mark.parametrize(
    "name", ["1835-extra-pass-after-a-private-lay", "1835-token-on-the-sites-city-number"]
)
def test_bayerns_token_in_nuremberg(name):
    *_, token, run, _ = (a for a in load(name).to_record()["actions"] if a["type"] != "pass")
    assert (token["city"], token["tokener"]) == ("L14-0-1", "BY")
    assert sum(route["revenue"] for route in run["routes"]) == 130


@pytest.mark.parametrize(
    ("name", "cash"),
    [("1835-two-certificates-in-one-sale", 202), ("1835-share-numbered-by-its-private", 171)],
)
def test_a_sale_of_bayern(name, cash):
    now = load(name).snapshot()
    assert (now["players"][1]["cash"], now["companies"]["BY"]["price"]) == (cash, 84)


@pytest.mark.parametrize("name", ["site-deal", "site-refused-deal"])
def test_a_deal_made_on_the_site(name):
    assert load(name).snapshot()["companies"]["NYNH"]["trains"] == ["2"]


def test_an_undo_on_the_site_past_a_refused_offer():
    record = json.loads((CASES / "site-refused-deal.json").read_bytes())
    expected = position_of(gym18xx.load_record(record, upto=57))
    record["actions"][-1] = {"id": 59, "type": "undo", "entity": 1, "entity_type": "player"}
    assert position_of(gym18xx.load_record(record)) == expected


def test_an_undo_past_a_message_with_auto_actions():
    game = load("chat-undo")
    assert (game.to_act, game.moves_played) == (0, 3)
