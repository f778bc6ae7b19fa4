"""Arrays are the caller's own: no edit changes a later step, and no step changes a kept array."""

import copy
import gc
import random
import tracemalloc

import gymnasium
import numpy as np
import pytest
import torch

import gym18xx
from gym18xx.envs import array_pool
from gym18xx.envs.catalog import TITLES
from gym18xx.envs.observations import scale
from playing import random_action, richest_setting

every_title = pytest.mark.parametrize("title", TITLES)
small_and_pooled = pytest.mark.parametrize("games", [1, 32])


def batches(title, games, *reuses):
    setting = richest_setting(title) | {"games": games, "seed": 0, "max_moves": 25}
    return [gym18xx.BatchEnv(**setting, reuse=reuse) for reuse in reuses]


def actions_in(step, dice):
    return [random_action(mask, dice) for mask in step.action_mask]


@every_title
@small_and_pooled
def test_no_edit_of_a_batchs_arrays_changes_a_later_step(title, games):
    (one, other), dice = batches(title, games, False, True), random.Random(0)
    edited, clean = one.reset(), other.reset()
    for number in range(60):
        np.testing.assert_equal(tuple(edited), tuple(clean))
        for array in edited:
            if number % 2:
                torch.from_numpy(array).fill_(1)
            else:
                array.reshape(-1)[dice.randrange(array.size)] = 7
        actions = actions_in(clean, dice)
        edited, clean = one.step(actions), other.step(actions)


@pytest.mark.parametrize(
    "hold",
    [
        lambda array: array,
        lambda array: array[-1, 5:][::2],
        lambda array: array.view(np.int32).T,
        lambda array: torch.from_numpy(array)[0],
        lambda array: np.from_dlpack(array),
        memoryview,
    ],
    ids=["array", "slice", "view", "tensor", "dlpack", "memoryview"],
)
@small_and_pooled
def test_no_step_or_reset_changes_an_observation_that_is_held_in_any_way(games, hold):
    (batch,), dice, kept = batches("1830", games, False), random.Random(0), []
    step = batch.reset()
    for number in range(60):
        if number % 3 == 0:
            held = hold(step.observation)
            kept.append((held, np.asarray(held).copy()))
        step = batch.step(actions_in(step, dice)) if number % 20 else batch.reset()
    del batch, step
    gc.collect()
    assert all(np.array_equal(np.asarray(held), was) for held, was in kept)


@every_title
def test_a_rollout_keeps_every_array(title):
    (batch,), dice = batches(title, 32, False), random.Random(0)
    steps, copies = [batch.reset()], []
    for _ in range(40):
        copies.append(copy.deepcopy(steps[-1]))
        steps.append(batch.step(actions_in(steps[-1], dice)))
    np.testing.assert_equal(steps[:-1], copies)


def test_reuse_is_asked_for_and_survives_a_copy():
    batch = copy.deepcopy(*batches("1830", 2, True))
    steps = [batch.reset()]
    for _ in range(2):
        steps.append(batch.step(steps[-1].action_mask.argmax(1)))
    assert steps[0].observation is steps[2].observation
    with pytest.raises(gym18xx.InputError, match="reuse must be True or False"):
        gym18xx.BatchEnv(reuse="no")


def test_the_pool_uses_dropped_memory_again_and_frees_what_stays_idle(monkeypatch):
    monkeypatch.setattr(array_pool, "MOST_IDLE", 10)
    pool = array_pool.ArrayPool((array_pool.LEAST_VALUES,))
    tracemalloc.start()
    try:
        rollout = [pool.empty() for _ in range(8)]
        addresses, size = {array.ctypes.data for array in rollout}, rollout[0].nbytes
        rollout.clear()
        assert {array.ctypes.data for array in [pool.empty() for _ in range(8)]} == addresses
        for _ in range(20):
            pool.empty()
        assert tracemalloc.get_traced_memory()[0] < 2 * size
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("shape", [(1, 1), (3, 31), (2, 64), (5, 1123)])
def test_scaling_equals_numpys_to_the_bit(shape):
    dice = np.random.default_rng(0)
    raw = dice.integers(-32_000, 32_001, shape, np.int16)
    scales, out = dice.random(shape[1], np.float32), np.empty(shape, np.float32)
    scale(raw, scales, out)
    assert out.tobytes() == (raw * scales).tobytes()
    with pytest.raises(ValueError, match=r"whole rows|broadcast"):
        scale(np.vstack([raw, raw]), scales, out)


def aec_arrays(env, action):
    env.reset(seed=0) if action is None else env.step(action)
    seen = env.last()[0]
    return [seen["action_mask"], seen["observation"], env.state()]


def gymnasium_arrays(env, action):
    observation, *_, info = env.reset(seed=0) if action is None else env.step(action)
    return [info["action_mask"], env.action_masks(), observation]


@every_title
@pytest.mark.parametrize("arrays_of", [aec_arrays, gymnasium_arrays])
def test_the_other_environments_arrays_are_the_callers_too(title, arrays_of):
    def make():
        if arrays_of is aec_arrays:
            return gym18xx.env(**richest_setting(title))
        return gymnasium.make(f"gym18xx/{title}-v0", opponents="random", **richest_setting(title))

    edited, keeper, dice, action, kept, copies = make(), make(), random.Random(0), None, [], []
    for _ in range(20):
        arrays = arrays_of(edited, action)
        kept.append(arrays_of(keeper, action))
        copies.append(copy.deepcopy(arrays))
        action = random_action(arrays[0], dice)
        for array in arrays:
            array.fill(1)
    np.testing.assert_equal(kept, copies)
