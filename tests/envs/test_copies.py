"""Games and environments that are copied or pickled play on identically, and apart."""

import copy
import pickle
import random

import gymnasium
import numpy as np
import pytest

import gym18xx
from gym18xx.envs.catalog import TITLES
from playing import (
    played,
    position_of,
    random_action,
    random_moves,
    richest_setting,
    step_at_random,
)


def pickled(value):
    return pickle.loads(pickle.dumps(value))


pytestmark = [
    pytest.mark.parametrize("title", TITLES),
    pytest.mark.parametrize("duplicate", [copy.deepcopy, pickled]),
]
both_moments = pytest.mark.parametrize("mid_move", [False, True], ids=["mid-game", "mid-move"])


def is_mid_move(env):
    return "Move so far" in env.render()


def test_a_game_and_its_moves(title, duplicate):
    game = played(**richest_setting(title), moves=200)
    twin, before = duplicate(game), position_of(game)
    moves = list(random_moves(twin, 1))
    assert position_of(game) == before
    for move in moves:
        game.play(duplicate(move))
    assert game.to_record() == twin.to_record()


def test_a_game_loaded_from_a_record(title, duplicate):
    record = played(**richest_setting(title), moves=300).to_record()
    record["players"][0]["name"] = "Ann"
    assert duplicate(gym18xx.load_record(record)).to_record() == record


def aec_future(env):
    dice, seen = random.Random(1), []
    for agent in env.agent_iter():
        observation, reward, ended, _, _ = env.last()
        mask = observation["action_mask"]
        seen.append((agent, hash(observation["observation"].tobytes()), mask.tobytes(), reward))
        env.step(None if ended else random_action(mask, dice))
    env.reset()
    return seen, env.game.to_record()


@both_moments
def test_the_aec_environment(title, duplicate, mid_move):
    env = gym18xx.env(**richest_setting(title), render_mode="ansi", shaping=1.0, max_moves=500)
    dice = random.Random(0)
    env.reset(seed=5)
    step_at_random(env, dice, 250)
    while is_mid_move(env) != mid_move:
        assert not env.game.finished
        step_at_random(env, dice, 1)
    twin = duplicate(env)
    assert aec_future(twin) == aec_future(env)


def single_seat_future(env):
    dice, seen = random.Random(1), []
    for _ in range(400):
        observation, reward, ended, _, info = env.step(
            random_action(env.unwrapped.action_masks(), dice)
        )
        info["action_mask"] = info["action_mask"].tobytes()
        seen.append((hash(observation.tobytes()), reward, ended, info))
        if ended:
            env.reset()
    assert any(ended for _, _, ended, _ in seen)
    return seen


@both_moments
def test_the_single_seat_environment(title, duplicate, mid_move):
    arguments = richest_setting(title) | {"render_mode": "ansi", "shaping": 1.0, "max_moves": 500}
    env, dice = (
        gymnasium.make(f"gym18xx/{title}-v0", opponents="random", **arguments),
        random.Random(0),
    )
    env.reset(seed=5)
    while env.unwrapped.game.moves_played < 150 or is_mid_move(env) != mid_move:
        env.step(random_action(env.unwrapped.action_masks(), dice))
    twin = duplicate(env)
    assert single_seat_future(twin) == single_seat_future(env)


def batch_future(batch, masks, steps):
    dice, seen = random.Random(1), []
    for _ in range(steps):
        step = batch.step([random_action(mask, dice) for mask in masks])
        masks = step.action_mask
        seen.append([hash(array.tobytes()) for array in step])
    return seen, masks, batch.moves_played


def test_a_batch_with_games_in_mid_move(title, duplicate):
    batch = gym18xx.BatchEnv(**richest_setting(title), games=8, shaping=1.0, max_moves=200)
    _, masks, _ = batch_future(batch, batch.reset().action_mask, 100)
    pricing = [name.startswith(("price", "digit")) for name in batch.action_names]
    while not masks[:, pricing].any():
        _, masks, _ = batch_future(batch, masks, 1)
    twin = duplicate(batch)
    np.testing.assert_equal(batch_future(twin, masks, 250), batch_future(batch, masks, 250))


def test_environments_that_were_never_reset(title, duplicate):
    env, batch = (
        gym18xx.env(**richest_setting(title)),
        gym18xx.BatchEnv(**richest_setting(title), games=2, seed=1),
    )
    np.testing.assert_equal(tuple(duplicate(batch).reset()), tuple(batch.reset()))
    twin = duplicate(env)
    env.reset(seed=1)
    twin.reset(seed=1)
    np.testing.assert_equal(twin.last(), env.last())
