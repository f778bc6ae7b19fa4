"""A game that is written and loaded again is the same game."""

import json

import pytest

import gym18xx
from playing import EVERY_SETTING, played, position_of, random_moves
from sample_records import ANN, AUCTION, act, record


def reloaded(game):
    return gym18xx.load_record(json.loads(json.dumps(game.to_record())))


@pytest.mark.parametrize(("title", "players", "variants"), EVERY_SETTING[::3])
def test_a_whole_random_game_survives(title, players, variants):
    game = played(title, players, variants, seed=players + 10 * len(variants))
    written = game.to_record()
    again = gym18xx.load_record(json.loads(json.dumps(written)))
    assert (again.title, again.players, again.variants) == (title, players, variants)
    assert position_of(again) == position_of(game)
    assert again.to_record() == written
    assert (written["status"], list(written["result"].values())) == ("finished", game.scores())


def test_replay_yields_each_position_as_a_game_of_its_own():
    game = gym18xx.Game("1830", 4, ["bonds"], max_moves=400)
    positions = [position_of(game) for _ in random_moves(game, 1)][1:] + [position_of(game)]
    assert [position_of(step) for step in list(gym18xx.replay(game.to_record()))] == positions


@pytest.mark.parametrize("cap", range(150, 170))
def test_a_game_cut_off_by_the_move_cap_ends_there_again(cap):
    game = played(variants=["deals"], max_moves=cap)
    assert game.end_reason == "move_cap"
    assert position_of(reloaded(game)) == position_of(game)


def test_end_game_stops_with_the_scores_as_they_stand():
    game = gym18xx.load_record(record(*AUCTION, act("end_game", ANN)))
    assert (game.end_reason, game.scores()) == ("stopped", [800, 800, 934])
    assert position_of(reloaded(game)) == position_of(game)


def test_changing_a_written_or_a_loaded_record_does_not_change_the_game():
    source = played(moves=300).to_record()
    game = gym18xx.load_record(source)
    expected = json.dumps(game.to_record())
    for written in (source, game.to_record()):
        for action in written["actions"]:
            for value in action.values():
                if isinstance(value, list):
                    value.clear()
            action.clear()
    assert json.dumps(game.to_record()) == expected


def test_loading_leaves_its_argument_unchanged():
    source = played(moves=300).to_record()
    before = json.dumps(source)
    gym18xx.load_record(source)
    assert json.dumps(source) == before
