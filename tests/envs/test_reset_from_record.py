"""Starting the AEC environment from a position."""

import random

import numpy as np
import pytest

import gym18xx
from gym18xx.envs.catalog import TITLES
from playing import played, position_of, richest_setting, step_at_random


@pytest.mark.parametrize("title", TITLES)
def test_a_saved_game_resumes_with_the_same_observations(title, tmp_path):
    env, other = gym18xx.env(**richest_setting(title)), gym18xx.env(**richest_setting(title))
    env.reset()
    other.reset()
    step_at_random(other, random.Random(1), 400)
    agent = gym18xx.load_agent("random")
    for _ in range(150):
        for action in env.actions_for(agent.choose(env.game)):
            env.step(action)
    env.game.save(tmp_path / "game.json")
    other.reset(options={"record": tmp_path / "game.json"})
    assert other.agent_selection == env.agent_selection
    for seat in env.agents:
        np.testing.assert_equal(other.observe(seat), env.observe(seat))


def test_upto_picks_the_position_and_the_next_reset_starts_afresh():
    record, env = played(moves=200).to_record(), gym18xx.env()
    env.reset(options={"record": record, "upto": 3})
    assert position_of(env.game) == position_of(gym18xx.load_record(record, 3))
    env.reset()
    assert env.game.moves_played == 0


def test_the_environments_move_cap_replaces_the_records():
    env = gym18xx.env(max_moves=105)
    env.reset(options={"record": played(moves=100).to_record()})
    step_at_random(env, random.Random(0), 50)
    assert (env.game.end_reason, env.game.moves_played) == ("move_cap", 105)
    assert all(env.terminations.values())
    assert position_of(gym18xx.load_record(env.game.to_record())) == position_of(env.game)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (lambda: "game.json", "must be a dict"),
        (lambda: {"upto": 3}, "Give 'record' too"),
        (lambda: {"records": "game.json", "upto": 3}, "Unknown option 'records'"),
        (lambda: {"record": played(moves=10).to_record()}, "at move 10, and max_moves is 10"),
    ],
)
def test_options_that_cannot_be_meant_are_refused(options, cause):
    with pytest.raises(gym18xx.InputError, match=cause):
        gym18xx.env(max_moves=10).reset(options=options())


@pytest.mark.parametrize(
    ("setting", "cause"), [({"players": 3, "moves": 5}, "players=3"), ({"max_moves": 5}, "upto")]
)
def test_a_record_that_does_not_fit_is_refused_and_the_game_goes_on(setting, cause):
    env = gym18xx.env(players=4)
    env.reset()
    step_at_random(env, random.Random(0), 20)
    before = position_of(env.game)
    with pytest.raises(gym18xx.InputError, match=cause):
        env.reset(options={"record": played(**setting).to_record()})
    assert position_of(env.game) == before
