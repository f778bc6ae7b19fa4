"""What a seat sees."""

import copy
import random

import numpy as np
import pytest

import gym18xx
from gym18xx.envs.catalog import TITLES
from playing import richest_setting, step_at_random, variant_sets


def value(env, agent, name, row, column):
    block = env.observation_blocks[name]
    table = env.observe(agent)["observation"][block.span].reshape(block.shape)
    return table[block.rows.index(row), block.columns.index(column)]


@pytest.mark.parametrize("version", [0, 1])
@pytest.mark.parametrize("title", TITLES)
def test_an_observation_kept_up_to_date_equals_a_fresh_one(title, version):
    env, dice = gym18xx.env(**richest_setting(title), version=version), random.Random(0)
    for _ in range(3):
        env.reset()
        while not env.game.finished:
            agent = dice.choice(env.possible_agents)
            fresh = copy.deepcopy(env).observe(agent)
            np.testing.assert_equal(env.observe(agent), fresh)
            step_at_random(env, dice, dice.randint(1, 5))


@pytest.mark.parametrize("title", TITLES)
def test_spaces_depend_on_the_title_alone(title):
    first, *others = [
        gym18xx.env(title, players, variants)
        for players in TITLES[title].players
        for variants in variant_sets(title, players)
    ]
    for env in others:
        assert env.observation_space("player_1") == first.observation_space("player_0")
        assert env.action_space("player_1") == first.action_space("player_0")


@pytest.mark.parametrize("version", [0, 1])
@pytest.mark.parametrize("title", TITLES)
def test_every_value_and_action_has_a_name_of_its_own(title, version):
    env = gym18xx.env(**richest_setting(title), version=version)
    env.reset()
    blocks = env.observation_blocks
    names = {
        (name, row, column)
        for name in blocks
        for row in blocks[name].rows
        for column in blocks[name].columns
    }
    places = [
        place for block in blocks.values() for place in range(block.span.start, block.span.stop)
    ]
    assert (
        places
        == list(range(len(names)))
        == list(range(env.observe("player_0")["observation"].size))
    )
    assert len(set(env.action_names)) == env.action_space("player_0").n


@pytest.mark.parametrize("title", TITLES)
def test_only_the_seat_on_turn_has_a_mask_and_it_always_has_a_real_choice(title):
    env, dice = gym18xx.env(**richest_setting(title), max_moves=600), random.Random(0)
    env.reset()
    while not env.game.finished:
        assert env.agent_selection == f"player_{env.game.to_act}"
        for agent in env.agents:
            count = env.observe(agent)["action_mask"].sum()
            assert count > 1 if agent == env.agent_selection else count == 0
        step_at_random(env, dice, 1)
    assert not any(env.observe(agent)["action_mask"].any() for agent in env.agents)


@pytest.mark.parametrize("title", TITLES)
def test_each_action_changes_what_its_seat_sees_and_spares_earlier_arrays(title):
    env, dice = gym18xx.env(**richest_setting(title), max_moves=600), random.Random(0)
    env.reset()
    while not env.game.finished:
        agent = env.agent_selection
        before = env.observe(agent)["observation"]
        step_at_random(env, dice, 1)
        assert not np.array_equal(env.observe(agent)["observation"], before)


def test_the_named_values_of_1830_match_the_game_from_each_observers_seat():
    env = gym18xx.env("1830", 5, ["bonds"])
    env.reset()
    step_at_random(env, random.Random(0), 400)
    snapshot = env.game.snapshot()
    assert snapshot["companies"]
    for observer, agent in enumerate(env.agents):
        assert value(env, agent, "seats", "+5", "present") == 0
        for seat, player in enumerate(snapshot["players"]):
            row = f"+{(seat - observer) % 5}"
            assert value(env, agent, "seats", row, "cash") == pytest.approx(player["cash"] / 500)
            assert value(env, agent, "seats", row, "to act") == (seat == env.game.to_act)
            for name, company in snapshot["companies"].items():
                shares = value(env, agent, "companies", name, f"shares {row}")
                assert shares == pytest.approx(player["shares"].get(name, 0) / 50)
                assert value(env, agent, "companies", name, f"president {row}") == (
                    company["president"] == seat
                )
                for letter in "ABCDE":
                    held = player["bonds"].get(name, []).count(letter)
                    assert value(env, agent, "bonds", name, f"{letter} held by {row}") == held
                for hex_ in {"H12", "I15", "A19", "F6", "E23"} & set(company["tokens"]):
                    assert value(env, agent, "cities", hex_, f"token {name}") == 1
