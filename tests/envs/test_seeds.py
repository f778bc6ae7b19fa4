"""No seed means a fresh one. A given seed repeats, and so do the resets after it."""

import gymnasium
import pytest

import gym18xx
from gym18xx.envs.catalog import TITLES


def seed_of(game):
    return game.to_record()["gym18xx"]["seed"]


def from_aec(title, **given):
    env = gym18xx.env(title)
    env.reset(**given)
    first = env.game
    env.reset()
    return first, env.game


def from_gymnasium(title, **given):
    env = gymnasium.make(f"gym18xx/{title}-v0", opponents="random")
    env.reset(**given)
    first = env.game
    env.reset()
    return first, env.game


def from_batch(title, **given):
    batch = gym18xx.BatchEnv(title, games=2, **given)
    batch.reset()
    return batch.game(0), batch.game(1)


def from_game(title, **given):
    return (gym18xx.Game(title, **given),)


@pytest.mark.parametrize("title", TITLES)
@pytest.mark.parametrize("start", [from_game, from_aec, from_gymnasium, from_batch])
def test_only_a_given_seed_repeats(start, title):
    def seeds(**given):
        return [seed_of(game) for game in start(title, **given)]

    fresh = seeds() + seeds() + seeds(seed=None) + seeds(seed=None)
    assert len(set(fresh)) == len(fresh)
    assert seeds(seed=0) == seeds(seed=0) != seeds(seed=1)


def test_each_reset_of_a_batch_without_a_seed_brings_other_games():
    batch, seeds = gym18xx.BatchEnv("1835", games=1), []
    for seed in (None, None, 4, 4):
        batch.reset(seed)
        seeds.append(seed_of(batch.game(0)))
    assert len(set(seeds)) == 3


def test_the_first_bidder_is_drawn_by_lot_and_the_record_keeps_the_draw():
    games = [gym18xx.Game("1835", 5, ["indianapolis"]) for _ in range(40)]
    assert len({game.to_act for game in games}) > 1
    assert all(gym18xx.load_record(game.to_record()).to_act == game.to_act for game in games)
