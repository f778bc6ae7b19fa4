"""Every stage learns on a GPU, and its run can move between the GPU and the CPU."""

from pathlib import Path

import numpy as np
import pytest
import torch

from gym18xx.agents.network.checkpoint import load_checkpoint
from gym18xx.training.config import TrainingConfig
from gym18xx.training.train import train

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="torch finds no GPU")

GAME = {"title": "1830", "max_moves": 150, "evaluation": {"games": 2}}
LEAGUE = {"games": 4, "rollout": 50, "batch_size": 64, "gate_games": 0, "curve_games": 0}
STAGES = {
    "imitation": {"steps": 320, "batch_size": 32},
    "ppo": {"steps": 64, "games": 4, "rollout": 8, "batch_size": 32},
}


@pytest.mark.parametrize("kind", ["entity", "shared", "residual", "own_code:Net"])
def test_each_stage_trains_each_kind_of_network(tmp_path, monkeypatch, kind):
    monkeypatch.syspath_prepend(Path(__file__).parent)
    league = LEAGUE | {"steps": 400, "anchor_weight": 0.01}
    network = {"kind": kind, "width": 16}
    train(TrainingConfig(**GAME, **STAGES, network=network, league=league), tmp_path)
    folders = [tmp_path / "checkpoints" / stage for stage in (*STAGES, "league")]
    first, second, third = (load_checkpoint(folder, kind) for folder in folders)
    for old, new in [(first, second), (second, third)]:
        assert any((own != new.weights[name]).any() for name, own in old.weights.items())
    assert third.training["gpu"] == torch.cuda.get_device_name()


def test_the_gpu_learns_what_the_cpu_does_and_either_resumes_the_others_run(tmp_path):
    def run(out, device, steps, resume=False):
        league = LEAGUE | {"steps": steps, "batch_size": 1_000, "critic": {"times": 2}}
        config = TrainingConfig(**GAME, start="trained", league=league, device=device)
        train(config, tmp_path / out, resume=resume)
        weights = load_checkpoint(tmp_path / out).weights
        start = load_checkpoint(tmp_path / out / "checkpoints/league-start").weights
        return np.concatenate([(weights[name] - start[name]).ravel() for name in sorted(start)])

    on_cpu, on_gpu = run("a", "cpu", 1), run("b", "cuda", 1)
    assert np.corrcoef(on_cpu, on_gpu)[0, 1] > 0.99
    assert abs(run("a", "cuda", 1_000, True)).sum() > abs(on_cpu).sum()
    assert abs(run("b", "cpu", 1_000, True)).sum() > abs(on_gpu).sum()
