"""Chooses which moves to simulate, and weighs what comes of them against the network's chances."""

import math
import time
from functools import partial
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from gym18xx.agents.gains import Gains
from gym18xx.agents.network.policy import Policy
from gym18xx.agents.network_agent import likeliest_moves
from gym18xx.agents.options import Options
from gym18xx.agents.runner import plain_move
from gym18xx.agents.simulation import Simulator
from gym18xx.agents.win_chances import win_chances
from gym18xx.envs.engine.bot import mix
from gym18xx.envs.engine.match import Match
from gym18xx.envs.engine.moves import NO_MOVE, at_price, price_of, top_price_of
from gym18xx.envs.game import Game, match_to_decide
from gym18xx.envs.move import Move, listed_move

MOST_MOVES = 6
LEAST_ODDS = 0.01  # of a likely move, against the likeliest. Every other counts as having these.
# One long simulation tells more than several short ones, which repeat the network's errors.
DEPTH = 32  # actions of the searching seat in a simulation, at first
MOST_DEPTH = 96
BATCHES_AT_A_DEPTH = 4
TEMPERATURE = 0.3
HOPELESS = 8.0  # a move this far behind, in the logarithm of its chance, is tried no further
# An unlikely move is simulated in full if a glance puts it this far ahead of the likeliest.
GLANCE_GAIN, MOST_UNLIKELY = 0.004, 2
BATCH = 8  # copies that share each call of the network
GLANCE_TIME = 0.2  # of the whole
# In the last rounds a simulation runs to the true scores, which need far less margin.
END_DEPTH, END_TRUST, END_BATCH = 400, 0.0004, 6


class SearchOptions(Options):
    ms: float = Field(default=100, gt=0, le=3_600_000)
    simulations: int | None = Field(default=None, ge=1, le=1_000_000)
    rivals: Literal["network", "heuristic"] = "network"
    network: str | None = None
    module: str | None = None


def _other_moves(policy: Policy, match: Match, known: list[int]) -> list[int]:
    """List the moves that the network could also make, each at both ends of its prices."""
    state = match.state
    moves = [
        at_price(move, price)
        for move in state.legal().to_list()
        if policy.deals or not state.needs_consent(move)
        if not (policy.is_frozen and state.added_by_correction(move))
        for price in (price_of(move), max(price_of(move), top_price_of(move)))
    ]
    return [move for move in dict.fromkeys(moves) if move not in known]


class _Search:
    """One position's search. `moves` are in the running, and `priors` are their log-chances."""

    def __init__(
        self, simulator: Simulator, options: SearchOptions, match: Match, seed: int, started: float
    ) -> None:
        self.left = options.simulations or math.inf
        self.deadline = math.inf if self.left < math.inf else started + options.ms / 1000
        self.glance_deadline = started + GLANCE_TIME * (self.deadline - started)
        self.seed = mix(seed, match.history.count)
        self.simulate = partial(simulator.values, match)
        self.after_turn = partial(simulator.after_turn, match)
        most, policy = int(min(MOST_MOVES, self.left)), simulator.policy
        likely = likeliest_moves(policy, match, most, LEAST_ODDS, self.deadline)
        self.moves = [move for move, _ in likely]
        self.priors = [math.log(chance) for _, chance in likely]
        others = _other_moves(policy, match, self.moves)
        # Time may run out first, and then no kind of move should always be the one left out.
        self.others: list[int] = np.random.default_rng(self.seed).permutation(others).tolist()

    def _admit(self, moves: list[int]) -> None:
        self.moves += moves
        self.priors += [self.priors[0] + math.log(LEAST_ODDS)] * len(moves)

    def _glance(self) -> list[tuple[float, int]]:
        """Return the unlikely moves, best first, with their gains over the likeliest."""
        found: list[tuple[float, int]] = []
        for first in range(0, len(self.others), BATCH - 1):
            moves = [self.moves[0], *self.others[first : first + BATCH - 1]]
            if not (values := self.after_turn(moves, self.glance_deadline)):
                break
            found += zip((value - values[0] for value in values[1:]), moves[1:], strict=True)
        return sorted(found, reverse=True)

    def to_the_end(self) -> NDArray[np.float64]:
        """Return the moves' scores. All seats take their best actions, so one copy will do."""
        results: list[float] = []
        batch, waiting = list(self.moves), None
        while batch:
            found = self.simulate(batch, END_DEPTH, 0, self.seed, self.deadline)
            if (values := found.values[0]).shape[1] < END_DEPTH:
                if values.size and not results:
                    gains = Gains(len(batch), DEPTH)
                    gains.add(np.arange(len(batch)), found)
                    return self.priors + gains.log_odds()
                break
            self._admit(batch if results else [])
            results += values[:, -1].tolist()
            self.left -= len(batch)
            if waiting is None:
                self.glance_deadline = self.deadline
                waiting = [move for _, move in self._glance()] if self.left > 0 else []
            size = int(min(END_BATCH, self.left))
            batch, waiting = waiting[:size], waiting[size:]
        return np.asarray(np.add(self.priors, np.divide(results or 0.0, END_TRUST)))

    def ahead(self) -> NDArray[np.float64]:
        """Return the moves' scores, after batches of simulations among those that keep up."""
        if self.left >= BATCH:
            self._admit(
                [move for gain, move in self._glance()[:MOST_UNLIKELY] if gain > GLANCE_GAIN]
            )
        gains, alive = Gains(len(self.moves), DEPTH), np.arange(len(self.moves))
        scores, batches = np.array(self.priors), 0
        while 1 < len(alive) <= self.left and time.perf_counter() < self.deadline:
            copies = int(min(math.ceil(BATCH / len(alive)), self.left / len(alive)))
            self.left -= copies * len(alive)
            depth = min(DEPTH * (1 + batches // BATCHES_AT_A_DEPTH), MOST_DEPTH)
            moves, seed = [self.moves[index] for index in alive], mix(self.seed, batches)
            gains.add(alive, self.simulate(moves, depth, TEMPERATURE, seed, self.deadline, copies))
            scores, batches = self.priors + gains.log_odds(), batches + 1
            # The likeliest move stays, as the others are measured against it.
            alive = alive[(scores[alive] > scores.max() - HOPELESS) | (alive == 0)]
        return scores


class SearchAgent:
    def __init__(self, policy: Policy, options: SearchOptions, seed: int) -> None:
        self.policy = policy
        self.options = options
        self.seed = seed
        self.simulator = Simulator(policy, None if options.rivals == "network" else options.rivals)
        self._last: tuple[object, list[tuple[int, float]]] = (None, [])

    def choose(self, game: Game) -> Move:
        return self.alternatives(game, 1)[0][0]

    def chances(self, game: Game) -> list[tuple[Move, float]]:
        return self.alternatives(game, None)

    def win_chances(self, game: Game) -> list[float]:
        return win_chances(self.policy, [game])[0]

    def alternatives(self, game: Game, most: int | None) -> list[tuple[Move, float]]:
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
        search = _Search(self.simulator, self.options, match, self.seed, started)
        scores = search.to_the_end() if match.state.is_closing() else search.ahead()
        chances = np.exp(scores - np.logaddexp.reduce(scores)).tolist()
        return sorted(zip(search.moves, chances, strict=True), key=lambda pair: -pair[1])
