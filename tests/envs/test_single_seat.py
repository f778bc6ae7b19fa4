"""The Gymnasium environment, with the other seats played inside it."""

import random

import gymnasium
import numpy as np
import pytest

import gym18xx
from gym18xx.envs.catalog import TITLES
from playing import played, random_action, richest_setting, usual_players

pytestmark = pytest.mark.parametrize("title", TITLES)


def make(title, **options):
    return gymnasium.make(
        f"gym18xx/{title}-v0", opponents="random", **richest_setting(title), **options
    )


def episode(env, seed, options=None):
    """Return the seat's whole reward and the last info."""
    dice, total, ended = random.Random(0), 0.0, False
    _, info = env.reset(seed=seed, options=options)
    while not ended:
        assert env.unwrapped.game.finished or env.unwrapped.game.to_act == info["seat"]
        mask = env.get_wrapper_attr("action_masks")()
        _, reward, ended, truncated, info = env.step(random_action(mask, dice))
        assert not truncated
        total += reward
    return total, info


@pytest.mark.parametrize("shaping", [0.0, 1.0])
def test_the_return_is_the_seats_own_result(title, shaping):
    env = make(title, reward="worth", shaping=shaping)
    for seed in range(3):
        total, info = episode(env, seed)
        scores = info["scores"]
        assert scores == env.unwrapped.game.scores()
        assert total == pytest.approx(scores[info["seat"]] / sum(scores) - 1 / len(scores))


def test_the_seed_decides_the_game(title):
    env, records = make(title, max_moves=200), []
    for seed in (1, 2, 1):
        episode(env, seed)
        records.append(env.unwrapped.game.to_record()["actions"])
    assert records[0] == records[2] != records[1]


def test_the_seat_is_drawn_for_each_game_unless_it_is_fixed(title):
    drawn, fixed = make(title), make(title, seat=1)
    assert {drawn.reset(seed=seed)[1]["seat"] for seed in range(40)} == set(
        range(usual_players(title))
    )
    assert {fixed.reset(seed=seed)[1]["seat"] for seed in range(5)} == {1}


def test_a_game_that_ends_before_the_seats_first_choice_ends_at_its_first_step(title):
    env = make(title, seat=1, max_moves=1)
    assert "scores" in episode(env, 0)[1]
    with pytest.raises(gym18xx.IllegalMoveError, match="over"):
        env.step(0)


def test_it_starts_from_a_record(title):
    record = played(**richest_setting(title), moves=100).to_record()
    env = make(title, max_moves=200)
    episode(env, 0, {"record": record, "upto": 60})
    assert env.unwrapped.game.to_record()["actions"][:60] == record["actions"][:60]


def test_an_illegal_action_raises_or_in_the_lenient_mode_plays_the_first_legal_one(title):
    strict, lenient = make(title), make(title, illegal="first")
    strict.reset(seed=0)
    lenient.reset(seed=0)
    mask = strict.unwrapped.action_masks()
    with pytest.raises(gym18xx.IllegalMoveError, match="masked out"):
        strict.step(np.argmin(mask))
    np.testing.assert_equal(lenient.step(np.argmin(mask)), strict.step(np.argmax(mask)))


def test_the_action_space_samples_with_either_mask(title):
    env = make(title)
    info = env.reset(seed=0)[1]
    for _ in range(20):
        mask = env.action_masks()
        assert (mask.dtype, info["action_mask"].dtype) == (np.bool_, np.int8)
        assert np.array_equal(mask, info["action_mask"])
        assert mask[env.action_space.sample(info["action_mask"])]
        info = env.step(env.action_space.sample(mask))[-1]
    assert env.action_space == gymnasium.spaces.Discrete(len(mask))


def test_a_vector_environments_masks_are_never_empty_and_its_space_takes_them(title):
    envs = gymnasium.make_vec(f"gym18xx/{title}-v0", 2, "sync", opponents="random", max_moves=20)
    infos, endings = envs.reset(seed=0)[1], 0
    while endings < 6:
        masks = envs.call("action_masks")
        assert np.any(masks, axis=1).all()
        assert np.array_equal(masks, infos["action_mask"])
        _, _, ended, _, infos = envs.step(envs.action_space.sample(masks))
        endings += ended.sum()


class Counting:
    def __init__(self):
        self.seats = set()

    def choose(self, game):
        self.seats.add(game.to_act)
        return game.legal_moves()[0]


def test_an_object_plays_the_other_seats_alone_or_in_a_list(title):
    name, alone, listed = f"gym18xx/{title}-v0", Counting(), Counting()
    for opponents in (alone, ["random", listed, gym18xx.load_agent("heuristic")]):
        episode(gymnasium.make(name, opponents=opponents, seat=0, max_moves=60), 0)
    assert (alone.seats, listed.seats) == ({1, 2, 3}, {2})
    for opponents in (Counting, 3, ["random", None, "random"]):
        with pytest.raises(gym18xx.InputError, match="an object with a method choose"):
            gymnasium.make(name, opponents=opponents)


@pytest.mark.parametrize("key", ["recrod", "up_to", 1])
def test_an_unknown_reset_option_is_refused_by_name(title, key):
    for env in (make(title), gym18xx.env(title)):
        with pytest.raises(gym18xx.InputError, match=f"Unknown option {key!r}.*record.*upto"):
            env.reset(options={key: None})
