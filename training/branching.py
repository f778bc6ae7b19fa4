"""Compares actions by playing on after each from one position, as TRPO's *vine* does.

A sampled advantage holds the luck of all that follows, and the error of the value that it starts
from. Branches share both, so their difference is mostly the action's own.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gym18xx.agents.network.architecture import NO_SITE, WIN, WORTH
from gym18xx.agents.network.decisions import Decisions
from gym18xx.agents.runner import Runner, Sampler, Turn
from gym18xx.envs.engine.bot import Bot
from gym18xx.envs.engine.match import Match
from gym18xx.envs.rewards import scores_of
from gym18xx.training.config import LEARNER, LeagueConfig
from gym18xx.training.outcomes import ended_stalled, outcomes_of, stalled_outcomes
from gym18xx.training.schedule import MOST_AT_ONCE, Games, has_stalled

MOST_BRANCHES = 3
NO_BRANCH = -1
DOUBT, LEAST_ODDS = 0.3, 0.03  # a decision is branched as often as its action was unsure
CLOSING_ODDS = 0.5  # the least in the last rounds, where a branch plays to the end
CHOICE_TEMPERATURE = 2.0  # of the actions that are set against the likeliest
THIRD_REACH = 4.0  # a third branch must have a logit this close to the highest
TEMPERATURE = 0.3  # of the play in a branch
MOST_WAITING = 512  # positions, each with a copy of its game


class Comparisons(NamedTuple):
    decisions: Decisions
    logits: NDArray[np.float32]  # by option
    picks: NDArray[np.int64]  # [decisions, branches], the likeliest first
    gains: NDArray[np.float32]  # of each branch over the first
    is_exact: NDArray[np.bool_]  # its branches were played to the end

    def take(self, rows: NDArray[Any]) -> "Comparisons":
        logits = self.logits[self.decisions.options_of(rows)]
        return Comparisons(self.decisions.take(rows), logits, *(own[rows] for own in self[2:]))


def join_comparisons(parts: Sequence[Comparisons]) -> Comparisons:
    decisions, *arrays = zip(*parts, strict=True)
    return Comparisons(Decisions.join(decisions), *map(np.concatenate, arrays))


class _Branch(NamedTuple):
    match: Match  # before the move
    actions: list[int]  # of that move, up to the one that is tried
    players: list[Bot | Sampler | None]
    is_opening: bool
    is_closing: bool
    gains: NDArray[np.float32]  # its one place in `Comparisons.gains`


class Brancher:
    """Each rival keeps its seat in a branch, or else the learner would fit its own play alone."""

    def __init__(self, config: LeagueConfig, games: Games, seed: int) -> None:
        self.config, self.games, self.learner = config, games, games.policies[LEARNER]
        self.runner = runner = games.runner
        self._random = np.random.default_rng(seed)
        self._own = Runner(runner.encoding, MOST_AT_ONCE, runner.match(0))
        self._noises = self._random.gumbel(
            size=(MOST_AT_ONCE, runner.encoding.action_count)
        ).tolist()
        raw: Any = runner.buffers.values
        size = runner.encoding.observation_size
        self._observations = np.frombuffer(raw, np.int16).reshape(-1, size)
        self._parts: list[Comparisons] = []
        self._waiting: list[_Branch] = []

    def add(self, turn: Turn) -> None:
        closing = np.array([self.runner.match(row).state.is_closing() for row in turn.rows])
        odds = ((1 - np.array(turn.chances)) / DOUBT).clip(LEAST_ODDS, 1)
        odds = np.maximum(odds, CLOSING_ODDS * closing) * self.config.branches
        ends = np.cumsum(turn.counts)

        def options_of(index: int) -> list[int]:
            return turn.options[ends[index] - turn.counts[index] : ends[index]]

        late: list[int] = np.flatnonzero(closing).tolist()
        richest = {n: self._richest(turn.rows[n], options_of(n)) for n in late}
        odds[[n for n, sites in richest.items() if sites]] = 1
        chosen: list[int] = np.flatnonzero(self._random.random(len(odds)) < odds).tolist()
        if not chosen:
            return
        rows, counts = [turn.rows[n] for n in chosen], [turn.counts[n] for n in chosen]
        options = [option for n in chosen for option in options_of(n)]
        raw, size = self.runner.buffers.values, self.runner.encoding.observation_size
        logits = np.array(turn.evaluator.judge(raw, size, rows, counts, options)[0], np.float32)
        picks = np.full((len(rows), MOST_BRANCHES), NO_BRANCH)
        gains = np.zeros(picks.shape, np.float32)
        for index, own in enumerate(np.split(logits, np.cumsum(counts)[:-1])):
            chooser, number = self.runner.rows[rows[index]].chooser, chosen[index]
            noises = self._noises[self._random.integers(MOST_AT_ONCE)]
            match, so_far = chooser.match.copy(), chooser.draft.actions.to_list()
            stage = match.state.is_opening(), closing[number]
            for place, pick in enumerate(self._picks_to_try(own, richest.get(number, []))):
                picks[index, place] = pick
                actions = [*so_far, options_of(number)[pick]]
                gain = gains[index, place : place + 1]
                players = self._players(rows[index], noises)
                self._waiting.append(_Branch(match, actions, players, *stage, gain))
        decisions = Decisions.read(self.learner.network, self._observations, rows, counts, options)
        self._parts.append(Comparisons(decisions, logits, picks, gains, closing[chosen]))
        if len(self._waiting) >= MOST_WAITING * MOST_BRANCHES:
            self._play()

    def comparisons(self) -> Comparisons | None:
        self._play()
        if not self._parts:
            return None
        whole = join_comparisons(self._parts)
        return whole._replace(gains=(whole.gains - whole.gains[:, :1]) * (whole.picks != NO_BRANCH))

    def _players(self, row: int, noises: list[float]) -> list[Bot | Sampler | None]:
        """Each action has one noise, and each bot new dice, so the branches meet the same luck."""
        players: list[Bot | Sampler | None] = []
        for seat, like in enumerate(self.runner.rows[row].players):
            if isinstance(like, Sampler):
                sampler = Sampler(like.evaluator, TEMPERATURE, like.is_frozen, lambda: noises, True)
                sampler.deals = like.deals
                players.append(sampler)
            else:
                players.append(self.games.new_bot(row, seat))
        return players

    def _richest(self, row: int, options: list[int]) -> list[int]:
        """Return the picks that would earn most, which a sure policy might never try."""
        network = self.learner.network
        sites = network.site_of[options]
        picks = np.flatnonzero(sites != NO_SITE)
        marks = self._observations[row, network.fact_places[sites[picks], -1:]]
        richest: list[int] = picks[marks.any(1)].tolist()
        return richest

    def _picks_to_try(self, logits: NDArray[np.float32], richest: list[int]) -> list[int]:
        scores = logits / CHOICE_TEMPERATURE + self._random.gumbel(size=len(logits))
        if richest:
            scores[max(richest, key=scores.item)] = scores.max() + 1
        scores[logits.argmax()] = np.inf
        picks: list[int] = np.argsort(-scores)[:MOST_BRANCHES].tolist()
        return picks[:2] + [pick for pick in picks[2:] if logits.max() - logits[pick] < THIRD_REACH]

    def _play(self) -> None:
        """Play each branch for `branch_depth` more decisions of its seat, and note their values."""
        runner, depth, win_weight = self._own, self.config.branch_depth, self.config.win_weight
        playing: dict[int, tuple[_Branch, int, list[float]]] = {}
        steered: set[int] = set()  # the rows that have yet to take their branch's action
        runner.stopped.extend(range(MOST_AT_ONCE))
        while True:
            while runner.stopped:
                if (row := runner.stopped.pop()) in playing:
                    branch, seat, values = playing.pop(row)
                    if len(values) < depth:
                        values += [self._outcome(runner.match(row), seat)] * (depth - len(values))
                    # The nearest values lean towards the network's own errors about the action.
                    branch.gains[0] = np.mean(values[3 * depth // 8 :])
                if self._waiting:
                    branch = self._waiting.pop()
                    state = branch.match.state
                    playing[row] = branch, state.to_act, []
                    steered.add(row)
                    runner.start(row, branch.match.copy(), branch.players)
            if (turn := runner.decide()) is None:
                return
            own, picks = [], turn.picks
            if turn.evaluator is self.learner.evaluator:
                judged = turn.evaluator.values(turn.judged)[:, 0]
                own = (judged[:, WORTH] + win_weight * judged[:, WIN]).tolist()
            for index, (row, actor) in enumerate(zip(turn.rows, turn.seats, strict=True)):
                branch, seat, values = playing[row]
                if row in steered:
                    chooser = runner.rows[row].chooser
                    done = chooser.draft.actions.count
                    picks[index] = chooser.options.to_list().index(branch.actions[done])
                    if done + 1 == len(branch.actions):
                        steered.remove(row)
                elif branch.is_opening and (match := runner.match(row)).state.is_opening():
                    # An opening is played out, or else a seat would gain by putting off its end.
                    if has_stalled(match, self.config.opening_moves):
                        picks[index] = -1
                        runner.stopped.append(row)
                elif actor == seat and not branch.is_closing:
                    values.append(own[index])
                    if len(values) == depth:
                        picks[index] = -1
                        runner.stopped.append(row)
            runner.play(turn)

    def _outcome(self, match: Match, seat: int) -> float:
        state = match.state
        if ended_stalled(match):
            outcome = stalled_outcomes(state.players)[seat, 0]
        else:
            outcome = outcomes_of(scores_of(state), state.seats_from(0))[seat, 0]
        return float(outcome[WORTH] + self.config.win_weight * outcome[WIN])
