"""Measures speed beside PettingZoo's chess, in CPU time on one core."""

import time
import warnings
from collections.abc import Iterable, Iterator
from itertools import count
from typing import Any

import numpy as np
import pettingzoo

from gym18xx.agents.loading import load_agent
from gym18xx.envs.aec import RailwayEnv
from gym18xx.envs.batch import BatchEnv
from gym18xx.envs.engine.bot import mix
from gym18xx.envs.engine.errors import InputError
from gym18xx.envs.engine.state import Ruleset
from gym18xx.envs.engine.tables import is_compiled
from gym18xx.envs.game import Game
from gym18xx.envs.titles.catalog import LARGEST, find_rules, whole_number
from gym18xx.training.monitor import progress

FORMAT = 1
TURNS = 10  # the workloads take turns, so that a change in the machine's speed hits them alike
BATCH_GAMES = 256
MOST_SECONDS = 3_600
NO_CHESS = "PettingZoo's chess is not installed, so there are no ratios. Add the extra `bench`."

# A workload yields after each piece of work: how many units it did, and in how many seconds.
Workload = Iterator[tuple[int, float]]
clock = time.thread_time


def masked_steps(env: Any, seed: int) -> Workload:
    """Play whole random games through the usual `agent_iter` loop."""
    for agent in env.possible_agents:
        env.action_space(agent).seed(seed)
    for number in count():
        steps, started = 0, clock()
        env.reset(seed=mix(seed, number))
        for agent in env.agent_iter():
            observation, _, terminated, truncated, _ = env.last()
            if terminated or truncated:
                env.step(None)
            else:
                env.step(env.action_space(agent).sample(observation["action_mask"]))
                steps += 1
        yield steps, clock() - started


def batch_steps(rules: Ruleset, seed: int) -> Workload:
    """Time `step` alone: in use, the actions come from a network."""
    batch = BatchEnv(rules.title_id, BATCH_GAMES, rules.players, rules.variants, seed)
    random, step = np.random.default_rng(seed), batch.reset()
    while True:
        games, options = np.nonzero(step.action_mask)
        counts = np.bincount(games)
        actions = options[np.cumsum(counts) - 1 - random.integers(counts)]
        started = clock()
        step = batch.step(actions)
        yield BATCH_GAMES, clock() - started


def heuristic_games(rules: Ruleset, seed: int) -> Workload:
    for number in count():
        started, game_seed = clock(), mix(seed, number)
        game = Game(rules.title_id, rules.players, rules.variants, game_seed)
        agents = [load_agent("heuristic-v1", mix(game_seed, s)) for s in range(rules.players)]
        while not game.finished:
            game.play(agents[game.to_act].choose(game))
        yield 1, clock() - started


def _chess(seed: int) -> Workload | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return masked_steps(pettingzoo.make("aec", "classic/chess-v6"), seed)
    except Exception as error:
        if isinstance(error, ImportError) or isinstance(error.__cause__, ImportError):
            return None
        raise


def _rates(workloads: dict[str, Workload], seconds: float) -> dict[str, float]:
    units, spent = dict.fromkeys(workloads, 0), dict.fromkeys(workloads, 0.0)
    with progress("Benchmark", TURNS) as task:
        for turn in range(1, TURNS + 1):
            for name, workload in workloads.items():
                while spent[name] < seconds * turn / TURNS:
                    done, taken = next(workload)
                    units[name] += done
                    spent[name] += taken
            task.update(turn)
    return {name: units[name] / spent[name] for name in workloads}


def run_bench(
    title: str, players: int, variants: Iterable[str], seconds: float, seed: int
) -> dict[str, Any]:
    rules, seed = find_rules(title, players, variants), whole_number("seed", seed, 0, LARGEST)
    if not 0 < seconds <= MOST_SECONDS:
        raise InputError(f"seconds must be above 0 and at most {MOST_SECONDS}, not {seconds}.")
    workloads = {
        "aec": masked_steps(RailwayEnv(rules.title_id, rules.players, rules.variants), seed),
        "batch": batch_steps(rules, seed),
        "heuristic": heuristic_games(rules, seed),
    }
    if (baseline := _chess(seed)) is not None:
        workloads["chess"] = baseline
    rates = _rates(workloads, seconds)
    chess = rates.get("chess")
    return {
        "format": FORMAT,
        "compiled": is_compiled(),
        "title": rules.title_id,
        "players": rules.players,
        "variants": list(rules.variants),
        "chess_steps_per_second": chess,
        "aec_steps_per_second": rates["aec"],
        "aec_times_chess": chess and rates["aec"] / chess,
        "batch_steps_per_second": rates["batch"],
        "batch_times_chess": chess and rates["batch"] / chess,
        "heuristic_game_seconds": 1 / rates["heuristic"],
        "heuristic_game_chess_steps": chess and chess / rates["heuristic"],
    }
