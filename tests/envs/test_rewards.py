"""Rewards, shaping and the move cap."""

import random

import numpy as np
import pytest

import gym18xx
from gym18xx.envs.catalog import TITLES
from playing import random_action, richest_setting


def returns_of(env, seed=0):
    """Play a random game, and return what `last` gave each seat, with each step's rewards."""
    dice, returns, steps = random.Random(seed), dict.fromkeys(env.possible_agents, 0.0), []
    env.reset(seed=seed)
    for agent in env.agent_iter():
        observation, reward, ended, truncated, _ = env.last()
        returns[agent] += reward
        assert (ended, truncated) == (env.game.finished, False)
        env.step(None if ended else random_action(observation["action_mask"], dice))
        if not ended:
            steps.append(list(env.rewards.values()))
    return np.array(list(returns.values())), np.array(steps)


def expected(reward, scores):
    scores, players = np.array(scores), len(scores)
    if reward == "win":
        return (scores == scores.max()) / (scores == scores.max()).sum() - 1 / players
    if reward == "worth":
        return scores / scores.sum() - 1 / players
    return np.sign(scores[:, None] - scores).sum(axis=1) / (2 * (players - 1))


@pytest.mark.parametrize("reward", ["win", "rank", "worth"])
@pytest.mark.parametrize("title", TITLES)
def test_the_reward_comes_at_the_end_follows_the_scores_and_sums_to_zero(title, reward):
    env = gym18xx.env(**richest_setting(title), reward=reward)
    returns, steps = returns_of(env)
    assert not steps[:-1].any()
    assert returns == pytest.approx(expected(reward, env.game.scores()))
    assert returns.sum() == pytest.approx(0)


@pytest.mark.parametrize("title", TITLES)
def test_shaping_sums_to_zero_at_each_step_and_changes_no_return(title):
    plain, _ = returns_of(gym18xx.env(**richest_setting(title), max_moves=300))
    shaped, steps = returns_of(gym18xx.env(**richest_setting(title), max_moves=300, shaping=2.0))
    assert steps[:-1].any()
    assert steps.sum(axis=1) == pytest.approx(0)
    assert shaped == pytest.approx(plain)


def test_tied_winners_share_the_win():
    env = gym18xx.env("1830", 3, max_moves=1)
    assert returns_of(env)[0] == pytest.approx([0, 0, 0])


@pytest.mark.parametrize("cap", [1, 7, 100])
@pytest.mark.parametrize("title", TITLES)
def test_the_move_cap_terminates_the_game_and_scores_it(title, cap):
    env = gym18xx.env(**richest_setting(title), max_moves=cap, reward="worth")
    returns, _ = returns_of(env)
    assert (env.game.end_reason, env.game.moves_played, env.agents) == ("move_cap", cap, [])
    assert returns == pytest.approx(expected("worth", env.game.scores()))
