"""The compiled and the interpreted engine play the same games."""

import json
import subprocess
import sys

import pytest

import build_sample
import gym18xx
from gym18xx.envs.catalog import TITLES
from gym18xx.envs.engine.tables import is_compiled


@pytest.mark.skipif(not is_compiled(), reason="there is no compiled engine to compare")
@pytest.mark.parametrize("title", TITLES)
def test_both_builds_give_the_same_observations_choices_and_results(title, tmp_path):
    game = gym18xx.Game(title, 4, {"bonds", "wales"} & set(TITLES[title].variants), seed=2)
    agent, path = gym18xx.load_agent("heuristic-v1", 2), tmp_path / "game.json"
    while not game.finished:
        game.play(agent.choose(game))
    game.save(path)
    command = [sys.executable, build_sample.__file__, path, "--interpreted"]
    run = subprocess.run(command, capture_output=True, text=True, check=True)
    interpreted = json.loads(run.stdout)
    assert not interpreted["compiled"]
    assert run.stderr.count("Warning") == 1
    assert interpreted["games"] == json.loads(json.dumps(build_sample.sample(path)["games"]))
