"""The agent that plays by a trained network alone."""

import heapq
import math
import time
from collections.abc import Callable
from functools import partial
from itertools import islice
from typing import Any

import numpy as np

from gym18xx.agents.network.policy import Policy
from gym18xx.agents.runner import Row, Sampler, plain_move
from gym18xx.agents.runners import AT_ONCE, idle_runner
from gym18xx.agents.win_chances import win_chances
from gym18xx.envs.encoding.base import Encoding
from gym18xx.envs.engine.match import Match
from gym18xx.envs.engine.moves import NO_MOVE
from gym18xx.envs.game import Game, match_to_decide
from gym18xx.envs.move import Move, listed_move

MOST_DRAFTS = 24  # half-made moves that one list of likely moves may ask the network about
LEAST_CHANCE = 1e-6  # of a move that `all_moves` lists
NOISE_DRAWN = 256  # at a time


def sampler_for(
    policy: Policy, temperature: float, draw: Callable[[], list[float]], by_action: bool = False
) -> Sampler:
    sampler = Sampler(policy.evaluator, temperature, policy.is_frozen, draw, by_action)
    sampler.deals, sampler.reach = policy.deals, policy.reach
    return sampler


def new_sampler(policy: Policy, random: np.random.Generator) -> Sampler:
    def draw() -> list[float]:
        noise: list[float] = random.gumbel(size=NOISE_DRAWN).tolist()
        return noise

    sampler = sampler_for(policy, policy.temperature, draw)
    sampler.opening_temperature = policy.opening_temperature
    return sampler


def draw_style(encoding: Encoding, spread: float, random: np.random.Generator) -> list[float]:
    """Return likes and dislikes, of whole groups of actions and of single ones."""
    sizes = [count for _, _, count in encoding.action_groups]
    of_groups = np.repeat(random.normal(size=len(sizes)), sizes)
    style: list[float] = (spread * (of_groups + 0.5 * random.normal(size=sum(sizes)))).tolist()
    return style


def _draft(row: Row, sampler: Sampler, actions: list[int]) -> int:
    """Take a move's first actions. Return the move if that is all of it, else NO_MOVE."""
    row.begin_move(sampler)
    return [NO_MOVE, *map(row.advance, actions)][-1]


def _softened(logits: list[float], temperature: float, reach: float) -> list[float]:
    if temperature == 0:
        return [float(place == logits.index(max(logits))) for place in range(len(logits))]
    gaps = max(logits) - np.array(logits)
    weights = np.exp(-gaps / temperature) * (gaps <= reach)
    chances: list[float] = (weights / weights.sum()).tolist()
    return chances


def all_moves(policy: Policy, match: Match) -> list[tuple[int, float]]:
    """Return the chance that an agent plays each move, at each price, likeliest first."""
    encoding, sampler = policy.network.encoding, sampler_for(policy, 0, list)
    runner = idle_runner(encoding, AT_ONCE, match)
    found: dict[int, float] = {}
    drafts: list[tuple[list[int], float]] = [([], 1.0)]
    temperature = policy.opening_temperature if match.state.is_opening() else policy.temperature
    ready = 0  # rows that have the match
    while drafts:
        asked: list[tuple[list[int], float, list[int]]] = []
        while drafts and len(asked) < AT_ONCE:
            (actions, chance), row = drafts.pop(), runner.rows[len(asked)]
            if len(asked) == ready:
                row.take_up(match)
                ready += 1
            if (move := _draft(row, sampler, actions)) != NO_MOVE:
                found[move] = found.get(move, 0.0) + chance
            elif len(options := row.chooser.options.to_list()) == 1:
                drafts.append(([*actions, *options], chance))
            else:
                row.observe(encoding)
                asked.append((actions, chance, options))
        if not asked:
            break
        counts, every = [len(own) for *_, own in asked], [a for *_, own in asked for a in own]
        seen = runner.buffers.values, encoding.observation_size, list(range(len(asked)))
        logits = iter(policy.evaluator.judge(*seen, counts, every)[0])
        for actions, chance, options in asked:
            shares = _softened(list(islice(logits, len(options))), temperature, policy.reach)
            drafts += [
                ([*actions, action], chance * share)
                for action, share in zip(options, shares, strict=True)
                if chance * share >= LEAST_CHANCE
            ]
    total = sum(found.values())
    return sorted(((move, own / total) for move, own in found.items()), key=lambda pair: -pair[1])


def likeliest_moves(
    policy: Policy, match: Match, most: int, least: float = 0.0, deadline: float = math.inf
) -> list[tuple[int, float]]:
    """Return the likeliest whole moves with their chances, down to `least` times the first."""
    encoding, sampler = policy.network.encoding, sampler_for(policy, 0, list)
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
        move = _draft(row, sampler, actions)
        if move != NO_MOVE:
            found[move] = found.get(move, 0.0) - debt
        elif not found or (asked < MOST_DRAFTS and time.perf_counter() < deadline):
            asked += 1
            for action, chance in next_chances().items():
                heapq.heappush(drafts, (debt * chance, [*actions, action]))
    return sorted(found.items(), key=lambda pair: -pair[1])


class NetworkAgent:
    def __init__(self, policy: Policy, seed: int) -> None:
        self.policy = policy
        self._random = np.random.default_rng(seed)
        self.sampler = new_sampler(policy, self._random)

    def choose(self, game: Game) -> Move:
        match = match_to_decide(game)
        self.policy.check_title(game.title)
        runner = idle_runner(self.sampler.encoding, 1, match)
        return listed_move(match, runner.choose(match, self.sampler))

    def chances(self, game: Game) -> list[tuple[Move, float]]:
        return self._weigh(game, partial(all_moves, self.policy))

    def alternatives(self, game: Game, most: int) -> list[tuple[Move, float]]:
        """Unlike `chances`, these are the network's own, before its temperature sharpens them."""
        return self._weigh(game, partial(likeliest_moves, self.policy, most=most))

    def _weigh(
        self, game: Game, find: Callable[[Match], list[tuple[int, float]]]
    ) -> list[tuple[Move, float]]:
        match, policy = match_to_decide(game), self.policy
        policy.check_title(game.title)
        if (move := plain_move(match, policy.is_frozen, policy.deals)) != NO_MOVE:
            return [(listed_move(match, move), 1.0)]
        return [(listed_move(match, move), min(chance, 1.0)) for move, chance in find(match)]

    def win_chances(self, game: Game) -> list[float]:
        return win_chances(self.policy, [game])[0]

    def __getstate__(self) -> tuple[Any, ...]:
        return self.policy, self._random, self.sampler.noises[self.sampler.used :]

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self.policy, self._random, noises = state
        self.sampler = new_sampler(self.policy, self._random)
        self.sampler.noises = list(noises)
