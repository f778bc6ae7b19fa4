import copy
import json

import pytest

import gym18xx
from gym18xx.agents.loading import agent_maker
from gym18xx.agents.service.suggestion import suggest
from gym18xx.envs.catalog import TITLES
from gym18xx.envs.records.recorder import Playback
from playing import played, usual_players
from sample_records import ANN, AUCTION, BEFORE_THE_RUN, BOB, CY, act, bid, record
from shared_files import shared_files

HEURISTIC = agent_maker("heuristic")
STOCK_ROUND_2 = [*BEFORE_THE_RUN[:-4]]


def extended(game, maker=HEURISTIC, seed=0):
    found = suggest(Playback(game), maker, seed)
    return game | {"actions": game["actions"] + json.loads(json.dumps(found.actions))}


def playing(choose, **more):
    """Return the maker of an agent with these methods."""
    return lambda seed: type("Agent", (), {"choose": choose, **more})()


@pytest.mark.parametrize("title", TITLES)
def test_each_suggestion_can_be_appended(title):
    game = played(title, usual_players(title), moves=90).to_record()
    for _ in range(12):
        before = copy.deepcopy(game)
        longer = extended(game)
        assert game == before
        assert len(longer["actions"]) > len(game["actions"])
        game = longer
    assert [action["id"] for action in game["actions"]] == list(range(1, len(game["actions"]) + 1))
    assert gym18xx.load_record(game).moves_played >= 102


def test_a_run_has_its_routes():
    found = suggest(Playback(record(*BEFORE_THE_RUN)), HEURISTIC)
    (action,) = found.actions
    (route,) = action["routes"]
    assert (action["type"], action["entity"], route["revenue"]) == ("run_routes", "B&O", 40)
    assert sorted(route["connections"][0]) == ["I15", "I17", "I19"]
    assert (found.player, found.seat, found.company) == ("Cy", 2, "B&O")
    assert found.move.startswith("run for $40 (2-train I1")


def test_ids_follow_those_of_undone_actions_and_chat():
    game = record(bid(ANN, "SV", 20), act("undo", ANN), act("message", BOB, message="hi"))
    (action,) = suggest(Playback(game), HEURISTIC).actions
    assert (action["id"], action["entity"]) == (4, ANN)


def test_a_pass_follows_where_the_site_waits_for_one():
    game, found = gym18xx.Game("1830", 4), None
    bot = gym18xx.load_agent("heuristic-v1")
    while found is None:
        before, move = game.clone(), bot.choose(game)
        game.play(move)
        last, *others = game.legal_moves()
        if (move.kind, last.kind, others) == ("buy_train", "pass", []):
            found = suggest(Playback(before.to_record()), playing(lambda *_, move=move: move))
    purchase, *passes = found.actions
    assert {(action["type"], action["entity"]) for action in passes} == {
        ("pass", purchase["entity"])
    }


def is_deal(game, move):
    twin = game.clone()
    twin.play(move)
    return "refuse" in [other.kind for other in twin.legal_moves()]


def test_an_agent_that_insists_on_a_deal_is_overruled():
    game = record(*STOCK_ROUND_2)
    position = gym18xx.load_record(game)
    assert any(is_deal(position, move) for move in position.legal_moves())
    beggar = playing(lambda _, game: next(m for m in game.legal_moves() if is_deal(game, m)))
    assert extended(game, beggar)["actions"][-1]["type"] != "buy_company"


def test_a_pending_offer_is_refused_and_the_buyer_moves_on():
    position = gym18xx.load_record(record(*STOCK_ROUND_2))
    position.play(next(move for move in position.legal_moves() if is_deal(position, move)))
    found = suggest(Playback(position.to_record()), HEURISTIC)
    assert found.player == "Ann"
    assert "has refused the offer" in found.move
    longer = gym18xx.load_record(extended(position.to_record()))
    assert longer.snapshot()["players"][0]["privates"] == ["MH", "SV"]


def test_alternatives_are_put_in_words():
    def chances(_, game, most):
        return list(zip(game.legal_moves(), (0.75, 0.25), strict=False))

    maker = playing(lambda _, game: game.legal_moves()[0], alternatives=chances)
    found = suggest(Playback(record()), maker)
    assert [(other.move, other.chance) for other in found.alternatives] == [
        ("pass", 0.75),
        ("buy SV for $20", 0.25),
    ]


def test_an_agent_never_sees_a_sealed_bid():
    seen = []

    def peek(_, game):
        seen.append(game.to_record()["actions"])
        return game.legal_moves()[0]

    for price in (200, 300):
        game = gym18xx.Game("1835", 3, ["westerman"])
        game.play(game.legal_moves()[-1].at(price))
        suggest(Playback(game.to_record()), playing(peek))
    assert seen[0] == seen[1]


def test_the_seed_decides_a_random_agents_move():
    def move(seed):
        return suggest(Playback(record(*AUCTION)), agent_maker("random"), seed).move

    assert move(1) == move(1)
    assert len({move(seed) for seed in range(12)}) > 2


def test_without_a_seed_the_move_is_the_best_and_with_one_a_draw():
    def found(seed):
        return suggest(Playback(record(*AUCTION)), agent_maker("trained-v1[temperature=100]"), seed)

    assert found(None).move == found(None).alternatives[0].move != found(0).move
    assert len({found(seed).move for seed in range(6)}) > 1


def test_a_finished_game_has_no_next_move():
    with pytest.raises(gym18xx.InputError, match="The game is over"):
        suggest(Playback(record(act("end_game", CY))), HEURISTIC)


@pytest.mark.reference
@pytest.mark.parametrize("path", shared_files("records/18xx-games/*.json"))
def test_a_real_export_cut_anywhere_can_be_extended(path):
    export = json.loads(path.read_text())
    for count in range(0, len(export["actions"]) - 5, 131):
        cut = export | {"actions": export["actions"][:count]}
        longer = extended(cut)
        assert longer["actions"][count]["id"] == count + 1
        assert gym18xx.load_record(longer).moves_played > gym18xx.load_record(cut).moves_played
