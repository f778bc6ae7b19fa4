"""Each example runs small, from a copy outside the checkout, and ends in the arena."""

import importlib
import re
import shutil
import subprocess
import sys
from contextlib import nullcontext
from pathlib import Path

import pytest
import torch

from ray_home import ray_home

EXAMPLES = Path(__file__).parents[1] / "examples"
STEPS = {
    "maskable_ppo": 64,
    "self_play_ppo": 1,
    "torchrl_ppo": 64,
    "rllib_ppo": 64,
    "tree_search": 2,
    "own_network": 64,
    "imitation": 64,
}


@pytest.mark.parametrize("name", STEPS)
def test_an_example_runs(name, tmp_path):
    script = shutil.copy(EXAMPLES / f"{name}.py", tmp_path)
    (folder := tmp_path / "elsewhere").mkdir()
    command = [sys.executable, script, "--steps", str(STEPS[name]), "--games", "1"]
    with ray_home() if name == "rllib_ppo" else nullcontext():
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert re.search(r"it wins \d+% of 1 games, and forfeits 0\.", done.stdout), done.stdout


def test_self_play_credits_each_seat_with_its_own_rewards(monkeypatch):
    monkeypatch.syspath_prepend(EXAMPLES)
    example = importlib.import_module("self_play_ppo")
    monkeypatch.setattr(example, "GAMES", 1)
    monkeypatch.setattr(example, "LAMBDA", 0.5)
    # Seats 0, 1, 0 play out a game that seat 1 wins, and then seats 1 and 1 begin another.
    seats, values = torch.tensor([[0, 1, 0, 1, 1]]).T, torch.tensor([[0, 0, 0.5, 0, 0.25]]).T
    rewards, ended = torch.zeros(5, 1, 4), torch.tensor([[False, False, True, False, False]]).T
    rewards[2, 0, :2] = torch.tensor([-1.0, 1.0])
    returns, usable = example.returns_by_seat(values, seats, rewards, ended)
    assert returns[usable].tolist() == [-0.25, 1, -1, 0.25]
