"""An export that is opened and saved keeps what we do not read."""

import json

import pytest

import gym18xx
from playing import position_of
from sample_records import ANN, AUCTION, BOB, act, record

SV, CS, DH = AUCTION[:3]
KEYS = {"description": "Friday's game", "user": {"id": 9}, "created_at": 1700000000, "mode": "x"}


def say(words):
    return act("message", BOB, message=words)


@pytest.fixture
def export():
    stamped = SV | {"created_at": 17, "user": BOB}
    note = act("log", ANN, message="agreed")
    actions = say("hi"), stamped, CS, say("oops"), act("undo", ANN), CS, note, DH, say("bye")
    source = record(*actions, settings={"seed": 5, "optional_rules": []}, **KEYS)
    source["players"][0]["avatar"] = "owl"
    return source


def told(written):
    return [action.get("message") or action["company"] for action in written["actions"]]


def test_its_keys_and_chat_are_saved(export, tmp_path):
    gym18xx.load_record(export).save(tmp_path / "game.json")
    saved = json.loads((tmp_path / "game.json").read_bytes())
    for key in (*KEYS, "settings", "players", "id"):
        assert saved[key] == export[key]
    assert told(saved) == ["hi", "SV", "oops", "CS", "agreed", "DH", "bye"]
    assert [action["id"] for action in saved["actions"]] == list(range(1, 8))
    assert saved["actions"][1] == export["actions"][1]
    assert gym18xx.load_record(saved).to_record() == saved


def test_later_moves_follow_the_chat(export):
    game = gym18xx.load_record(export)
    game.play(next(move for move in game.legal_moves() if str(move).startswith("buy MH")))
    assert told(game.to_record())[-3:] == ["DH", "bye", "MH"]
    assert position_of(gym18xx.load_record(game.to_record())) == position_of(game)


def test_going_back_keeps_all_the_chat_as_an_undo_does(export):
    written = gym18xx.load_record(export, upto=1).to_record()
    assert told(written) == ["hi", "SV", "oops", "agreed", "bye"]


def test_what_is_kept_is_a_copy(export):
    game = gym18xx.load_record(export)
    expected = json.dumps(game.to_record())
    for source in (json.loads(json.dumps(export)), game.to_record()):
        source["user"].clear()
        source["actions"][0].clear()
    export["settings"].clear()
    export["actions"][0].clear()
    assert json.dumps(game.to_record()) == expected


@pytest.mark.parametrize("source", [record(), record(description=None)])
def test_a_record_always_has_the_description_that_the_site_needs(source):
    assert gym18xx.load_record(source).to_record()["description"] == ""
    assert gym18xx.Game("1830", players=3).to_record()["description"] == ""
