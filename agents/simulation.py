"""Plays on from a position after each of several moves, on copies of the game."""

import time
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gym18xx.agents.network.architecture import WIN, WORTH
from gym18xx.agents.network.policy import Policy
from gym18xx.agents.network_agent import sampler_for
from gym18xx.agents.runner import Runner, Sampler, Turn
from gym18xx.agents.runners import AT_ONCE, idle_runner
from gym18xx.agents.scripted import named_bot
from gym18xx.agents.win_chances import critic_for, values_by_seat
from gym18xx.envs.engine.bot import Bot, mix
from gym18xx.envs.engine.match import Match
from gym18xx.envs.rewards import scores_of, win_shares, worth_shares

WIN_WEIGHT = 0.3
RIVALS_FACTOR = 3.0  # a rival may play otherwise than the network, so its copy chooses more freely
Line = tuple[int, ...]  # a move, with the answer if it is an offer


class Values(NamedTuple):
    """Both are [copies, moves, the seat's next choices], as far as every copy has come."""

    values: NDArray[np.float64]
    is_final: NDArray[np.bool_]  # the game is over, and the value is its true result


def start_copies(
    policy: Policy,
    match: Match,
    lines: Sequence[Line],
    copies: int,
    temperature: float,
    seed: int,
    bot: str | None = None,
    rivals_factor: float = 1.0,
) -> Runner:
    """Each line meets the same luck in each copy, so only the lines differ.

    The rows hold each line's copies in turn. The seats other than the mover's are played by a
    `bot`, or else by the network at `rivals_factor` times the temperature.
    """
    encoding, seat = policy.network.encoding, match.state.to_act
    runner, random = idle_runner(encoding, AT_ONCE, match), np.random.default_rng(seed)
    runner.abandon()
    for copy in range(copies):
        noise = random.gumbel(size=encoding.action_count).tolist
        own = sampler_for(policy, temperature, noise, True)
        others = sampler_for(policy, rivals_factor * temperature, noise, True)
        for number, line in enumerate(lines):
            rival: Bot | Sampler = (
                named_bot(bot, encoding.title_id, mix(seed, copy)) if bot else others
            )
            twin = match.copy()
            for move in line:
                twin.apply(move)
            players = [own if n == seat else rival for n in range(match.state.players)]
            runner.start(number * copies + copy, twin, [*players])
    return runner


class Simulator:
    """Each seat plays for itself, and only the mover's own value is read."""

    def __init__(self, policy: Policy, bot: str | None) -> None:
        self.policy, self.bot = policy, bot
        self.positions = 0  # that the network has judged

    def values(
        self,
        match: Match,
        moves: Sequence[int],
        depth: int,
        temperature: float,
        seed: int,
        deadline: float,
        copies: int = 1,
    ) -> Values:
        lines, seat = [(move,) for move in moves], match.state.to_act
        runner = start_copies(
            self.policy, match, lines, copies, temperature, seed, self.bot, RIVALS_FACTOR
        )
        seen: list[list[float]] = [[] for _ in range(len(moves) * copies)]
        while time.perf_counter() < deadline and (turn := runner.decide()) is not None:
            self.positions += len(turn.rows)
            values, picks = self._judge(runner, turn, seat), turn.picks
            for index, (row, actor) in enumerate(zip(turn.rows, turn.seats, strict=True)):
                if actor == seat:
                    seen[row].append(values[index][WORTH] + WIN_WEIGHT * values[index][WIN])
                    if len(seen[row]) == depth:
                        picks[index] = -1
            runner.play(turn)
        counts = np.array([len(values) for values in seen])
        for row in runner.stopped:
            scores = scores_of(runner.match(row).state)
            worth, win = worth_shares(scores)[seat] * len(scores), win_shares(scores)[seat]
            seen[row] += [worth + WIN_WEIGHT * win] * depth
        runner.abandon()
        depth = min(depth, *map(len, seen))
        shape = len(moves), copies, depth
        return Values(
            np.reshape([own[:depth] for own in seen], shape).swapaxes(0, 1),
            (np.arange(depth) >= counts[:, None]).reshape(shape).swapaxes(0, 1),
        )

    def after_turn(self, match: Match, moves: Sequence[int], deadline: float) -> list[float]:
        """Return the mover's value once its turn is over, or nothing if time runs out.

        Positions at one point of the game share most of the network's error.
        """
        policy, seat = self.policy, match.state.to_act
        runner = idle_runner(policy.network.encoding, AT_ONCE, match)
        own = sampler_for(policy, 0, ([0.0] * policy.network.encoding.action_count).copy, True)
        twins = [match.copy() for _ in moves]
        runner.abandon()
        for row, (twin, move) in enumerate(zip(twins, moves, strict=True)):
            twin.apply(move)
            runner.start(row, twin, [own if n == seat else None for n in range(twin.state.players)])
        while (is_in_time := time.perf_counter() < deadline) and (turn := runner.decide()):
            self.positions += len(turn.rows)
            runner.play(turn)
        if not is_in_time:
            return []
        self.positions += len(twins)
        tables = values_by_seat(critic_for(policy, policy.network.title), twins)
        return [float(own[seat, WORTH] + WIN_WEIGHT * own[seat, WIN]) for own in tables]

    def _judge(self, runner: Runner, turn: Turn, seat: int) -> list[list[float]]:
        """Return the values of a turn's observers. Only the seat's own need be right."""
        if self.policy.network.has_values:
            values: list[list[float]] = turn.evaluator.values(turn.judged)[:, 0].tolist()
            return values
        critic = critic_for(None, self.policy.network.title)
        encoding, table = critic.network.encoding, np.zeros((len(turn.rows), 2))
        own = [index for index, actor in enumerate(turn.seats) if actor == seat]
        judge = idle_runner(encoding, AT_ONCE + 1, runner.match(0))  # not the simulations' runner
        for index in own:
            chooser, row = runner.rows[turn.rows[index]].chooser, judge.rows[index]
            row.take_up(chooser.match)
            row.out.begin()
            encoding.observe(chooser.match.state, seat, chooser.draft, row.out)
        if own:
            seen = judge.buffers.values, encoding.observation_size, own
            judged = critic.evaluator.judge(*seen, [1] * len(own), [0] * len(own))[1]
            table[own] = critic.evaluator.values(judged)[:, 0]
        values = table.tolist()
        return values
