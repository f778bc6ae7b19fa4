"""The work that is timed. Each piece is one or more whole games, so late positions count."""

import time
import warnings
from collections import defaultdict
from collections.abc import Iterator
from itertools import count
from typing import Any

import numpy as np
import pettingzoo
from numpy.typing import NDArray

from gym18xx.agents.loading import load_agent
from gym18xx.envs.aec import RailwayEnv
from gym18xx.envs.batch import BatchEnv
from gym18xx.envs.engine.bot import mix
from gym18xx.envs.engine.state import Ruleset
from gym18xx.envs.game import Game, load_record

# A workload yields after each piece of work: its CPU "seconds", and how much it did of what.
Workload = Iterator[dict[str, float]]
clock = time.thread_time
BATCH_GAMES = 256
LATE = 0.9  # the part of a game that lies before a late position
CLONES = 200


def masked_steps(env: Any, seed: int) -> Workload:
    """Play random games through the usual `agent_iter` loop."""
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
        yield {"seconds": clock() - started, "steps": steps}


def chess_steps(seed: int) -> Workload | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return masked_steps(pettingzoo.make("aec", "classic/chess-v6"), seed)
    except Exception as error:
        if isinstance(error, ImportError) or isinstance(error.__cause__, ImportError):
            return None
        raise


def aec_steps(rules: Ruleset, seed: int) -> Workload:
    return masked_steps(RailwayEnv(rules.title_id, rules.players, rules.variants), seed)


def random_actions(mask: NDArray[np.int8], random: np.random.Generator) -> NDArray[np.int64]:
    games, options = np.divmod(np.flatnonzero(mask.view(np.bool_)), mask.shape[1])
    counts = np.bincount(games)
    actions: NDArray[np.int64] = options[np.cumsum(counts) - 1 - random.integers(counts)]
    return actions


def batch_steps(rules: Ruleset, seed: int, games: int) -> Workload:
    """Time `step` alone, since in use the actions come from a network."""
    batch = BatchEnv(rules.title_id, games, rules.players, rules.variants, seed)
    random, step = np.random.default_rng(seed), batch.reset()
    while True:
        piece: dict[str, float] = defaultdict(float)
        piece["moves"] -= batch.moves_played
        for _ in range(16):
            before = clock()
            actions = random_actions(step.action_mask, random)
            started = clock()
            step = batch.step(actions)
            piece["seconds"] += clock() - started
            piece["drawing"] += started - before
            piece["steps"] += games
            piece["laps"] += int(step.terminated.sum()) / games
        piece["moves"] += batch.moves_played
        yield piece


def bot_game(rules: Ruleset, seed: int, name: str = "heuristic-v1") -> Iterator[Game]:
    """Yield one game before each of its moves, and at its end."""
    game = Game(rules.title_id, rules.players, rules.variants, seed)
    agents = [load_agent(name, mix(seed, seat)) for seat in range(rules.players)]
    while not game.finished:
        yield game
        game.play(agents[game.to_act].choose(game))
    yield game


def heuristic_games(rules: Ruleset, seed: int) -> Workload:
    for number in count():
        started = clock()
        for _ in bot_game(rules, mix(seed, number)):
            pass
        yield {"seconds": clock() - started, "games": 1}


def _records(rules: Ruleset, seed: int) -> list[dict[str, Any]]:
    return [list(bot_game(rules, mix(seed, number)))[-1].to_record() for number in range(3)]


def clones(rules: Ruleset, seed: int) -> Workload:
    """Time keys too, on the same positions."""
    late = [load_record(r, int(LATE * len(r["actions"]))) for r in _records(rules, seed)]
    while True:
        started = clock()
        for game in late:
            for _ in range(CLONES):
                game.clone()
        cloned = clock()
        for game in late:
            for _ in range(CLONES):
                game.key()
        yield {"seconds": cloned - started, "keys": clock() - cloned, "clones": CLONES * len(late)}


def decisions(rules: Ruleset, seed: int) -> Workload:
    """Time a decision with its observation and mask, at each move of the heuristic's games."""
    for number in count():
        piece = {"seconds": 0.0, "decisions": 0}
        for game in bot_game(rules, mix(seed, number)):
            if not game.finished:
                started = clock()
                decision = game.decision()
                _ = decision.observation, decision.action_mask
                piece["seconds"] += clock() - started
                piece["decisions"] += 1
        yield piece


def record_loads(rules: Ruleset, seed: int) -> Workload:
    records = _records(rules, seed)
    actions = sum(len(record["actions"]) for record in records)
    while True:
        started = clock()
        for record in records:
            load_record(record)
        yield {"seconds": clock() - started, "records": len(records), "actions": actions}
