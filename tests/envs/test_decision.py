"""A game's decision is what an environment would show, and its moves tell their fields."""

import copy
import gc
import json
import pickle
import random
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from itertools import islice

import numpy as np
import pytest

import gym18xx
from gym18xx import IllegalMoveError, InputError
from gym18xx.envs.catalog import TITLES
from playing import played, position_of, random_action, random_moves, richest_setting


@pytest.mark.parametrize("version", [0, 1])
@pytest.mark.parametrize("title", TITLES)
def test_along_a_whole_game_it_has_the_environments_arrays(title, version):
    env, dice = gym18xx.env(**richest_setting(title), version=version), random.Random(version)
    env.reset(seed=version)
    while not env.game.finished:
        before, decision, move = env.game.clone(), env.game.decision(version), None
        while move is None:
            shown = env.observe(env.agent_selection)
            assert decision.seat == env.game.to_act
            assert decision.observation.tobytes() == shown["observation"].tobytes()
            assert decision.action_mask.tobytes() == shown["action_mask"].tobytes()
            action = random_action(shown["action_mask"], dice)
            move = decision.step(action)
            env.step(action)
        before.play(move)
        while before.moves_played < env.game.moves_played:
            forced = before.decision(version)
            [action] = np.flatnonzero(forced.action_mask)
            before.play(forced.step(action))
        assert before.key() == env.game.key()


@pytest.mark.parametrize("title", TITLES)
def test_the_actions_for_a_move_lead_to_it_and_leave_the_game_unchanged(title):
    game = gym18xx.Game(**richest_setting(title), seed=3)
    for move in islice(random_moves(game, 3), 250):
        before, decision = game.key(), game.decision()
        *first, last = map(decision.step, decision.actions_for(move))
        assert (first, last, game.key()) == ([None] * len(first), move, before)


@pytest.mark.parametrize("version", [0, 1])
@pytest.mark.parametrize("title", TITLES)
def test_an_observation_does_not_depend_on_those_that_were_asked_before(title, version):
    game = gym18xx.Game(**richest_setting(title), seed=5)
    pairs = [
        (game.decision(version), game.clone().decision(version).observation)
        for _ in islice(random_moves(game, 5), 0, 600, 7)
    ]
    for decision, expected in [*pairs, *random.Random(0).sample(pairs, len(pairs))]:
        assert np.array_equal(decision.observation, expected)


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda own: pickle.loads(pickle.dumps(own))])
def test_a_half_made_decision_can_be_copied_and_outlasts_its_position(duplicate):
    game = gym18xx.Game("1830", 4)
    bid, decision = game.legal_moves()[-1].at(333), game.decision()
    first, *rest = decision.actions_for(bid)
    decision.step(first)
    game.play(game.legal_moves()[0])
    twin = duplicate(decision)
    assert np.array_equal(twin.observation, decision.observation)
    assert [twin.step(action) for action in rest][-1] == bid
    assert decision.actions_for(bid) == rest


def test_bad_use_of_a_decision_is_named():
    game = gym18xx.Game("1830", 4)
    decision, (passing, *_, bid) = game.decision(), game.legal_moves()
    with pytest.raises(IllegalMoveError, match=r"0 \(price lowest\) is masked out"):
        decision.step(0)
    decision.step(decision.actions_for(bid)[0])
    with pytest.raises(IllegalMoveError, match="half made"):
        decision.actions_for(passing)
    assert decision.step(0) == bid
    with pytest.raises(IllegalMoveError, match="has given its move"):
        decision.step(0)
    with pytest.raises(InputError, match="version 7"):
        game.decision(7)
    with pytest.raises(IllegalMoveError, match="over"):
        played(max_moves=5).decision()


NOT_FIELDS = {"type", "entity", "entity_type", "id", "routes", "slot", "tokener", "variant"}


def games_of(title):
    setting = richest_setting(title)
    yield gym18xx.Game(**setting, seed=1), 700
    for name in TITLES[title].variants:
        if name not in setting["variants"]:
            try:
                yield gym18xx.Game(title, setting["players"], [name], seed=1), 40
            except InputError:  # it needs another variant, or another count of players
                continue


@pytest.mark.parametrize("title", TITLES)
def test_a_moves_fields_are_those_of_its_action_without_copy_numbers(title):
    for game, count in games_of(title):
        game = gym18xx.Game(title, game.players, set(game.variants) - {"deals"}, seed=1)
        moves = list(islice(random_moves(game, 1), count))
        for move, action in zip(moves, game.to_record()["actions"], strict=False):
            expected = {key: value for key, value in action.items() if key not in NOT_FIELDS}
            if "shares" in expected:
                expected["corporation"] = expected.pop("shares")[0].rpartition("_")[0]
            for key in {"tile", "train", "exchange"} & expected.keys():
                expected[key] = expected[key].rpartition("-")[0]
            if "city" in expected:
                expected["stop"] = int(expected.pop("city").rpartition("-")[2])
            assert (move.kind, move.fields | expected) == (action["type"], move.fields)


@pytest.mark.parametrize("title", TITLES)
def test_kind_and_fields_tell_the_legal_moves_apart(title):
    game = gym18xx.Game(**richest_setting(title), seed=2)
    for _ in islice(random_moves(game, 2), 400):
        told = [json.dumps([move.kind, move.fields]) for move in game.legal_moves()]
        assert len(set(told)) == len(told), told


@pytest.mark.parametrize("title", TITLES)
def test_a_snapshot_is_json_and_says_who_is_to_act(title):
    game = gym18xx.Game(**richest_setting(title), seed=2, max_moves=300)
    for _ in random_moves(game, 2):
        now = game.snapshot()
        assert json.loads(json.dumps(now)) == now
        assert (now["to_act"], now["finished"]) == (game.to_act, False)
        assert repr(game).endswith(f"{now['round']}, {now['step']}>")
    now = position_of(game)[0]
    assert (now["to_act"], now["step"], now["end_reason"]) == (None, None, game.end_reason)


def test_a_snapshot_has_the_standing_bids_and_the_drawn_company():
    game = gym18xx.Game("1830", 3)
    game.play(next(m for m in game.legal_moves() if m.fields.get("company") == "CA").at(200))
    for _ in range(3):
        game.play(game.legal_moves()[0])
    now = game.snapshot()
    assert (now["bids"], now["unsold_privates"]["SV"]) == ({"CA": [200, 0, 0]}, 15)
    assert (now["round_kind"], now["depot"]["2"], now["depot"]["D"]) == ("opening", 6, None)
    for seed in range(4):
        game = gym18xx.Game("18chesapeake", 4, seed=seed)
        drawn = game.snapshot()["drawn"]
        start = next(move for move in random_moves(game, 0) if move.kind == "par")
        assert start.fields["corporation"] == drawn


def test_threads_get_their_own_observations_and_leave_no_buffer_behind():
    game = gym18xx.Game("1830", seed=0)
    decisions = [game.decision() for _ in islice(random_moves(game, 0), 200)]
    expected = [decision.observation for decision in decisions]
    with ThreadPoolExecutor(4) as pool:
        assert np.array_equal(list(pool.map(lambda own: own.observation, decisions)), expected)
    tracemalloc.start()
    for decision in decisions[:50]:
        with ThreadPoolExecutor(1) as pool:
            pool.submit(getattr, decision, "observation")
    gc.collect()
    kept = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert kept < 10 * expected[0].nbytes
