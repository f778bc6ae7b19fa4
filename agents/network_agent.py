"""The agent that plays by a trained network alone."""

import heapq
import math
import threading
import time
from typing import Any

import numpy as np

from gym18xx.agents.network.policy import Policy
from gym18xx.agents.runner import Runner, Sampler, plain_move
from gym18xx.envs.encoding.base import Encoding
from gym18xx.envs.engine.match import Match
from gym18xx.envs.engine.moves import NO_MOVE
from gym18xx.envs.game import Game, match_to_decide
from gym18xx.envs.move import Move, listed_move

MOST_DRAFTS = 24  # half-made moves that one list of likely moves may ask the network about
NOISE_DRAWN = 256  # at a time


class _Runners(threading.local):
    def __init__(self) -> None:
        self.kept: dict[tuple[Encoding, int], Runner] = {}


_RUNNERS = _Runners()


def idle_runner(encoding: Encoding, size: int, match: Match) -> Runner:
    """Return this thread's runner for a short job. Making one costs more than many a move."""
    if (encoding, size) not in _RUNNERS.kept:
        _RUNNERS.kept[encoding, size] = Runner(encoding, size, match)
    return _RUNNERS.kept[encoding, size]


def new_sampler(policy: Policy, random: np.random.Generator) -> Sampler:
    def draw() -> list[float]:
        noise: list[float] = random.gumbel(size=NOISE_DRAWN).tolist()
        return noise

    return Sampler(policy.evaluator, policy.temperature, policy.is_frozen, draw)


def draw_style(encoding: Encoding, spread: float, random: np.random.Generator) -> list[float]:
    """Return likes and dislikes, of whole groups of actions and of single ones."""
    sizes = [count for _, _, count in encoding.action_groups]
    of_groups = np.repeat(random.normal(size=len(sizes)), sizes)
    style: list[float] = (spread * (of_groups + 0.5 * random.normal(size=sum(sizes)))).tolist()
    return style


def likeliest_moves(
    policy: Policy, match: Match, most: int, least: float = 0.0, deadline: float = math.inf
) -> list[tuple[int, float]]:
    """Return the likeliest whole moves with their chances, down to `least` times the first."""
    encoding, sampler = (
        policy.network.encoding,
        Sampler(policy.evaluator, 0, policy.is_frozen, list),
    )
    runner = idle_runner(encoding, 1, match)
    row = runner.rows[0]
    row.take_up(match)

    def next_chances() -> dict[int, float]:
        options = row.chooser.options.to_list()
        if len(options) == 1:
            return {options[0]: 1.0}
        row.observe(encoding)
        seen = (runner.buffers.values, encoding.observation_size, [0], [len(options)], options)
        logits = np.array(policy.evaluator.judge(*seen)[0])
        chances = np.exp(logits - np.logaddexp.reduce(logits))
        return dict(zip(options, chances.tolist(), strict=True))

    found: dict[int, float] = {}
    drafts: list[tuple[float, list[int]]] = [(-1.0, [])]
    asked = 0
    while drafts and len(found) < most:
        debt, actions = heapq.heappop(drafts)
        if found and -debt < least * max(found.values()):
            break
        row.begin_move(sampler)
        move = [NO_MOVE, *map(row.advance, actions)][-1]
        if move != NO_MOVE:
            found[move] = found.get(move, 0.0) - debt
        elif not found or (asked < MOST_DRAFTS and time.perf_counter() < deadline):
            asked += 1
            for action, chance in next_chances().items():
                heapq.heappush(drafts, (debt * chance, [*actions, action]))
    return sorted(found.items(), key=lambda pair: -pair[1])


class NetworkAgent:
    """It proposes no deals, and refuses them."""

    def __init__(self, policy: Policy, seed: int) -> None:
        self.policy = policy
        self._random = np.random.default_rng(seed)
        self.sampler = new_sampler(policy, self._random)

    def choose(self, game: Game) -> Move:
        match = match_to_decide(game)
        self.policy.check_title(game.title)
        runner = idle_runner(self.sampler.encoding, 1, match)
        return listed_move(match, runner.choose(match, self.sampler))

    def alternatives(self, game: Game, most: int) -> list[tuple[Move, float]]:
        match = match_to_decide(game)
        self.policy.check_title(game.title)
        if (move := plain_move(match, self.policy.is_frozen)) != NO_MOVE:
            return [(listed_move(match, move), 1.0)]
        moves = likeliest_moves(self.policy, match, most)
        return [(listed_move(match, move), min(chance, 1.0)) for move, chance in moves]

    def __getstate__(self) -> tuple[Any, ...]:
        return self.policy, self._random, self.sampler.noises[self.sampler.used :]

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self.policy, self._random, noises = state
        self.sampler = new_sampler(self.policy, self._random)
        self.sampler.noises = list(noises)
