"""Many games at once. Bots move in the compiled loop, and a network answers in batches."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from gym18xx.agents.network.evaluator import Evaluator
from gym18xx.envs.encoding.base import Encoding
from gym18xx.envs.encoding.chooser import Chooser
from gym18xx.envs.encoding.writer import Writer
from gym18xx.envs.engine.bot import Bot
from gym18xx.envs.engine.match import Match
from gym18xx.envs.engine.moves import NO_MOVE, PASS, REFUSE, at_price, make, price_of
from gym18xx.envs.episode import Buffers


class Sampler:
    """A network in a seat. It takes the action whose logit is highest once noise is added.

    `draw` returns more Gumbel noise. With `by_action` it is called once, for each action's noise.
    A `style`, if it has one, is added to each action's logit.
    """

    def __init__(
        self,
        evaluator: Evaluator,
        temperature: float,
        is_frozen: bool,
        draw: Callable[[], list[float]],
        by_action: bool = False,
    ) -> None:
        self.evaluator: Final = evaluator
        self.encoding: Final[Encoding] = evaluator.encoding
        self.temperature: Final = temperature
        self.opening_temperature = temperature
        self.is_frozen: Final = is_frozen  # it makes no move that a corrected ruling added
        self.draw: Final = draw
        self.by_action: Final = by_action
        self.noises: list[float] = draw() if by_action else []
        self.used: i64 = 0
        self.style: list[float] = []
        self.deals = False  # whether it may propose and accept them
        self.reach = math.inf  # it takes no action whose logit is further below the highest

    def bias(self, action: i64) -> float:
        return self.style[action] if self.style else 0.0

    def noise(self, action: i64) -> float:
        if self.by_action:
            return self.noises[action]
        if self.used == len(self.noises):
            self.noises, self.used = self.draw(), 0
        self.used += 1
        return self.noises[self.used - 1]


def plain_move(match: Match, is_frozen: bool, deals: bool = False) -> i64:
    """Return the move that needs no thought, or NO_MOVE. Our networks refuse every deal."""
    state, legal = match.state, match.state.legal()
    if not deals and legal.has(make(REFUSE)):
        return make(REFUSE)
    if is_frozen and state.asks_by_correction():
        return make(PASS)
    only: i64 = NO_MOVE
    for index in range(legal.count):
        if not (is_frozen and state.added_by_correction(legal.items[index])):
            if only != NO_MOVE:
                return NO_MOVE
            only = legal.items[index]
    return NO_MOVE if match.rules.is_priced(only) else only


class Row:
    """One game of a runner, with the move that a network is making in it."""

    def __init__(self, encoding: Encoding, match: Match, buffers: Buffers, number: i64) -> None:
        size = encoding.observation_size
        self.chooser: Final = Chooser(encoding, match, False, buffers.masks, number)
        self.out: Final = Writer(
            buffers.values, number * size, size, encoding.note_count, buffers.changes
        )
        self.players: list[Bot | Sampler | None] = []
        self.sampler: Sampler | None = None  # whose answer it waits for
        self.plays_on = False
        self.move: i64 = NO_MOVE  # the answer to `Runner.ask`

    def take_up(self, match: Match) -> None:
        self.chooser.match = match
        self.out.erase()

    def begin_move(self, sampler: Sampler) -> None:
        self.chooser.corrections = not sampler.is_frozen
        self.chooser.deals = sampler.deals
        self.chooser.begin_move()

    def advance(self, action: i64) -> i64:
        """Return the move once it is whole, else NO_MOVE. Its price is rounded as in a game."""
        move = self.chooser.advance(action)
        if move == NO_MOVE or price_of(move) == 0:
            return move
        return at_price(
            move, price_of(move) - price_of(move) % self.chooser.match.rules.price_step(move)
        )

    def observe(self, encoding: Encoding) -> None:
        state = self.chooser.match.state
        self.out.begin()
        encoding.observe(state, state.to_act, self.chooser.draft, self.out)


class Turn:
    """One network's decisions. `options` holds the legal actions of each in turn."""

    def __init__(self, evaluator: Evaluator, rows: list[int]) -> None:
        self.evaluator: Final = evaluator
        self.rows: Final = rows
        self.seats: Final[list[int]] = []
        self.counts: Final[list[int]] = []
        self.options: Final[list[int]] = []
        self.picks: Final[list[int]] = []  # the place of each action among its options
        self.chances: Final[list[float]] = []  # of those actions, at a temperature of 1
        self.judged = b""  # for `Evaluator.values`


class Runner:
    """Its encoding must be that of every network in it, or a later version.

    A row is put in `stopped` when its game ends, when a seat that has no player is to act, or when
    it has the answer to `ask`.
    """

    def __init__(self, encoding: Encoding, size: i64, first: Match) -> None:
        self.encoding: Final = encoding
        self.buffers: Final = Buffers(encoding, size)
        self.rows: Final = vec[Row]([Row(encoding, first, self.buffers, n) for n in range(size)])
        self.stopped: Final[list[int]] = []
        self._queues: Final[dict[Evaluator, list[int]]] = {}

    def match(self, number: i64) -> Match:
        return self.rows[number].chooser.match

    def answer(self, number: i64) -> int:
        return self.rows[number].move

    def start(self, number: i64, match: Match, players: list[Bot | Sampler | None]) -> None:
        """Play a match on, with a player for each seat."""
        row = self.rows[number]
        row.take_up(match)
        row.players, row.plays_on = players, True
        self._play_on(number)

    def ask(self, number: i64, match: Match, sampler: Sampler) -> None:
        """Find one move, and leave the match as it is."""
        row = self.rows[number]
        row.plays_on, row.move = False, plain_move(match, sampler.is_frozen, sampler.deals)
        if row.move == NO_MOVE:
            row.take_up(match)
            row.begin_move(sampler)
            row.move = self._settle(number, sampler)
        if row.move != NO_MOVE:
            self.stopped.append(number)

    def choose(self, match: Match, sampler: Sampler) -> int:
        """Return one move, from a runner that has nothing else to do."""
        self._queues.clear()  # of a call that was interrupted
        self.ask(0, match, sampler)
        self.finish()
        self.stopped.clear()
        return self.rows[0].move

    def finish(self) -> None:
        while (turn := self.decide()) is not None:
            self.play(turn)

    def abandon(self) -> None:
        """Drop all the games in progress."""
        self._queues.clear()
        self.stopped.clear()

    def decide(self) -> Turn | None:
        """Ask the network with the most games waiting. Its observations hold until `play`."""
        turn: Turn | None = None
        for evaluator, queue in self._queues.items():
            if turn is None or len(queue) > len(turn.rows):
                turn = Turn(evaluator, queue)
        if turn is None:
            return None
        del self._queues[turn.evaluator]
        for number in turn.rows:
            chooser = self.rows[number].chooser
            turn.seats.append(chooser.match.state.to_act)
            turn.counts.append(chooser.options.count)
            for index in range(chooser.options.count):
                turn.options.append(chooser.options.items[index])
        size, values = self.encoding.observation_size, self.buffers.values
        logits, turn.judged = turn.evaluator.judge(
            values, size, turn.rows, turn.counts, turn.options
        )
        first: i64 = 0
        for number in turn.rows:
            first += self._sample(self.rows[number], logits, first, turn)
        return turn

    def _sample(self, row: Row, logits: list[float], first: i64, turn: Turn) -> i64:
        sampler, options = row.sampler, row.chooser.options
        assert sampler is not None
        pick: i64 = 0
        best, most = -math.inf, -math.inf
        for index in range(options.count):
            logits[first + index] += sampler.bias(options.items[index])
            most = max(most, logits[first + index])
        is_opening, total = row.chooser.match.state.is_opening(), 0.0
        temperature = sampler.opening_temperature if is_opening else sampler.temperature
        for index in range(options.count):
            logit = logits[first + index]
            noisy = logit + temperature * sampler.noise(options.items[index])
            if noisy > best and most - logit <= sampler.reach:
                pick, best = index, noisy
            total += math.exp(logit - most)
        turn.picks.append(pick)
        turn.chances.append(math.exp(logits[first + pick] - most) / total if total > 0.0 else 1.0)
        return options.count

    def play(self, turn: Turn) -> None:
        """Take a turn's actions. A row whose pick has been made negative is left as it is."""
        for index, number in enumerate(turn.rows):
            row, pick = self.rows[number], turn.picks[index]
            sampler = row.sampler
            if pick < 0 or sampler is None:
                continue
            row.move = row.advance(row.chooser.options.items[pick])
            if row.move == NO_MOVE:
                row.move = self._settle(number, sampler)
            if row.move == NO_MOVE:
                continue
            if row.plays_on:
                row.chooser.match.apply(row.move)
                self._play_on(number)
            else:
                self.stopped.append(number)

    def _settle(self, number: i64, sampler: Sampler) -> i64:
        """Take the forced actions. Return the move if it is whole, and else queue the row."""
        row = self.rows[number]
        while row.chooser.options.count == 1:
            action = row.chooser.options.items[0]
            sampler.noise(action)  # a seed's games count on one draw for each option
            move = row.advance(action)
            if move != NO_MOVE:
                return move
        row.sampler = sampler
        row.observe(sampler.encoding)
        queue = self._queues.get(sampler.evaluator)
        if queue is None:
            self._queues[sampler.evaluator] = [int(number)]
        else:
            queue.append(number)
        return NO_MOVE

    def _play_on(self, number: i64) -> None:
        row = self.rows[number]
        match = row.chooser.match
        while not match.state.finished:
            player = row.players[match.state.to_act]
            if player is None:
                break
            if isinstance(player, Bot):
                move = player.decide(match.state)
            else:
                move = plain_move(match, player.is_frozen, player.deals)
                if move == NO_MOVE:
                    row.begin_move(player)
                    move = self._settle(number, player)
                if move == NO_MOVE:
                    return
            match.apply(move)
        self.stopped.append(number)
