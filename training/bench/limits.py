"""How the batch behaves when it is large, runs long, or runs in several processes."""

import gc
import resource
import sys
import time
import tracemalloc
from collections import Counter
from itertools import islice
from pathlib import Path

import numpy as np

from gym18xx.envs.batch import BatchEnv
from gym18xx.envs.catalog import find_rules
from gym18xx.envs.engine.state import Ruleset
from gym18xx.training.bench.workloads import BATCH_GAMES, Workload, batch_steps, random_actions
from gym18xx.training.runtime.workers import open_workers

LARGE = 10  # times the usual batch
LONG_STEPS = 10_000_000
SPURT = 3.0  # seconds of wall time
Setup = tuple[str, int, tuple[str, ...], int]


def bytes_per_game(rules: Ruleset, seed: int, games: int = 32) -> float:
    """Return what a batch holds after a lap of whole games, less the arrays that it hands out."""
    tracemalloc.start()
    try:
        batch = BatchEnv(rules.title_id, games, rules.players, rules.variants, seed)
        random, step, ended = np.random.default_rng(seed), batch.reset(), 0
        while ended < games:
            step = batch.step(random_actions(step.action_mask, random))
            ended += int(step.terminated.sum())
        # Each array stays valid through the next step, so there are two of each.
        held = tracemalloc.get_traced_memory()[0] - 2 * sum(array.nbytes for array in step)
        del batch, step
        gc.collect()
        return (held - tracemalloc.get_traced_memory()[0]) / games
    finally:
        tracemalloc.stop()


def large_step_cost(rules: Ruleset, seed: int) -> float:
    """Return what a game's step costs in a large batch, with the usual batch's as 1."""
    usual = batch_steps(rules, seed, BATCH_GAMES)
    large = batch_steps(rules, seed, LARGE * BATCH_GAMES)
    small_total: Counter[str] = Counter()
    large_total: Counter[str] = Counter()
    while large_total["laps"] < 1:
        for workload, total in ((usual, small_total), (large, large_total)):
            for piece in islice(workload, 8):
                total.update(piece)
    return large_total["seconds"] / LARGE / small_total["seconds"]


def peak_bytes() -> int:
    if sys.platform == "darwin":
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    # Linux's getrusage starts from the parent's peak, which would hide a worker's growth.
    return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) * 1024


def _workload(setup: Setup) -> Workload:
    return batch_steps(find_rules(*setup[:3]), setup[3], BATCH_GAMES)


def _peaks(setup: Setup) -> list[int]:
    workload, steps, peaks = _workload(setup), 0.0, []
    for tenth in range(1, 11):
        while steps < tenth * LONG_STEPS / 10:
            steps += next(workload)["steps"]
        peaks.append(peak_bytes())
    return peaks


def _spurt(job: tuple[Setup, float]) -> float:
    """Count the steps made in a stretch of wall time that starts when the clock says."""
    setup, start = job
    workload, steps = _workload(setup), 0.0
    next(workload)
    time.sleep(max(start - time.time(), 0))
    while time.time() < start + SPURT:
        steps += next(workload)["steps"]
    return steps


def process_figures(rules: Ruleset, seed: int) -> tuple[list[int], float]:
    """Return a fresh process's peak memory after each million steps, and what a second one adds."""
    setup = (rules.title_id, rules.players, rules.variants, seed)
    with open_workers(2) as workers:
        [peaks] = workers.map(_peaks, [setup])

        def steps(processes: int) -> float:
            return sum(workers.map(_spurt, [(setup, time.time() + 1)] * processes))

        steps(2)  # starts the second process
        laps = [(steps(1), steps(2)) for _ in range(3)]
    return peaks, sum(two for _, two in laps) / sum(one for one, _ in laps)
