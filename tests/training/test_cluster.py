"""Runs on several workers: local processes, and a Ray cluster of two nodes on loopback."""

import json
import os
import socket
import subprocess
import sys
import time
import tomllib

import pytest

import gym18xx
from gym18xx.training.config import TrainingConfig
from gym18xx.training.runtime.state import STATE, read_state
from gym18xx.training.runtime.workers import open_workers
from gym18xx.training.train import train as run_training
from ray_home import START, ray_home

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
            league = read_state(folder / "run")[0].stages.get("league")
            if league and league.steps >= least:
                return league.steps
        time.sleep(1)
    raise AssertionError(f"The run did not reach {least} steps. Its status is {process.poll()}.")


@pytest.fixture(scope="module")
def home():
    with ray_home() as folder:
        yield folder


@pytest.fixture(scope="module")
def head(home):
    """The address of a first machine, started by the docs' command."""
    any_port = ("127.0.0.1", 0)
    with socket.create_server(any_port) as one, socket.create_server(any_port) as other:
        port, client_port = one.getsockname()[1], other.getsockname()[1]
    command = START.replace("6379", str(port)).split()
    command += ["--block", "--node-ip-address=127.0.0.1", "--num-cpus=1"]
    command += [f"--ray-client-server-port={client_port}", "--object-store-memory=100000000"]
    with subprocess.Popen(["env", *command], stdout=subprocess.PIPE, text=True) as process:
        try:
            assert any("--block" in line for line in process.stdout)
            yield f"127.0.0.1:{port}"
        finally:
            process.terminate()
            process.communicate()


@pytest.fixture
def cluster(home):
    from ray.cluster_utils import Cluster

    nodes = Cluster(enable_token_auth=True)
    try:
        local = {"num_cpus": 1, "node_ip_address": "127.0.0.1"}
        nodes.add_node(include_dashboard=False, **local)
        yield nodes, nodes.add_node(**local)
    finally:
        nodes.shutdown()


def arena(address, folder, **variables):
    command = [sys.executable, "-m", "gym18xx", "arena", *["random"] * 3, "--title", "mergers"]
    command += ["--games", "3", "--json", "--address", address]
    variables = {**os.environ, "PYTHONWARNINGS": "ignore", **variables}
    return subprocess.run(
        command, cwd=folder, env=variables, capture_output=True, text=True, timeout=PATIENCE
    )


def test_the_documented_commands_start_a_cluster_that_plays(head, tmp_path):
    played = arena(head, tmp_path)
    assert played.returncode == 0, played.stderr
    assert json.loads(played.stdout)["games"] == 3


@pytest.mark.parametrize(
    ("variables", "cause"),
    [
        ({"HOME": "."}, "there is no token in './.ray/auth_token'"),
        ({"RAY_AUTH_TOKEN_PATH": "absent"}, "there is no token in 'absent'"),
        ({"RAY_AUTH_TOKEN_PATH": "stale"}, "it refuses the token in 'stale'"),
        ({"RAY_AUTH_TOKEN": "0123abcd"}, "it refuses the token in RAY_AUTH_TOKEN"),
        ({"RAY_AUTH_MODE": "disabled"}, "it wants a token"),
    ],
)
def test_a_missing_or_wrong_token_is_named_in_one_line(head, tmp_path, variables, cause):
    (tmp_path / "stale").write_text("0123abcd")
    refused = arena(head, tmp_path, **variables)
    assert refused.returncode == 2, refused.stderr
    # Ray's native code logs a refusal itself, before it reads any setting for its logs.
    (line,) = [line for line in refused.stderr.splitlines() if not line.startswith("[")]
    assert cause in line
    assert "0123abcd" not in refused.stderr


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
    saved = read_state(tmp_path / "run")[0].stages["league"].steps
    assert saved >= after
    shorter = TrainingConfig.model_validate(tomllib.loads(CONFIG.format(steps=saved + 100)))
    result = run_training(shorter, tmp_path / "run", resume=True)
    assert saved + 100 <= result["steps"]["league"] < saved + 200


def test_many_workers_train_under_a_low_limit_on_open_files(tmp_path):
    config = CONFIG.format(steps=1_000).replace('kind = "residual"', "depth = 8")
    (tmp_path / "run.toml").write_text(config)
    command = f"ulimit -n 256; exec '{sys.executable}' -m gym18xx train run.toml --workers 8 --json"
    done = subprocess.run(["sh", "-c", command], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout)["steps"]["league"] >= 1_000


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
