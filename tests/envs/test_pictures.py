import subprocess
import sys
from xml.etree import ElementTree

import gymnasium
import numpy as np
import pytest

import gym18xx
from gym18xx.envs.catalog import TITLES
from playing import played, step_at_random, usual_players
from sample_records import FIRST_TURN, record


@pytest.mark.parametrize("title", TITLES)
def test_frames_change_but_keep_their_size(title):
    env = gym18xx.env(title, usual_players(title), render_mode="rgb_array")
    env.reset(seed=0)
    first = env.render()
    step_at_random(env, np.random.default_rng(0), 300)
    later = env.render()
    assert (first.dtype, first.shape[2], later.shape) == (np.uint8, 3, first.shape)
    assert first.shape[0] % 16 == first.shape[1] % 16 == 0
    assert (first[:, :700] != later[:, :700]).any()


def test_the_single_seat_environment_draws_too():
    env = gymnasium.make("gym18xx/mergers-v0", players=3, render_mode="rgb_array")
    env.reset(seed=0)
    assert env.render().shape[::2] == (800, 3)


def texts_of(game):
    return list(ElementTree.fromstring(game._repr_svg_()).itertext())


def test_a_notebook_shows_the_tiles_and_the_money():
    start, later = (texts_of(gym18xx.load_record(record(*FIRST_TURN), upto)) for upto in (0, None))
    assert (start.count("9"), later.count("9")) == (1, 2)  # a column's number, and then a tile's
    assert "$430" in later


@pytest.mark.parametrize("name", ["<script>", "a & b\x00", "\ud800"])
def test_a_name_stays_text(name):
    game = played("1830", 3, moves=5).to_record()
    game["players"][0]["name"] = name
    assert ascii(name)[1:-1] in texts_of(gym18xx.load_record(game))


def test_importing_the_package_loads_no_web_framework():
    heavy = "{'fastapi', 'starlette', 'uvicorn', 'torch', 'PIL'}"
    code = f"import sys, gym18xx.cli; print(sorted({heavy} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
