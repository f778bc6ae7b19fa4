"""Deals in records: consent is implied, and open or refused offers stand outside `actions`."""

import pytest

import gym18xx
from playing import position_of, random_moves
from sample_records import ANN, FIRST_TURN, act, record

DEAL = act("buy_company", ANN, company="CA", price=99)


def play(game, words, price=None):
    move = next(move for move in game.legal_moves() if str(move).startswith(words))
    game.play(move if price is None else move.at(price))
    return game


@pytest.fixture
def pending():
    return play(gym18xx.load_record(record(*FIRST_TURN)), "buy CA", 99)


def test_a_site_record_selects_deals_and_implies_consent():
    game = gym18xx.load_record(record(*FIRST_TURN, DEAL))
    assert (game.variants, game.to_act) == (("deals",), 0)
    assert "CA" in game.snapshot()["players"][0]["privates"]
    assert game.to_record()["settings"]["optional_rules"] == []


def test_our_own_record_without_deals_refuses_one():
    with pytest.raises(gym18xx.RecordError, match="variant 'deals'"):
        gym18xx.load_record(record(*FIRST_TURN, DEAL, gym18xx={"format": 1, "deals": False}))


def test_a_pending_offer_is_no_action_and_still_awaits_its_answer(pending):
    written = pending.to_record()
    assert len(written["actions"]) == len(FIRST_TURN)
    again = gym18xx.load_record(written)
    assert (again.to_act, position_of(again)) == (1, position_of(pending))
    assert play(again, "accept").to_record()["actions"][-1] == DEAL | {"id": len(FIRST_TURN) + 1}


def test_a_refusal_is_no_action_and_still_bars_the_item(pending):
    written = play(pending, "refuse").to_record()
    assert len(written["actions"]) == len(FIRST_TURN)
    assert position_of(gym18xx.load_record(written)) == position_of(pending)
    written["actions"].append(DEAL)
    with pytest.raises(gym18xx.RecordError, match="refused"):
        gym18xx.load_record(written)


@pytest.mark.parametrize(("appended", "owner"), [(DEAL, 0), (act("pass", ANN), 1)])
def test_an_action_appended_after_a_pending_offer_settles_it(pending, appended, owner):
    written = pending.to_record()
    written["actions"].append(appended)
    assert "CA" in gym18xx.load_record(written).snapshot()["players"][owner]["privates"]


def test_a_random_game_is_saved_faithfully_around_each_answer():
    game, answers = gym18xx.Game("1830", 3, ["deals", "bonds"], max_moves=250), set()
    answered = False
    for move in random_moves(game, 3):
        if answered or move.kind in ("accept", "refuse"):
            assert position_of(gym18xx.load_record(game.to_record())) == position_of(game)
            answers.add(move.kind)
        answered = move.kind in ("accept", "refuse")
    assert {"accept", "refuse"} <= answers
