"""The `VecEnv` as Stable-Baselines3 uses it."""

import numpy as np
import pytest
from sb3_contrib.common.maskable.utils import get_action_masks, is_masking_supported
from stable_baselines3.common.vec_env import VecFrameStack

import gym18xx
from gym18xx.agents.checkpoint import Policy, new_network, save_checkpoint
from gym18xx.envs.encoding.registry import find_encoding
from gym18xx.envs.rewards import win_shares
from gym18xx.training.vec_env import seat_vec_env


def games(env):
    """Reset, and return what the first steps show."""
    seen = [env.reset().tobytes()]
    for _ in range(3):
        seen.append(env.step(env.action_masks().argmax(1))[0].tobytes())
    return seen


@pytest.mark.parametrize("with_network", [False, True])
def test_the_seed_decides_the_games_and_a_reset_brings_new_ones(with_network, tmp_path):
    network = new_network("residual", find_encoding("mergers"), 8, 0)
    save_checkpoint(tmp_path / "rival", Policy(network, 1))
    opponents = ["random", tmp_path / "rival"] if with_network else "random"
    env = seat_vec_env("mergers", 8, seed=1, opponents=opponents)
    first, second = games(env), games(env)
    assert first != second
    env.seed(2)
    assert games(env) not in (first, second)
    env.seed(1)
    assert (games(env), games(env)) == (first, second)


def test_an_ending_tells_the_seat_and_the_scores():
    env, ended = seat_vec_env("1830", 1, 3, opponents="random", max_moves=40), [False]
    after = env.reset()
    while not ended[0]:
        before, seat = after.copy(), env.batch.game(0).to_act
        after, rewards, ended, (info,) = env.step(env.action_masks().argmax(1))
    assert info["seat"] == seat
    assert rewards[0] == pytest.approx(win_shares(info["scores"])[seat] - 1 / 3)
    assert np.array_equal(info["terminal_observation"], before[0])


@pytest.mark.filterwarnings("error::UserWarning")
def test_masks_and_endings_pass_through_a_wrapper():
    env, endings = VecFrameStack(seat_vec_env("mergers", 4, max_moves=12), 2), 0
    env.reset()
    assert is_masking_supported(env)
    for _ in range(16):
        endings += env.step(get_action_masks(env).argmax(1))[2].sum()
    assert endings >= 4


@pytest.mark.parametrize(
    ("opponents", "cause"),
    [([], "a list of them"), ([3], "a list of them"), ("nobody", "Unknown agent 'nobody'")],
)
def test_bad_opponents_are_named(opponents, cause):
    with pytest.raises(gym18xx.InputError, match=cause):
        seat_vec_env(opponents=opponents)
