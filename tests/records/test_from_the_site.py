"""Forms that 18xx.games accepts, and our own records once it has continued them."""

import pytest

import gym18xx
from gym18xx.envs.game import match_of
from playing import position_of, random_moves
from sample_records import ANN, BEFORE_THE_RUN, FIRST_TURN, act, record, run

DEAL = act("buy_company", ANN, company="CA", price=99)
UNDO = act("undo", ANN)
IMPORTED = {"id": "hs_abc_0", "mode": "hotseat", "user": {"id": 0, "name": "You"}}


def ours(status=None, **more):
    offers = [{"after": len(FIRST_TURN), "status": status, "action": DEAL}] if status else []
    return {"format": 1, "deals": bool(status), "offers": offers, **more}


@pytest.mark.parametrize("result", [{}, {"1627": 9100, "82": 8200, "117": 7300}])
@pytest.mark.parametrize("actions", [[], None])
def test_an_archived_export_is_refused_as_it_has_lost_its_actions(actions, result):
    with pytest.raises(gym18xx.RecordError, match=r"deletes a game's actions when it archives"):
        gym18xx.load_record(record(status="archived", result=result) | {"actions": actions})


@pytest.mark.parametrize("status", [None, "refused", "pending"])
def test_a_deal_made_on_the_site_stands_whatever_our_key_says(status):
    game = gym18xx.load_record(record(*FIRST_TURN, DEAL, gym18xx=ours(status), **IMPORTED))
    assert "CA" in game.snapshot()["players"][0]["privates"]
    assert position_of(gym18xx.load_record(game.to_record())) == position_of(game)


def test_the_site_plays_on_past_our_move_cap():
    source = record(*FIRST_TURN, gym18xx=ours(max_moves=5), **IMPORTED)
    assert gym18xx.load_record(source).moves_played == len(FIRST_TURN)


@pytest.mark.parametrize("keys", [{}, IMPORTED], ids=["by a client", "on the site"])
@pytest.mark.parametrize("status", ["refused", "pending"])
def test_an_undo_past_an_offer_cancels_it(status, keys):
    game = gym18xx.load_record(record(*FIRST_TURN, UNDO, gym18xx=ours(status), **keys))
    assert position_of(game) == position_of(gym18xx.load_record(record(*FIRST_TURN[:-1])))
    again = record(*FIRST_TURN, UNDO, FIRST_TURN[-1], DEAL, gym18xx=ours(status), **keys)
    assert "CA" in gym18xx.load_record(again).snapshot()["players"][0]["privates"]


def test_an_offer_made_here_in_a_hot_seat_export_is_saved_until_the_site_imports_it_again():
    game = gym18xx.load_record(record(*FIRST_TURN, **IMPORTED))
    game.play(next(move for move in game.legal_moves() if str(move).startswith("buy CA")))
    assert gym18xx.load_record(game.to_record()).to_act == 1
    assert gym18xx.load_record(game.to_record() | {"id": "hs_new_0"}).to_act == 0


def test_a_connection_may_be_an_object():
    plain, wrapped = run(), run()
    route = wrapped["routes"][0]
    route["connections"] = [{"from": "I15-0", "hexes": route["connections"][0], "to": "I19-0"}]
    one, other = (gym18xx.load_record(record(*BEFORE_THE_RUN, last)) for last in (plain, wrapped))
    assert one.to_record() == other.to_record()


def before_two_companies_discard(title):
    """Return a record, cut where two companies are over the limit, and their two discards."""
    for seed in range(200):
        game = gym18xx.Game(title, 4, ["deals"], seed=seed, max_moves=1500)
        first = None
        for move in random_moves(game, seed):
            pos = match_of(game).state
            asked = pos.step.company(pos) if move.kind == "discard_train" else None
            if None not in (first, asked) and asked != first:
                game.play(move)
                written = game.to_record()
                return game, written | {"actions": written["actions"][:-2]}, written["actions"][-2:]
            first = asked
    raise AssertionError("no two companies discarded")


@pytest.mark.parametrize("title", ["1830", "1835"])
def test_companies_discard_in_any_order(title):
    game, cut, discards = before_two_companies_discard(title)
    swapped = gym18xx.load_record(cut | {"actions": cut["actions"] + discards[::-1]})
    assert swapped.snapshot() == game.snapshot()
    assert swapped.to_record()["actions"][-2]["entity"] == discards[1]["entity"]


def test_a_company_within_its_limit_does_not_discard():
    game, cut, discards = before_two_companies_discard("1830")
    name, company = next(
        (name, company)
        for name, company in game.snapshot()["companies"].items()
        if company["trains"] and name not in [action["entity"] for action in discards]
    )
    bought = (a for a in cut["actions"][::-1] if a["type"] == "buy_train" and a["entity"] == name)
    train = next(a["train"] for a in bought if a["variant"] in company["trains"])
    stray = discards[0] | {"entity": name, "train": train}
    with pytest.raises(gym18xx.RecordError, match="only a company over its train limit"):
        gym18xx.load_record(cut | {"actions": [*cut["actions"], stray]})
