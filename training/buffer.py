"""Collects the learner's decisions while a rollout is played. It is compiled."""

from __future__ import annotations

from typing import Final

from librt.vecs import append, vec
from mypy_extensions import i16, i64

from gym18xx.agents.network.architecture import NO_SITE, Architecture
from gym18xx.agents.network.evaluator import Evaluator
from gym18xx.agents.runner import Runner, Turn
from gym18xx.envs.engine.bot import Dice

MOST_SEATS: Final[i64] = 8
DOUBT: Final = 0.15  # an action whose chance is further than this from 1 is always kept
LEAST_KEPT: Final = 0.15
_SIDES: Final[i64] = 1 << 20  # of the die


class Buffer:
    """A sure action has hardly any gradient, so the inputs of a few stand for those of them all.

    `numbers` is the live list of each row's game.
    """

    def __init__(
        self,
        network: Architecture,
        anchor: Evaluator | None,
        runner: Runner,
        numbers: list[int],
        seed: int,
    ) -> None:
        self._anchor: Final = anchor
        self._runner: Final = runner
        self._numbers: Final = numbers
        self._dice: Final = Dice(seed)
        self._places: Final = vec[i64](network.places.tolist())
        self._site_of: Final = vec[i64](network.site_of.tolist())
        self._fact_places: Final = vec[i64](network.fact_places.ravel().tolist())
        self._fact_width: Final[i64] = network.fact_places.shape[1]
        # Of every decision.
        self.seats: Final[list[int]] = []  # a number for each seat of each game
        self.judged: Final[list[bytes]] = []
        # Of those that are kept.
        self.kept: Final[list[int]] = []
        self.weights: Final[list[float]] = []
        self.picks: Final[list[int]] = []
        self.chances: Final[list[float]] = []
        self.counts: Final[list[int]] = []
        self.fact_counts: Final[list[int]] = []
        self.values = vec[i16]()
        self.facts = vec[i16]()
        # Of their options.
        self.actions = vec[i16]()
        self.biases = vec[float]()
        self.anchor_logits: Final[list[float]] = []

    def add(self, turn: Turn) -> None:
        rows: list[int] = []
        options: list[int] = []
        end: i64 = 0
        for index, row in enumerate(turn.rows):
            end += turn.counts[index]
            odds = min(max((1.0 - turn.chances[index]) / DOUBT, LEAST_KEPT), 1.0)
            if float(self._dice.below(_SIDES)) < odds * float(_SIDES):
                self._keep(turn, index, odds)
                rows.append(row)
                options.extend(turn.options[end - turn.counts[index] : end])
            self.seats.append(self._numbers[row] * MOST_SEATS + turn.seats[index])
        self.judged.append(turn.judged)
        if self._anchor is not None and rows:
            raw, size = self._runner.buffers.values, self._runner.encoding.observation_size
            counts = self.counts[-len(rows) :]
            self.anchor_logits.extend(self._anchor.judge(raw, size, rows, counts, options)[0])

    def _keep(self, turn: Turn, index: i64, odds: float) -> None:
        runner = self._runner
        number: i64 = turn.rows[index]
        row, raw = runner.rows[number], runner.buffers.values
        start, options, sampler = (
            number * runner.encoding.observation_size,
            row.chooser.options,
            row.sampler,
        )
        assert sampler is not None
        values, facts, sites = self.values, self.facts, 0
        for place in self._places:
            values = append(values, raw[start + place])
        for option in range(options.count):
            action = options.items[option]
            self.actions = append(self.actions, i16(action))
            self.biases = append(self.biases, sampler.bias(action))
            if self._site_of[action] != NO_SITE:
                sites += 1
                first = self._site_of[action] * self._fact_width
                for fact in range(first, first + self._fact_width):
                    facts = append(facts, raw[start + self._fact_places[fact]])
        self.values, self.facts = values, facts
        self.kept.append(len(self.seats))
        self.weights.append(1.0 / odds)
        self.picks.append(turn.picks[index])
        self.chances.append(turn.chances[index])
        self.counts.append(options.count)
        self.fact_counts.append(sites)
