"""Which games a stage plays, and playing them to their ends on one runner."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from gym18xx.agents.bots.registry import BOT_NAMES
from gym18xx.agents.names import base_of
from gym18xx.agents.network.policy import Policy
from gym18xx.agents.network_agent import draw_style, new_sampler
from gym18xx.agents.runner import Runner, Sampler, Turn
from gym18xx.agents.scripted import named_bot
from gym18xx.envs.engine.bot import Bot, mix
from gym18xx.envs.engine.match import Match, start_match
from gym18xx.envs.engine.moves import PASS, at_price, make, price_of
from gym18xx.envs.engine.position import Position
from gym18xx.envs.rewards import scores_of
from gym18xx.envs.settings import Settings
from gym18xx.training.config import LEARNER
from gym18xx.training.outcomes import ended_stalled
from gym18xx.training.runtime.meter import METER
from gym18xx.training.shuttles import Shuttle, shuttles_of

IDLE_LAPS = 2
OPENING_ROUNDS = 4  # stock rounds. The club player needs three at most.
MOST_AT_ONCE = 64  # games: more would only crowd the processor's cache


def is_bot(name: str) -> bool:
    return base_of(name) in BOT_NAMES


def _is_idle(moves: list[int], last: int, players: int) -> bool:
    """Say whether a move is a pass, or a seat's raise of its own top bid, which waits as well."""
    if price_of(moves[last]) == 0:
        return moves[last] == make(PASS)
    bids = [at for at in range(last) if at_price(moves[at], 0) == at_price(moves[last], 0)]
    return bool(bids) and (last - bids[-1]) % players == 0


def has_stalled(match: Match, most_moves: int) -> bool:
    """A limit on moves alone would leave waiting free until then, and seats would use all of it."""
    moves, players = match.history.to_list(), match.state.players
    laps = range(len(moves) - 1, len(moves) - 1 - IDLE_LAPS * players, -1)
    is_idle = laps[-1] >= 0 and all(_is_idle(moves, last, players) for last in laps)
    is_late = isinstance(match.state, Position) and match.state.turn > OPENING_ROUNDS
    return is_idle or is_late or len(moves) >= most_moves * players


@dataclass(frozen=True)
class Schedule:
    """Game n's set-up, seed and players. The learner has one seat, which rotates."""

    setups: tuple[Settings, ...]
    opponents: Mapping[str, float]  # each other seat is drawn by these weights
    seed: int
    style: float = 0.0  # how far the networks' seats stray from their usual play
    alike: float = 0.0  # the part of the games in which one draw fills all those seats
    opening_moves: int | None = None  # for each seat, before a game is given up as stalled
    finds_shuttles: bool = False

    @cached_property
    def _shares(self) -> list[float]:
        return [weight / sum(self.opponents.values()) for weight in self.opponents.values()]

    def game(self, number: int) -> tuple[Settings, int, list[str]]:
        lap, place = divmod(number, len(self.setups))
        setup, seed = self.setups[place], mix(self.seed, number)
        random = np.random.default_rng(seed)
        drawn = random.choice(len(self._shares), setup.players, p=self._shares)
        if random.random() < self.alike:
            drawn[:] = drawn[0]
        names = [list(self.opponents)[index] for index in drawn]
        names[lap % setup.players] = LEARNER
        return setup, seed, names


class Result(NamedTuple):
    number: int
    names: list[str]
    scores: list[int]
    fingerprint: int  # equal for games with the same moves and scores
    is_stalled: bool  # it never got past its opening
    order: list[int]  # of the seats' turns
    shuttles: list[Shuttle]  # if the schedule asks for them


class Games:
    """Some of a schedule's games. Each one depends on its number alone, and not on the others."""

    def __init__(
        self,
        schedule: Schedule,
        policies: Mapping[str, Policy],
        numbers: range,
        at_once: int = MOST_AT_ONCE,
    ) -> None:
        self.schedule, self.policies = schedule, policies
        self.results: list[Result] = []
        self._waiting = iter(numbers)
        size = min(len(numbers), at_once, MOST_AT_ONCE)
        encodings = (policy.network.encoding for policy in policies.values())
        encoding = max(encodings, key=lambda encoding: encoding.version)
        self.runner = Runner(encoding, size, start_match(schedule.setups[0].rules, 0, 1))
        self.numbers = [0] * size  # of each row's game
        self._names: list[list[str]] = [[] for _ in range(size)]
        self._opening: set[int] = set()  # the rows whose opening is watched

    def turns(self) -> Iterator[Turn]:
        """Yield each network's decisions, before they are played."""
        runner, learner = self.runner, self.policies[LEARNER].evaluator
        for row in range(len(self.numbers)):
            self._start(row)
        while True:
            while runner.stopped:
                self._finish(row := runner.stopped.pop(), runner.match(row))
                self._start(row)
            started = METER.clock()
            if (turn := runner.decide()) is None:
                return
            METER.in_games += 0 if turn.evaluator is learner else METER.clock() - started
            yield turn
            with METER.games():
                self._give_up_stalled(turn)
                runner.play(turn)

    def _give_up_stalled(self, turn: Turn) -> None:
        for row in self._opening.intersection(turn.rows) if self._opening else ():
            match = self.runner.match(row)
            if not match.state.is_opening():
                self._opening.remove(row)
            elif has_stalled(match, self.schedule.opening_moves or 0):
                turn.picks[turn.rows.index(row)] = -1
                self.runner.stopped.append(row)

    def play(self) -> list[Result]:
        for _ in self.turns():
            pass
        return sorted(self.results)

    def _start(self, row: int) -> None:
        if (number := next(self._waiting, None)) is None:
            return
        setup, seed, names = self.schedule.game(number)
        self.numbers[row], self._names[row] = number, names
        if self.schedule.opening_moves:
            self._opening.add(row)
        players: list[Bot | Sampler | None] = [
            self._sampler(self.policies[name], np.random.default_rng(mix(seed, seat)))
            if name in self.policies
            else named_bot(name, self.runner.encoding.title_id, mix(seed, seat) % 2**32)
            for seat, name in enumerate(names)
        ]
        with METER.games():
            self.runner.start(row, start_match(setup.rules, seed, setup.max_moves), players)

    def _sampler(self, policy: Policy, random: np.random.Generator) -> Sampler:
        sampler = new_sampler(policy, random)
        if self.schedule.style:
            # Most seats stray a little, and a few a lot.
            spread = self.schedule.style * random.exponential()
            sampler.style = draw_style(sampler.encoding, spread, random)
        return sampler

    def _finish(self, row: int, match: Match) -> None:
        scores = scores_of(match.state)
        fingerprint = hash((*match.history.to_list(), *scores))
        is_stalled = ended_stalled(match)
        number, names = self.numbers[row], self._names[row]
        order = match.state.seats_from(0)
        shuttles = shuttles_of(match) if self.schedule.finds_shuttles else []
        self.results.append(Result(number, names, scores, fingerprint, is_stalled, order, shuttles))
