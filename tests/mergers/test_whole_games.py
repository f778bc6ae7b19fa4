"""Properties of whole games, and the engine beside a second statement of the rules."""

import copy
import json
import pickle
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gym18xx
from gym18xx import Game, RecordError
from gym18xx.envs.engine.moves import BID, PASS, at_price, make, price_of
from gym18xx.envs.game import match_of
from gym18xx.envs.titles.mergers.actions import CAPITALISE, DEVELOP, EXPAND, MERGE, OFFER_SHARE
from mergers.games import games_to_play, play_out
from mergers.model import Model
from playing import position_of, random_moves

PLAYERS = [3, 4, 5]


def steps(players, seed):
    """Return the snapshots before and after each move of a game."""
    game = Game("mergers", players)
    return pairwise([*(game.snapshot() for _ in random_moves(game, seed)), game.snapshot()])


def share_counts(now):
    return [sum(player["shares"].values()) for player in now["players"]]


def whole_games(test):
    sample = settings(max_examples=games_to_play(20), deadline=None, derandomize=True)
    return sample(given(players=st.sampled_from(PLAYERS), seed=st.integers(0, 2**32))(test))


@whole_games
def test_between_actions_no_track_touches_another_operating_companys_home(players, seed):
    for _, now in steps(players, seed):
        if now["step"] != "acquirer":
            operating = {k: v for k, v in now["companies"].items() if v["status"] == "operating"}
            residents = {town: name for name, one in operating.items() for town in one["homes"]}
            for name, one in operating.items():
                towns = {town for link in one["links"] for town in link.split("-")}
                assert {residents.get(town, name) for town in towns} <= {name}


@whole_games
def test_a_merger_never_changes_how_many_shares_a_player_holds(players, seed):
    for before, after in steps(players, seed):
        if len(after["mergers"]) > len(before["mergers"]):
            changes = [
                b - a for a, b in zip(share_counts(before), share_counts(after), strict=True)
            ]
            # The one share that floats the company is bought, not exchanged.
            bought = int(after["mergers"][-1]["kind"] == "flotation")
            assert sorted(changes) == [0] * (players - 1) + [bought]


@whole_games
def test_money_is_conserved_and_nobody_is_in_debt(players, seed):
    for _, now in steps(players, seed):
        purses = [owner["cash"] for owner in [*now["players"], *now["companies"].values()]]
        assert min(purses) >= 0
        assert sum(purses) + now["bank"] == 0


def test_the_engine_agrees_with_the_model_at_every_move():
    seen = set()
    for seed in range(games_to_play(90)):
        game = Game("mergers", 3 + seed % 3)
        model = Model(game.players)
        course = model.play()
        seat, legal = next(course)
        for move in random_moves(game, seed):
            assert (game.to_act, set(map(str, game.legal_moves())), game.scores()) == (
                seat,
                legal,
                model.cash,
            )
            seat, legal = course.send((str(move), move.price))
        now = game.snapshot()
        assert (seat, game.scores(), now["towns"]) == (None, model.cash, model.value)
        for name in model.holders:
            shown = [now["companies"][name][key] for key in ("cash", "income", "pool")]
            assert shown == [model.treasury[name], model.income(name), model.pool[name]]
        seen |= {game.end_reason} | {m[key] for m in now["mergers"] for key in ("kind", "case")}
    assert seen >= {"connection", "flotation", "must float", "may auction", "must sell"}
    assert seen >= {"last_round", "few_companies"}


@pytest.mark.parametrize("players", PLAYERS)
def test_exactly_the_listed_moves_are_accepted(players):
    unpriced = [make(PASS)] + [make(DEVELOP, town) for town in range(32)]
    for company in range(10):
        unpriced += [make(CAPITALISE, company), make(OFFER_SHARE, company)]
        unpriced += [make(EXPAND, company, link) for link in range(61)]
        unpriced += [make(MERGE, company, other) for other in range(10)]
    bids = [at_price(make(BID, company), price) for company in range(10) for price in range(0, 60)]
    game = Game("mergers", players)
    for _ in random_moves(game, players):
        state = match_of(game).state
        accepted = {move for move in unpriced + bids if state.why_not(move) is None}
        listed = set()
        for move in game.legal_moves():
            lowest, highest = move.price_range or (0, 0)
            listed |= {at_price(move._code, price) for price in range(lowest, highest + 1)}
        assert accepted == {move for move in listed if price_of(move) < 60}


@pytest.mark.parametrize("players", PLAYERS)
def test_every_position_is_saved_copied_and_shown_faithfully(players, tmp_path):
    game, positions = Game("mergers", players), []
    for move in random_moves(game, players):
        twin, before = game.clone(), position_of(game)
        twin.play(move)
        assert position_of(game) == before
        positions.append((position_of(twin), str(twin)))
    game.save(tmp_path / "game.json")
    replayed = gym18xx.replay(tmp_path / "game.json")
    assert [(position_of(step), str(step)) for step in replayed] == positions
    halfway = gym18xx.load_record(tmp_path / "game.json", len(positions) // 2)
    for twin in (pickle.loads(pickle.dumps(halfway)), gym18xx.load_record(halfway.to_record())):
        assert position_of(twin) == positions[len(positions) // 2 - 1][0]


@pytest.mark.parametrize("players", PLAYERS)
def test_saved_random_games_load_to_the_same_position(players):
    for seed in range(games_to_play(10)):
        game = play_out(["random"] * players, seed)
        loaded = gym18xx.load_record(json.loads(json.dumps(game.to_record())))
        assert (loaded.snapshot(), loaded.end_reason) == (game.snapshot(), game.end_reason)
        assert loaded.to_record() == game.to_record()


@pytest.fixture(scope="module")
def record():
    return play_out(["heuristic"] * 4, 0).to_record()


@pytest.mark.parametrize(
    ("kind", "change", "message"),
    [
        ("bid", {"price": 4}, "at least £5"),
        ("bid", {"price": "much"}, "'price' must be a whole number"),
        ("bid", {"corporation": "GWR"}, "the share on offer"),
        ("bid", {"entity": 4}, "is on turn"),
        ("expand", {"link": ["Liverpool", "Dover"]}, "no link joins .* Manchester"),
        ("expand", {"link": ["Liverpool"]}, "must name two towns"),
        ("expand", {"link": "Liverpool-Crewe"}, "must be a list"),
        ("expand", {"link": ["Liverpool", "Paris"]}, "unknown town 'Paris'"),
        ("develop", {"town": None}, "'town' is missing"),
        ("capitalise", {"corporation": "PRR"}, "unknown corporation 'PRR'"),
        ("merge", {"acquired": 3}, "unknown acquired 3"),
        ("merge", {"type": "lay_tile"}, "no such action type"),
    ],
)
def test_a_bad_action_is_refused_with_its_cause(record, kind, change, message):
    broken = copy.deepcopy(record)
    next(action for action in broken["actions"] if action["type"] == kind).update(change)
    with pytest.raises(RecordError, match=message):
        gym18xx.load_record(broken)


def test_a_record_may_name_a_link_from_either_end_and_stop_early(record):
    edited = copy.deepcopy(record)
    for action in edited["actions"]:
        action.get("link", []).reverse()
    edited["actions"][100:] = [{"type": "end_game", "id": 101}]
    game = gym18xx.load_record(edited)
    assert game.to_record()["actions"][:100] == record["actions"][:100]
    assert game.end_reason == "stopped"
    assert "the players stopped it" in str(game)
