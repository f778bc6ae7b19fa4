"""What a researcher brings to the environments: starts, rewards, and a network's structure."""

import copy
import random

import gymnasium
import numpy as np
import pytest

import gym18xx
from gym18xx import InputError
from gym18xx.envs.catalog import TITLES
from playing import played, richest_setting, step_at_random


def settled(game, **arguments):
    env = gym18xx.env(game.title, game.players, **arguments)
    env.reset(options={"record": game.to_record()})
    return env


@pytest.mark.parametrize("title", TITLES)
def test_a_batch_begins_from_its_starts_in_turn(title, tmp_path):
    games = [played(title, seed=seed, moves=30 + seed) for seed in range(3)]
    keys = [game.key() for game in games]
    games[2].save(tmp_path / "game.json")
    starts = [games[0], games[1].to_record(), tmp_path / "game.json"]
    batch = gym18xx.BatchEnv(title, 4, starts=starts, version=1, max_moves=45)
    step, envs = batch.reset(), [settled(game, version=1) for game in games]
    for row in range(4):
        env = envs[row % 3]
        assert batch.game(row).key() == env.game.key()
        assert np.array_equal(step.observation[row], env.last()[0]["observation"])
    begun, twin = 4, copy.deepcopy(batch)
    while begun < 10:
        actions = step.action_mask.argmax(1)
        step = batch.step(actions)
        assert np.array_equal(twin.step(actions).observation, step.observation)
        for row in np.flatnonzero(step.terminated):
            assert batch.game(row).key() == twin.game(row).key() == envs[begun % 3].game.key()
            begun += 1
    assert [game.key() for game in games] == keys
    assert 0 < batch.moves_played <= 15 * begun


def test_a_rows_game_keeps_the_names_of_its_record_and_is_a_copy():
    record = played(moves=20).to_record()
    record["players"][0]["name"] = "Ann"
    batch = gym18xx.BatchEnv(games=2, starts=[played(moves=9), record])
    batch.reset()
    game = batch.game(1)
    assert game.to_record()["players"][0]["name"] == "Ann"
    game.play(game.legal_moves()[0])
    assert batch.game(1).key() != game.key()


@pytest.mark.parametrize(
    ("starts", "message"),
    [
        (lambda: [], "starts is empty"),
        (lambda: [played(moves=1), played(players=3, moves=1)], r"starts\[1\].*players=3"),
        (lambda: [played("1835", moves=1)], "of 1835"),
        (lambda: [played(max_moves=5)], "is over"),
        (lambda: [7], r"starts\[0\].*7"),
        (lambda: "nowhere.json", "nowhere.json"),
    ],
)
def test_a_bad_start_is_named(starts, message):
    with pytest.raises(InputError, match=message):
        gym18xx.BatchEnv("1830", 2, starts=starts())


def test_a_start_may_have_more_variants_than_the_batch_but_not_fewer():
    bonds = gym18xx.Game(variants=["bonds"])
    for variants in ([], ["bonds"]):
        batch = gym18xx.BatchEnv(games=1, variants=variants, starts=[bonds])
        batch.reset()
        assert batch.game(0).variants == ("bonds",)
    with pytest.raises(InputError, match=r"starts\[1\].*lacks the variant 'bonds'"):
        gym18xx.BatchEnv(games=1, variants=["bonds"], starts=[bonds, gym18xx.Game()])


def fails_at_move_1(game):
    return [1 / (game.moves_played - 1)] * game.players


def test_a_reward_function_that_raises_leaves_no_environment_out_of_step():
    batch = gym18xx.BatchEnv(games=2, shaping=fails_at_move_1)
    passes = [batch.action_names.index("pass")] * 2
    batch.reset()
    with pytest.raises(ZeroDivisionError):
        batch.step(passes)
    with pytest.raises(InputError, match=r"Call reset\(\)"):
        batch.step(passes)
    env = gym18xx.env(shaping=fails_at_move_1)
    env.reset()
    with pytest.raises(ZeroDivisionError):
        env.step(passes[0])
    assert env.agent_selection == f"player_{env.game.to_act}" == "player_1"


def cash(game):
    return [player["cash"] for player in game.snapshot()["players"]]


def worth(game):
    return game.scores()


def test_a_reward_function_pays_at_the_end_and_a_shaping_function_along_the_way():
    env, dice = gym18xx.env(reward=cash, shaping=worth, max_moves=60), random.Random(0)
    env.reset(seed=0)
    totals, first = np.zeros(4), worth(env.game)
    while not env.game.finished:
        assert totals.tolist() == np.subtract(worth(env.game), first).tolist()
        step_at_random(env := copy.deepcopy(env), dice, 1)
        totals += list(env.rewards.values())
    assert totals.tolist() == np.subtract(cash(env.game), first).tolist()


def test_the_batch_and_the_single_seat_take_a_reward_function():
    batch = gym18xx.BatchEnv(games=1, reward=worth, max_moves=30, seed=0)
    step = batch.reset()
    while not step.terminated[0]:
        assert not step.rewards.any()
        step = batch.step(step.action_mask.argmax(1))
    assert step.rewards.tolist() == step.scores.tolist()
    env = gymnasium.make("gym18xx/1830-v0", reward=worth, max_moves=30)
    info, is_over = env.reset(seed=0)[1], False
    while not is_over:
        _, reward, is_over, _, info = env.step(info["action_mask"].argmax())
    assert reward == info["scores"][info["seat"]]


@pytest.mark.parametrize("given", [1.0, [1, 2], None, "abcd", [0, 0, 0, float("nan")]])
def test_a_reward_function_must_give_a_number_for_each_seat(given):
    env = gym18xx.env(reward=lambda game: given, max_moves=3)
    env.reset(seed=0)
    with pytest.raises(InputError, match="must return 4 finite numbers"):
        step_at_random(env, random.Random(0), 30)


@pytest.mark.parametrize("version", [0, 1])
@pytest.mark.parametrize("title", TITLES)
def test_the_structure_holds_each_value_once_and_says_what_each_action_is_about(title, version):
    env, dice = gym18xx.env(**richest_setting(title), version=version), random.Random(1)
    own = env.structure
    parts = own.game, own.seats, own.companies, own.hexes, own.cities, own.tiles, own.links
    places = np.concatenate([part.places.ravel() for part in (*parts, own.sites)])
    assert sorted(places) == list(range(own.observation_size))
    assert all(part.places.shape == (len(part), len(part.columns)) for part in parts)
    assert set(zip(*own.edges, strict=True)) == set(zip(*own.edges[::-1], strict=True))
    env.reset(seed=1)
    named = set()
    for _ in range(500):
        if env.game.finished:
            break
        for move in dice.choices(env.game.legal_moves(), k=2):
            for action in env.game.decision().actions_for(move):
                for key, things, by_action in (
                    ("corporation", own.companies, own.action_company),
                    ("town" if title == "mergers" else "hex", own.hexes, own.action_hex),
                    ("tile", own.tiles, own.action_tile),
                ):
                    if by_action[action] >= 0 and key in move.fields:
                        assert things.names[by_action[action]] == move.fields[key]
                        named.add(key)
        step_at_random(env, dice, 1)
    assert len(named) >= 2


def test_hexes_touch_as_on_the_map():
    own = gym18xx.EncodingStructure("1830")
    names, start = own.hexes.names, own.hexes.names.index("H14")
    around = {names[other] for one, other in own.edges.T if one == start}
    assert around == {"H12", "H16", "G13", "G15", "I13", "I15"}
    assert names[own.city_hex[own.cities.names.index("G19 city 1")]] == "G19"
