"""Tries the network's likeliest moves on copies of the game, and sees what it makes of each."""

import math
import time
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from gym18xx.agents.network.architecture import WIN, WORTH
from gym18xx.agents.network.policy import Policy
from gym18xx.agents.network_agent import likeliest_moves, sampler_for
from gym18xx.agents.options import Options
from gym18xx.agents.runner import Runner, Sampler, Turn, plain_move
from gym18xx.agents.runners import idle_runner
from gym18xx.agents.scripted import named_bot
from gym18xx.agents.win_chances import critic_for, win_chances
from gym18xx.envs.engine.bot import Bot, mix
from gym18xx.envs.engine.match import Match
from gym18xx.envs.engine.moves import NO_MOVE
from gym18xx.envs.game import Game, match_to_decide
from gym18xx.envs.move import Move, listed_move
from gym18xx.envs.rewards import scores_of, win_shares, worth_shares

MOST_MOVES = 6
LEAST_ODDS = 0.02  # of a move that is tried, against the likeliest
BATCH = 18  # simulations that share each call of the network
DEPTH = 12  # actions of the searching seat in a simulation
TEMPERATURE = 0.4
WIN_WEIGHT = 0.3
TRUST = 0.008  # the gain in value that makes up for e times less chance, after one batch
HOPELESS = 8.0  # a move this far behind, in the logarithm of its chance, is tried no further


class SearchOptions(Options):
    ms: float = Field(default=100, gt=0, le=3_600_000)
    simulations: int | None = Field(default=None, ge=1, le=1_000_000)
    rivals: Literal["network", "heuristic"] = "network"
    network: str | None = None
    module: str | None = None


def _final_value(match: Match, seat: int) -> float:
    scores = scores_of(match.state)
    return worth_shares(scores)[seat] * len(scores) + WIN_WEIGHT * win_shares(scores)[seat]


class SearchAgent:
    """Each seat of a simulation plays for itself, and only the searcher's own value is read."""

    def __init__(self, policy: Policy, options: SearchOptions, seed: int) -> None:
        self.policy = policy
        self.options = options
        self.seed = seed
        self.positions = 0  # that the network has judged in simulations
        self._last: tuple[object, list[tuple[int, float]]] = (None, [])

    def choose(self, game: Game) -> Move:
        return self.alternatives(game, 1)[0][0]

    def chances(self, game: Game) -> list[tuple[Move, float]]:
        return self.alternatives(game, MOST_MOVES)

    def win_chances(self, game: Game) -> list[float]:
        return win_chances(self.policy, [game])[0]

    def alternatives(self, game: Game, most: int) -> list[tuple[Move, float]]:
        started, match = time.perf_counter(), match_to_decide(game)
        self.policy.check_title(game.title)
        if (move := plain_move(match, self.policy.is_frozen, self.policy.deals)) != NO_MOVE:
            return [(listed_move(match, move), 1.0)]
        view = match.view(game.to_act)
        position = (game.players, game.variants, view.seed, view.history.to_list())
        if position != self._last[0]:
            self._last = position, self._think(view, started)
        return [(listed_move(match, move), chance) for move, chance in self._last[1][:most]]

    def _think(self, match: Match, started: float) -> list[tuple[int, float]]:
        left = self.options.simulations or math.inf
        deadline = math.inf if left < math.inf else started + self.options.ms / 1000
        most = int(min(MOST_MOVES, left))
        likely = likeliest_moves(self.policy, match, most, LEAST_ODDS, deadline)
        moves, priors = [move for move, _ in likely], np.log([chance for _, chance in likely])
        scores, gains, evidence = priors.copy(), np.zeros(len(moves)), 0.0
        alive = np.arange(len(moves))
        while 1 < len(alive) <= left and time.perf_counter() < deadline:
            seed = mix(mix(self.seed, match.history.count), int(evidence * DEPTH))
            copies = int(min(BATCH, left)) // len(alive)
            left -= copies * len(alive)
            values = self._simulate(
                match, [moves[index] for index in alive], copies, seed, deadline
            )
            if values.size == 0:
                break
            # The network's errors differ from one position to the next, so all of them count.
            gains[alive] += values.sum(1) / DEPTH
            evidence += values.shape[1] / DEPTH
            change = gains[alive] / evidence * evidence**0.25 / TRUST
            scores[alive] = priors[alive] + change - (priors[alive] + change).max()
            alive = alive[scores[alive] > -HOPELESS]
        chances = np.exp(scores - np.logaddexp.reduce(scores))
        return sorted(zip(moves, chances.tolist(), strict=True), key=lambda pair: -pair[1])

    def _begin(self, match: Match, moves: list[int], copies: int, seed: int) -> Runner:
        """Each move meets the same luck in each copy, so only the moves differ."""
        policy, seat, encoding = self.policy, match.state.to_act, self.policy.network.encoding
        runner, random = idle_runner(encoding, BATCH, match), np.random.default_rng(seed)
        runner.abandon()
        for copy in range(copies):
            noise = random.gumbel(size=encoding.action_count).tolist
            own = sampler_for(policy, TEMPERATURE, noise, True)
            for index, move in enumerate(moves):
                rival: Bot | Sampler = own
                if self.options.rivals == "heuristic":
                    rival = named_bot("heuristic", encoding.title_id, mix(seed, copy))
                twin = match.copy()
                twin.apply(move)
                players = range(match.state.players)
                runner.start(
                    copy * len(moves) + index, twin, [own if n == seat else rival for n in players]
                )
        return runner

    def _simulate(
        self, match: Match, moves: list[int], copies: int, seed: int, deadline: float
    ) -> NDArray[np.float64]:
        """Return each move's values at the seat's next choices, as far as every copy has come."""
        runner, seat = self._begin(match, moves, copies, seed), match.state.to_act
        seen: list[list[float]] = [[] for _ in range(copies * len(moves))]
        while time.perf_counter() < deadline and (turn := runner.decide()) is not None:
            self.positions += len(turn.rows)
            values, picks = self._values(runner, turn, seat), turn.picks
            for index, (row, actor) in enumerate(zip(turn.rows, turn.seats, strict=True)):
                if actor == seat:
                    seen[row].append(values[index][WORTH] + WIN_WEIGHT * values[index][WIN])
                    if len(seen[row]) == DEPTH:
                        picks[index] = -1
            runner.play(turn)
        for row in runner.stopped:
            seen[row] += [_final_value(runner.match(row), seat)] * DEPTH
        depth = min(DEPTH, *map(len, seen))
        table = np.array([values[:depth] for values in seen]).reshape(copies, len(moves), depth)
        return np.asarray(table.mean(0))

    def _values(self, runner: Runner, turn: Turn, seat: int) -> list[list[float]]:
        """Return the values of a turn's observers. Only the seat's own need be right."""
        if self.policy.network.has_values:
            values: list[list[float]] = turn.evaluator.values(turn.judged)[:, 0].tolist()
            return values
        critic = critic_for(None, self.policy.network.title)
        encoding, table = critic.network.encoding, np.zeros((len(turn.rows), 2))
        own = [index for index, actor in enumerate(turn.seats) if actor == seat]
        judge = idle_runner(encoding, BATCH + 1, runner.match(0))  # not the simulations' runner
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
