"""A user's policy as an agent, and what every agent says of its chances."""

import pickle
from collections import Counter

import gymnasium
import numpy as np
import pytest

import gym18xx
from gym18xx import InputError, PolicyAgent, load_agent
from gym18xx.agents.loading import load_policy
from gym18xx.agents.network.kinds import find_architecture
from gym18xx.agents.network.policy import Policy
from gym18xx.agents.win_chances import win_chances
from gym18xx.envs.catalog import TITLES
from playing import played, random_moves, richest_setting


def uniform(observations, masks):
    return np.zeros(masks.shape)


def by_observation(observations, masks):
    """Any other observation or mask gives other logits."""
    return np.sin(observations.sum(1, keepdims=True, dtype=float) + np.arange(masks.shape[1]))


@pytest.mark.parametrize("version", [0, 1])
@pytest.mark.parametrize("title", TITLES)
def test_it_plays_the_game_that_its_policy_plays_in_the_environment(title, version):
    setting = richest_setting(title) | {"max_moves": 250}
    env, game = gym18xx.env(**setting, version=version), gym18xx.Game(**setting, seed=4)
    env.reset(seed=4)
    while not env.game.finished:
        shown = env.last()[0]
        logits = by_observation(shown["observation"][None], shown["action_mask"][None])[0]
        env.step(np.where(shown["action_mask"], logits, -np.inf).argmax())
    agent = PolicyAgent(by_observation, version=version, temperature=0)
    while not game.finished:
        game.play(agent.choose(game))
    assert game.to_record() == env.game.to_record()


@pytest.mark.parametrize(
    "agent", [PolicyAgent(by_observation), load_agent("trained[temperature=3]")]
)
def test_chances_are_how_often_each_move_is_chosen(agent):
    game = gym18xx.Game("1830", 4)
    chances = agent.chances(game)
    moves, odds = zip(*chances, strict=True)
    assert (sum(odds), sorted(odds, reverse=True)) == (pytest.approx(1), list(odds))
    assert len(set(moves)) == len(moves)
    drawn = Counter(agent.choose(game) for _ in range(1500))
    for move, chance in chances[:4]:
        assert drawn[move] / 1500 == pytest.approx(chance, abs=4 * (chance / 1500) ** 0.5)


@pytest.mark.parametrize("name", ["heuristic", "random", "trained[temperature=0]"])
def test_a_certain_agent_gives_its_next_move(name):
    game, agent = gym18xx.Game("1830", 4), load_agent(name, 5)
    for _ in range(60):
        [(move, chance)] = agent.chances(game)
        assert (chance, agent.choose(game)) == (1.0, move)
        game.play(move)


@pytest.mark.parametrize(
    "name", ["trained", "trained-v1", "search[simulations=6]", "heuristic", None]
)
def test_win_chances_sum_to_one_favour_a_leader_and_are_exact_at_the_end(name):
    agent = load_agent(name) if name else PolicyAgent(uniform)
    game, bot, seen = gym18xx.Game("1830", 4, seed=0), load_agent("heuristic-v1", 1), []
    while not game.finished:
        seen.append(game.clone())
        game.play(bot.choose(game))
    winner = int(np.argmax(game.scores()))
    assert agent.win_chances(game) == [float(seat == winner) for seat in range(4)]
    for position in seen[::97]:
        assert sum(agent.win_chances(position)) == pytest.approx(1)
        assert sum(chance for _, chance in agent.chances(position)) == pytest.approx(1)
    # Whoever is to act, the seats keep their order.
    assert len({position.to_act for position in seen[-30:]}) > 1
    assert {np.argmax(agent.win_chances(position)) for position in seen[-30:]} == {winner}


@pytest.mark.parametrize("title", ["1830", "1835", "mergers"])
def test_a_batch_of_positions_gets_the_chances_that_each_gets_alone(title):
    game, agent = gym18xx.Game(title, 4, seed=0, max_moves=90), load_agent("trained")
    games = [*(game.clone() for _ in random_moves(game, 0)), game]
    assert win_chances(load_policy("trained", title), games) == [*map(agent.win_chances, games)]


def test_a_network_that_values_only_itself_is_asked_about_each_seat():
    network = find_architecture("residual", "1830", 0, 8, 0)
    [row] = win_chances(Policy(network, network.new_weights(0), 1.0), [played(moves=30)])
    assert len(set(row)) == 4
    assert row == pytest.approx([0.25] * 4, abs=0.02)


def test_it_repeats_by_its_seed_and_pickles_and_is_an_opponent():
    game = gym18xx.Game("1830", 4)
    one, other = PolicyAgent(uniform, 1), PolicyAgent(uniform, 1)
    assert [one.choose(game) for _ in range(9)] == [other.choose(game) for _ in range(9)]
    twin = pickle.loads(pickle.dumps(one))
    assert [one.choose(game) for _ in range(9)] == [twin.choose(game) for _ in range(9)]
    env = gymnasium.make("gym18xx/1830-v0", opponents=one, seat=3)
    env.reset(seed=0)
    assert env.unwrapped.game.moves_played >= 3


@pytest.mark.parametrize(
    ("policy", "message"),
    [
        (lambda observations, masks: np.zeros(3), r"shape of its masks, here \(1, 484\)"),
        (lambda observations, masks: (masks, 0.5), "one array of logits"),
        (lambda observations, masks: masks * np.nan, "no NaN"),
        (lambda observations, masks: np.where(masks, -np.inf, 0), "not all be -inf"),
    ],
)
def test_bad_logits_are_named(policy, message):
    with pytest.raises(InputError, match=message):
        PolicyAgent(policy).choose(gym18xx.Game())
