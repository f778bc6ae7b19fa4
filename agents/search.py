"""Tries the network's likeliest moves on copies of the game, and sees what it makes of each."""

import math
import time
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from gym18xx.agents.checkpoint import Policy
from gym18xx.agents.drawing import consult
from gym18xx.agents.network import WIN, WORTH, Network
from gym18xx.agents.options import Options
from gym18xx.agents.policy import Drafter, check_title, plain_move
from gym18xx.agents.scripted import ScriptedAgent
from gym18xx.envs.engine.bot import Bot, Dice, mix
from gym18xx.envs.engine.match import Match
from gym18xx.envs.engine.moves import NO_MOVE
from gym18xx.envs.game import Game, match_to_decide
from gym18xx.envs.move import Move, listed_move
from gym18xx.envs.rewards import Rewards, scores_of, win_shares, worth_shares
from gym18xx.envs.settings import raw_arrays
from gym18xx.envs.table import Buffers, Table

MOST_MOVES = 6
LEAST_ODDS = 0.04  # of a move that is tried, against the likeliest
LANES = 10  # simulations that share each call of the network
DEPTH = 12  # actions of the searching seat in a simulation
TEMPERATURE = 0.4
WIN_WEIGHT = 0.3
TRUST = 0.008  # the gain in value that makes up for e times less chance, after one wave
HOPELESS = 8.0  # a move this far behind, in the logarithm of its chance, is tried no further


class SearchOptions(Options):
    ms: float = Field(default=100, gt=0, le=3_600_000)
    simulations: int | None = Field(default=None, ge=1, le=1_000_000)
    rivals: Literal["heuristic", "network"] = "heuristic"
    network: str | None = None


def _utility(worth: float, win: float) -> float:
    return worth + WIN_WEIGHT * win


class Wave:
    """Simulations in step. Each move meets the same luck, so only the moves differ."""

    def __init__(
        self,
        network: Network,
        match: Match,
        moves: list[int],
        lanes: int,
        bot: Bot | None,
        seed: int,
    ) -> None:
        self.network, self.bot, self.seat = network, bot, match.state.to_act
        self.move_count, self.copies = len(moves), max(lanes // len(moves), 1)
        self._random = np.random.default_rng(seed)
        size, rewards = self.move_count * self.copies, Rewards("win", 0)
        buffers = Buffers(network.encoding, size)
        self._raw, self._masks = raw_arrays(buffers, size)
        self._bots = [None if seat == self.seat else bot for seat in range(match.state.players)]
        self._dice = [Dice(mix(seed, lane // self.move_count)).state for lane in range(size)]
        self._tables: list[Table] = []
        for lane in range(size):
            twin = match.copy()
            twin.apply(moves[lane % self.move_count])
            self._tables.append(Table(network.encoding, rewards, twin, buffers, lane, deals=False))
            self._tables[lane].catch_up()
        self._values = np.zeros(size)

    def deepen(self, deadline: float) -> NDArray[np.float64] | None:
        """Play every lane to the seat's next choice, and return each move's value there."""
        lanes = [lane for lane in range(len(self._tables)) if self._play_on(lane, deadline)]
        while lanes and time.perf_counter() < deadline:
            masks = self._masks[lanes] != 0
            logits, values = consult(self.network, self._raw[lanes], masks)
            noise = self._random.gumbel(size=(self.copies, logits.shape[1]))
            logits += TEMPERATURE * noise[np.array(lanes) // self.move_count]
            waiting = []
            for lane, action, value in zip(lanes, logits.argmax(1), values[:, 0], strict=True):
                is_own = self._tables[lane].chooser.match.state.to_act == self.seat
                self._tables[lane].step(int(action))
                if is_own:
                    self._values[lane] = _utility(value[WORTH], value[WIN])
                elif self._play_on(lane, deadline):
                    waiting.append(lane)
            lanes = waiting
        return None if lanes else np.asarray(self._values.reshape(self.copies, -1).mean(0))

    def _play_on(self, lane: int, deadline: float) -> bool:
        """Play the bot's moves, and say whether the game goes on."""
        table = self._tables[lane]
        state = table.chooser.match.state
        if time.perf_counter() >= deadline:
            return True
        if self.bot is not None:
            self.bot.dice.state = self._dice[lane]
            table.play_bots(self._bots)
            self._dice[lane] = self.bot.dice.state
        if state.finished:
            scores = scores_of(state)
            worth = worth_shares(scores)[self.seat] * len(scores)
            self._values[lane] = _utility(worth, win_shares(scores)[self.seat])
        else:
            table.observe(state.to_act)
        return not state.finished


class SearchAgent:
    """Each seat of a simulation plays for itself, and only the searcher's own value is read."""

    def __init__(self, policy: Policy, options: SearchOptions, seed: int) -> None:
        self.policy = policy
        self.options = options
        self.seed = seed
        self._rival = ScriptedAgent("heuristic", 0) if options.rivals == "heuristic" else None
        self._last: tuple[object, list[tuple[int, float]]] = (None, [])

    def choose(self, game: Game) -> Move:
        return self.alternatives(game, 1)[0][0]

    def alternatives(self, game: Game, most: int) -> list[tuple[Move, float]]:
        started, match = time.perf_counter(), match_to_decide(game)
        check_title(self.policy, game.title)
        if (move := plain_move(match)) != NO_MOVE:
            return [(listed_move(match, move), 1.0)]
        view = match.view(game.to_act)
        position = (game.players, game.variants, view.seed, view.history.to_list())
        if position != self._last[0]:
            self._last = position, self._think(view, started)
        return [(listed_move(match, move), chance) for move, chance in self._last[1][:most]]

    def _think(self, match: Match, started: float) -> list[tuple[int, float]]:
        network, left = self.policy.network, self.options.simulations or math.inf
        deadline = math.inf if left < math.inf else started + self.options.ms / 1000
        bot = self._rival.bot_for(network.title) if self._rival else None
        likely = Drafter(network, match).likeliest(int(min(MOST_MOVES, left)), LEAST_ODDS, deadline)
        moves, priors = [move for move, _ in likely], np.log([chance for _, chance in likely])
        scores, gains, evidence = priors.copy(), np.zeros(len(moves)), 0.0
        alive = np.arange(len(moves))
        while 1 < len(alive) <= left and time.perf_counter() < deadline:
            seed = mix(mix(self.seed, match.history.count), int(evidence * DEPTH))
            tried = [moves[index] for index in alive]
            wave = Wave(network, match, tried, int(min(LANES, left)), bot, seed)
            left -= wave.move_count * wave.copies
            # The network's errors differ from one position to the next, so all of them count.
            for _ in range(DEPTH):
                if (values := wave.deepen(deadline)) is None:
                    break
                gains[alive] += values / DEPTH
                evidence += 1 / DEPTH
                change = gains[alive] / evidence * min(evidence, 4) ** 0.25 / TRUST
                scores[alive] = priors[alive] + change - (priors[alive] + change).max()
            alive = alive[scores[alive] > -HOPELESS]
        chances = np.exp(scores - np.logaddexp.reduce(scores))
        return sorted(zip(moves, chances.tolist(), strict=True), key=lambda pair: -pair[1])
