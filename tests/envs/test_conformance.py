"""The checks that PettingZoo, Gymnasium and Stable-Baselines3 ship, with warnings as errors."""

import subprocess
import sys
from functools import partial

import gymnasium
import pettingzoo
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, render_test, seed_test

import gym18xx
from gym18xx.envs.catalog import TITLES
from playing import setting, usual_players

pytestmark = pytest.mark.filterwarnings("error", "ignore:.*gym18xx/.* is out of date")
every_table = pytest.mark.parametrize(
    ("title", "players", "variants"),
    [
        setting(title, players, variants)
        for title, entry in TITLES.items()
        for players in entry.players
        for variants in ([(), ("bonds",)] if "bonds" in entry.variants else [()])
    ],
)


def lenient(title, **options):
    players = usual_players(title)
    name = f"gym18xx/{title}-v0"
    return gymnasium.make(name, players=players, opponents="random", illegal="first", **options)


class EndCounter(gym18xx.raw_env):
    ends = 0

    def step(self, action):
        was_over = self.game.finished
        super().step(action)
        self.ends += self.game.finished and not was_over


@every_table
def test_pettingzoos_api_test_passes_to_the_end_of_a_game(title, players, variants):
    env = EndCounter(title, players, variants)
    for seed, agent in enumerate(env.possible_agents):
        env.action_space(agent).seed(seed)
    api_test(env, num_cycles=100_000)
    assert env.ends > 0


@every_table
def test_pettingzoos_seed_test_passes(title, players, variants):
    seed_test(partial(gym18xx.env, title, players, variants), num_cycles=100)


@every_table
def test_pettingzoos_render_test_passes(title, players, variants):
    render_test(partial(gym18xx.env, title, players, variants))


@pytest.mark.parametrize("title", TITLES)
def test_gymnasiums_checker_passes(title):
    check_env(lenient(title).unwrapped)


@pytest.mark.parametrize("title", TITLES)
def test_stable_baselines_checker_passes(title):
    from stable_baselines3.common.env_checker import check_env  # it loads torch

    check_env(lenient(title))


@pytest.mark.parametrize("title", TITLES)
def test_pettingzoos_registry_makes_the_environment(title):
    players = usual_players(title)
    env = pettingzoo.make("aec", f"gym18xx/{title}-v0", players=players, max_cycles=5)
    env.reset()
    assert (env.unwrapped.game.title, env.num_agents) == (title, players)
    assert env.unwrapped.settings.max_moves == 5 * players


def test_importing_the_package_loads_no_torch_and_no_web_framework():
    code = "import sys, gym18xx; print(*sys.modules)"
    output = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    assert {"gym18xx", "torch", "fastapi", "stable_baselines3"} & set(output.stdout.split()) == {
        "gym18xx"
    }
