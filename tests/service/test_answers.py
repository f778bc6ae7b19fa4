"""The routes' answers, without the processes and the HTTP around them."""

import json
import random
from itertools import takewhile
from xml.etree import ElementTree

import pytest

import gym18xx
from gym18xx.agents.service.answers import Answers
from gym18xx.agents.service.messages import MOST_ACTIONS, MOST_DEPTH
from gym18xx.agents.service.workers import answer
from gym18xx.envs.catalog import TITLES
from gym18xx.envs.game import match_of
from gym18xx.envs.render.words import route_in_words
from playing import played, usual_players, variant_sets
from sample_records import ANN, AUCTION, BEFORE_THE_RUN, act, bid, record, run
from shared_files import shared_files

ANSWERS = Answers({"house": "heuristic", "random": "random"})


def send(path, body, status=200):
    reply = answer(ANSWERS, path, body)
    assert reply.status == status, reply.body
    return json.loads(reply.body)["detail"] if status != 200 else json.loads(reply.body)


def ask(path, status=200, /, **body):
    return send(path, json.dumps(body).encode(), status)


def test_each_legal_move_has_an_action_that_can_be_appended():
    game = record(*AUCTION)
    legal = ask("/v1/legal-moves", record=game)
    position = gym18xx.load_record(game)
    assert (legal["seat"], legal["finished"], legal["scores"]) == (0, False, position.scores())
    for listed, move in zip(legal["moves"], position.legal_moves(), strict=True):
        twin = position.clone()
        twin.play(move)
        appended = gym18xx.load_record(record(*AUCTION, listed["action"]))
        assert (appended.snapshot(), listed["kind"]) == (twin.snapshot(), move.kind)


def test_best_routes():
    best = ask("/v1/best-routes", record=record(*BEFORE_THE_RUN))
    assert (best["company"], best["revenue"]) == ("B&O", 40)
    assert sorted(best["routes"][0]["hexes"]) == ["I15", "I19"]
    nobody = ask("/v1/best-routes", record=record(*BEFORE_THE_RUN), upto=3)
    assert nobody == {"company": None, "revenue": 0, "routes": []}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_a_body_reads_the_same_however_it_was_saved(encoding):
    body = {"record": record(players=[{"name": "Zoë"}, {"name": "Bob"}]), "agent": " HOUSE"}
    text = json.dumps(body, indent=1, ensure_ascii=False).replace("\n", "\r\n")
    assert send("/v1/suggest", text.encode(encoding)) == ask("/v1/suggest", **body)
    assert ask("/v1/suggest", **body)["player"] == "Zoë"


@pytest.mark.parametrize("agent", ["heuristic", "../agent", "os:getcwd", "random[a=1]", ""])
def test_only_the_offered_agents_can_be_named(agent):
    detail = ask("/v1/suggest", 422, record=record(), agent=agent)
    assert detail.endswith("This service offers: house, random.")


def nested(levels):
    return json.loads("[" * levels + "]" * levels)


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b"", "is not JSON"),
        (b"[]", "must be a JSON object"),
        (b"[" * 100_000, "nested too deeply"),
        (b'{"seed": ' + b"9" * 5_000 + b"}", "a number has too many digits"),
        ({}, "lacks the key 'record'"),
        ({"record": "/etc/hostname"}, "Bad 'record'"),
        ({"record": record(), "agnet": "random"}, "unknown key 'agnet'"),
        ({"record": record(), "\ud800": 1}, "the body"),
        ({"record": record(), "upto": -1}, "Bad 'upto'"),
        ({"record": record(), "upto": False}, "Bad 'upto'"),
        ({"record": record(), "upto": 1}, "has 0 standing actions"),
        ({"record": record(title="1846")}, "Unknown title '1846'"),
        ({"record": record(bid(ANN, "SV", 25))}, "Action 1"),
        ({"record": record(junk=nested(MOST_DEPTH - 1))}, f"the limit is {MOST_DEPTH} levels"),
        ({"record": record(actions=[{}] * (MOST_ACTIONS + 1))}, "the limit is 20,000"),
        (
            {"record": record(act("log", ANN, auto_actions=[{"type": "pass"}] * 20_001))},
            "the limit is 20,000",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_is_refused_with_its_cause(body, cause):
    body = body if isinstance(body, bytes) else json.dumps(body).encode()
    assert cause.lower() in send("/v1/suggest", body, 422).lower()


def test_nesting_at_the_limit_is_read():
    assert ask("/v1/suggest", record=record(junk=nested(MOST_DEPTH - 2)))["actions"]


def test_the_log_tells_the_game():
    opened = ask("/board/open", **record(*BEFORE_THE_RUN, run()))
    told = [
        (line["company"] or line["seat"], line["text"], *line["notes"]) for line in opened["log"]
    ]
    assert told[0] == (0, "buys SV for $20")
    assert ("B&O", "lays tile 9 on I17 at rotation 1 for $80") in [line[:2] for line in told]
    assert told[-2:] == [
        ("B&O", "skips track"),
        ("B&O", "runs routes for $40", "2-train I15-I19 for $40."),
    ]
    assert opened["log"][-1]["worth"] == gym18xx.load_record(opened["record"]).scores()


def test_an_exchange_in_a_companys_turn_is_told_as_its_owners():
    exchange = act("buy_shares", "MH", shares=["NYC_1"], percent=10) | {"entity_type": "company"}
    line = ask("/board/open", **record(*BEFORE_THE_RUN, exchange))["log"][-1]
    assert (line["seat"], line["company"]) == (0, None)
    assert line["text"].startswith("exchanges MH")


@pytest.mark.reference
@pytest.mark.parametrize("path", shared_files("records/18xx-games/real-1830-4p-bankrupt.json"))
def test_it_is_the_president_who_goes_bankrupt(path):
    line = send("/board/open", path.read_bytes())["log"][-1]
    assert (line["company"], line["text"]) == (None, "goes bankrupt")


@pytest.mark.parametrize("first", [["D10", "E11"], ["E11", "D10"]])
def test_a_route_through_both_cities_of_a_hex_is_named_in_order(first):
    pos = match_of(gym18xx.Game("1830", 3)).state
    words = route_in_words(pos, "4", [first, ["D10", "D8", "E11"], ["E11", "E19"]], None)
    assert words == "4-train E11-D10-E11-E19"


def test_the_routes_just_run_are_drawn():
    game = record(*BEFORE_THE_RUN, run())
    after = ask("/board/view", record=game)
    before = ask("/board/view", record=game, upto=len(BEFORE_THE_RUN))
    (route,) = after["routes"]
    assert after["board"].count(route["colour"]) == 3  # a piece in each hex
    assert route["colour"] not in before["board"]


def test_the_log_keeps_sealed_bids_secret():
    def shown(price):
        game = gym18xx.Game("1835", 3, ["westerman"])
        game.play(game.legal_moves()[price > 0].at(price) if price else game.legal_moves()[0])
        return ask("/board/open", **game.to_record())["log"], ask(
            "/board/view", record=game.to_record()
        )

    assert shown(0) == shown(200) == shown(300)


def test_a_game_that_is_started_without_a_seed_gets_a_fresh_one():
    one, other = (ask("/board/start", title="1830", names=["a", "b"])["record"] for _ in range(2))
    assert one["gym18xx"]["seed"] != other["gym18xx"]["seed"]


def test_bots_play_until_a_person_is_asked_and_an_undo_takes_them_back():
    start = ask("/board/start", title="1830", names=["a", "b", "c"], seed=0)["record"]
    table = {"seats": [None, "house", "house"], "hurry": True}
    turn = ask("/board/turn", record=start, choice=2, price=50, **table)
    assert turn["log"][0]["text"] == "bids $50 on CS"
    while not turn["awaits_person"]:
        turn = ask("/board/turn", record=turn["record"], **table)
    assert (turn["view"]["seat"], len(turn["record"]["actions"])) == (0, 3)
    assert ask("/board/turn", record=turn["record"], upto=0, **table)["record"] == start
    assert "here $45 to" in ask("/board/turn", 422, record=start, choice=2, price=44, **table)


def settings():
    for title in TITLES:
        yield pytest.param(title, [], 400, id=title)
        sets = takewhile(lambda chosen: len(chosen) < 2, variant_sets(title, usual_players(title)))
        for variants in filter(None, sets):
            yield pytest.param(title, variants, 50, id=f"{title}-{variants[0]}")


@pytest.mark.parametrize(("title", "variants", "moves"), list(settings()))
def test_every_move_can_be_told_apart_on_the_board(title, variants, moves):
    game = played(title, usual_players(title), variants, moves=moves).to_record()
    log = ask("/board/open", **game)["log"]
    assert log[-1]["after"] == len(game["actions"])
    for upto in [0, *random.Random(0).sample(range(len(game["actions"])), moves // 100 or 1)]:
        view = ask("/board/view", record=game, upto=upto)
        assert ElementTree.fromstring(view["board"]).tag.endswith("svg")
        controls = {
            json.dumps(
                [choice[key] for key in ("group", "label", "place")]
                + [choice["lay"] and choice["words"]]
            )
            for choice in view["choices"]
        }
        assert len(controls) == len(gym18xx.load_record(game, upto).legal_moves())
