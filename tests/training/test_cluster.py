"""Runs on several workers: local processes, and a Ray cluster of two nodes on loopback."""

import os
import subprocess
import sys
import tempfile
import time
import tomllib

import pytest

import gym18xx
from gym18xx.training import run
from gym18xx.training.config import TrainingConfig
from gym18xx.training.session import STATE, read_state
from gym18xx.training.workers import open_workers

PATIENCE = 600  # seconds, for a loaded machine
CONFIG = """
title = "mergers"
max_moves = 20
save_seconds = 0
[network]
kind = "residual"
width = 8
[league]
steps = {steps}
games = 4
rollout = 16
opponents = ["self", "past", "random"]
gate_games = 4
curve_games = 0
[evaluation]
games = 4
"""


def train(folder, steps, *options):
    (folder / "run.toml").write_text(CONFIG.format(steps=steps))
    command = [sys.executable, "-m", "gym18xx", "train", "run.toml", "--out", "run", *options]
    return subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL)


def wait_for_steps(process, folder, least):
    deadline = time.monotonic() + PATIENCE
    while process.poll() is None and time.monotonic() < deadline:
        if (folder / "run" / STATE).exists():
            steps = read_state(folder / "run")[0]["stages"].get("league", {}).get("steps", 0)
            if steps >= least:
                return steps
        time.sleep(1)
    raise AssertionError(f"The run did not reach {least} steps. Its status is {process.poll()}.")


@pytest.fixture
def cluster(tmp_path, monkeypatch):
    # Even with usage reports off, Ray asks cloud metadata hosts where it runs, unless this exists.
    (tmp_path / "ray_bootstrap_config.yaml").write_text("provider: {type: local}\n")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("RAY_USAGE_STATS_ENABLED", "0")
    monkeypatch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")  # on Linux too: loopback alone
    pytest.importorskip("ray")
    from ray._private import ray_constants
    from ray.cluster_utils import Cluster

    monkeypatch.setattr(ray_constants, "ENABLE_RAY_CLUSTER", False)  # if Ray was loaded earlier
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as short:  # for sockets' paths
        monkeypatch.setenv("RAY_TMPDIR", short)
        os.mkdir(os.path.join(short, "ray"))
        nodes = Cluster()
        try:
            local = {"num_cpus": 1, "node_ip_address": "127.0.0.1"}
            nodes.add_node(include_dashboard=False, **local)
            yield nodes, nodes.add_node(**local)
        finally:
            nodes.shutdown()


def test_a_run_on_ray_survives_a_lost_node_and_resumes_after_a_kill(cluster, tmp_path):
    nodes, second = cluster
    assert nodes.address.startswith("127.0.0.1:")
    process = train(tmp_path, 10**9, "--address", nodes.address)
    try:
        before = wait_for_steps(process, tmp_path, 500)
        nodes.remove_node(second, allow_graceful=False)
        after = wait_for_steps(process, tmp_path, before + 500)
    finally:
        process.kill()
        process.wait()
    saved = read_state(tmp_path / "run")[0]["stages"]["league"]["steps"]
    assert saved >= after
    shorter = TrainingConfig.model_validate(tomllib.loads(CONFIG.format(steps=saved + 100)))
    result = run.train(shorter, tmp_path / "run", resume=True)
    assert saved + 100 <= result["steps"]["league"] < saved + 200


def test_a_local_workers_job_is_done_again_when_it_dies(tmp_path):
    job = (
        f"import os; os.path.exists(p := {str(tmp_path / 'died')!r}) or (os.mkdir(p), os._exit(1))"
    )
    with open_workers(2) as workers:
        assert list(workers.map(exec, [job, "pass"])) == [None, None]
    assert (tmp_path / "died").exists()


@pytest.mark.parametrize("address", ["nonsense", "127.0.0.1:99999"])
def test_a_bad_address_is_refused_with_the_cure(address):
    pytest.importorskip("ray")
    with pytest.raises(gym18xx.InputError, match="ray start --head"), open_workers(1, address):
        pass
