"""`BatchEnv` plays the AEC environment's games, many at once."""

import copy
import gc
import random
import tracemalloc

import numpy as np
import pytest

import gym18xx
from gym18xx.envs.catalog import TITLES
from playing import position_of, random_action, richest_setting

pytestmark = pytest.mark.parametrize("title", TITLES)


def actions_in(step, dice):
    return np.array([random_action(mask, dice) for mask in step.action_mask])


@pytest.mark.parametrize("shaping", [0.0, 1.0])
def test_each_game_equals_the_aec_environments_through_its_end_and_restart(title, shaping):
    arguments = richest_setting(title) | {"shaping": shaping, "reward": "rank", "max_moves": 400}
    batch, dice = gym18xx.BatchEnv(games=3, seed=0, **arguments), random.Random(0)
    step, envs, ends = batch.reset(), [gym18xx.env(**arguments) for _ in range(3)], 0
    for row, env in enumerate(envs):
        env.reset(options={"record": batch.game(row).to_record()})
    while ends < 4:
        actions = actions_in(step, dice)
        step = batch.step(actions)
        for row, env in enumerate(envs):
            env.step(actions[row])
            assert list(step.rewards[row]) == pytest.approx(list(env.rewards.values()), abs=1e-6)
            assert (step.terminated[row], step.truncated[row]) == (env.game.finished, False)
            if env.game.finished:
                assert list(step.scores[row]) == env.game.scores()
                env.reset(options={"record": batch.game(row).to_record()})
                ends += 1
            else:
                assert not step.scores[row].any()
            seen = env.observe(env.agent_selection)
            assert step.seat[row] == env.game.to_act
            assert np.array_equal(step.observation[row], seen["observation"])
            assert np.array_equal(step.action_mask[row], seen["action_mask"])


def test_reused_arrays_stay_valid_through_the_next_step(title):
    batch, dice = (
        gym18xx.BatchEnv(**richest_setting(title), games=4, max_moves=20, reuse=True),
        random.Random(0),
    )
    step = batch.reset()
    for _ in range(80):
        kept = copy.deepcopy(step)
        following = batch.step(actions_in(step, dice))
        np.testing.assert_equal(tuple(step), tuple(kept))
        step = following


def test_a_refused_step_changes_nothing(title):
    batch, dice = gym18xx.BatchEnv(**richest_setting(title), games=4), random.Random(0)
    step = batch.reset()
    for _ in range(30):
        step = batch.step(actions_in(step, dice))
    twin, kept, legal = copy.deepcopy(batch), copy.deepcopy(step), actions_in(step, dice)
    for bad in (np.argmin(step.action_mask[3]), -1, 10**6):
        with pytest.raises(gym18xx.IllegalMoveError, match=f"in game 3: {bad} "):
            batch.step([*legal[:3], bad])
    for bad in (legal[:3], legal[:, None], legal + 0.0, None, "pass", [0, 0, 0, [0]]):
        with pytest.raises(gym18xx.IllegalMoveError, match="4 integers"):
            batch.step(bad)
    np.testing.assert_equal(tuple(batch.step(legal)), tuple(twin.step(legal)))
    np.testing.assert_equal(tuple(step), tuple(kept))


@pytest.mark.parametrize("dtype", [np.int16, np.int32, np.uint64])
def test_actions_may_be_any_integers_in_any_layout(title, dtype):
    batch, twin = (gym18xx.BatchEnv(**richest_setting(title), games=4, seed=0) for _ in range(2))
    twin.reset()
    actions = actions_in(batch.reset(), random.Random(0))
    strided = np.repeat(actions, 2).astype(dtype)[::2]
    np.testing.assert_equal(tuple(batch.step(strided)), tuple(twin.step(actions.tolist())))


def test_steps_leave_nothing_behind(title):
    batch = gym18xx.BatchEnv(**richest_setting(title), games=32, seed=0)

    def held_after_a_replay():
        step = batch.reset()
        for _ in range(200):
            step = batch.step(step.action_mask.argmax(axis=1))
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    tracemalloc.start()
    try:
        _, before, after = (held_after_a_replay() for _ in range(3))
    finally:
        tracemalloc.stop()
    assert after - before < 200 * 32 * 2  # a quarter of what the actions alone would take


def test_a_reset_forgets_the_games_and_a_fetched_game_is_a_copy(title):
    batch, dice = gym18xx.BatchEnv(**richest_setting(title), games=2), random.Random(0)
    step = batch.reset(seed=3)
    first, game = copy.deepcopy(step), batch.game(1)
    opening = position_of(game)
    for _ in range(300):
        step = batch.step(actions_in(step, dice))
    assert position_of(game) == opening
    np.testing.assert_equal(tuple(batch.reset(seed=3)), tuple(first))
