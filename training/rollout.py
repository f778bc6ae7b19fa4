"""Plays whole games, and gives each of the learner's decisions the values that followed it."""

from collections.abc import Mapping, Sequence
from fnmatch import fnmatch
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gym18xx.agents.network.architecture import WIN, WORTH, Architecture
from gym18xx.agents.network.decisions import Decisions
from gym18xx.agents.network.policy import Policy
from gym18xx.envs.engine.bot import mix
from gym18xx.training.branching import Brancher, Comparisons
from gym18xx.training.buffer import MOST_SEATS, Buffer
from gym18xx.training.config import LEARNER, LeagueConfig
from gym18xx.training.outcomes import outcomes_of, stalled_outcomes
from gym18xx.training.schedule import Games, Result, Schedule

OVER = -1  # in place of a seat's next decision
LEAST_KEPT = 0.3  # of the steps with the smallest advantages
STAGE = 32  # of a seat's decisions
ANCHOR = "the anchor"  # among a rollout's policies, though it takes no seat


class Experience(NamedTuple):
    """A sample of a rollout's decisions. Each stands for `weights` of them."""

    decisions: Decisions
    biases: NDArray[np.float32]  # by option: what the seat's style added to its logit
    anchor_logits: NDArray[np.float32]  # by option
    picks: NDArray[np.int64]
    chances: NDArray[np.float32]
    advantages: NDArray[np.float32]
    targets: NDArray[np.float32]
    weights: NDArray[np.float32]
    value_weights: NDArray[np.float32]  # the values do not care how sure an action was

    def take(self, rows: NDArray[Any]) -> "Experience":
        options = self.decisions.options_of(rows)
        by_option = self.biases[options], self.anchor_logits[options]
        return Experience(self.decisions.take(rows), *by_option, *(own[rows] for own in self[3:]))


def join_experience(parts: Sequence[Experience]) -> Experience:
    if len(parts) == 1:
        return parts[0]
    decisions, *arrays = zip(*parts, strict=True)
    return Experience(Decisions.join(decisions), *map(np.concatenate, arrays))


class Rollout(NamedTuple):
    experience: Experience | None  # if the learner had a choice
    steps: int
    results: list[Result]
    comparisons: Comparisons | None = None


def lambda_returns(
    values: NDArray[np.float32], outcomes: NDArray[np.float32], nexts: NDArray[np.int64], mix: float
) -> NDArray[np.float32]:
    """`nexts` links each decision to its seat's next one. Nothing is discounted."""
    returns = outcomes.copy()
    linked = np.flatnonzero(nexts != OVER)
    befores = np.full(len(nexts), OVER)
    befores[nexts[linked]] = linked
    later = np.flatnonzero(nexts == OVER)
    while len(later := later[befores[later] != OVER]):
        returns[befores[later]] = (1 - mix) * values[later] + mix * returns[later]
        later = befores[later]
    return returns


def _next_decisions(seats: NDArray[np.int64]) -> NDArray[np.int64]:
    order, nexts = np.argsort(seats, kind="stable"), np.full(len(seats), OVER)
    nexts[order[:-1]] = np.where(seats[order[:-1]] == seats[order[1:]], order[1:], OVER)
    return nexts


def decisions_of(buffer: Buffer, network: Architecture) -> Decisions:
    arrays: Any = buffer.values, buffer.actions, buffer.facts
    values, actions, facts = (np.frombuffer(array, np.int16).copy() for array in arrays)
    return Decisions(
        values.reshape(len(buffer.kept), -1),
        np.array(buffer.counts),
        actions,
        np.array(buffer.fact_counts),
        facts.reshape(sum(buffer.fact_counts), network.fact_places.shape[1]),
    )


def bonuses_of(
    config: LeagueConfig, decisions: Decisions, picks: NDArray[Any], names: list[str]
) -> NDArray[np.float32]:
    by_action = np.zeros(len(names), np.float32)
    for pattern, bonus in config.bonus.items():
        by_action += [bonus * fnmatch(name, pattern) for name in names]
    taken = decisions.actions[np.cumsum(decisions.counts) - decisions.counts + picks]
    return np.asarray(by_action[taken])


def evened(
    advantages: NDArray[np.float32], seats: NDArray[np.int64], power: float
) -> NDArray[np.float32]:
    """Bring the advantages of each stage of the game towards one spread.

    Late ones are far smaller and surer, and would drown among those of the middle game. A stage
    counts a seat's decisions so far, which gives away nothing of what follows.
    """
    order = np.argsort(seats, kind="stable")
    counts = np.empty_like(order)
    counts[order] = np.arange(len(order)) - np.searchsorted(seats[order], seats[order])
    stages, squares = counts // STAGE, advantages**2
    overall = squares.mean() + 1e-12
    own = np.bincount(stages, squares) / np.bincount(stages)
    factors = (overall / (0.9 * own + 0.1 * overall)) ** (power / 2)
    return np.asarray(advantages * factors[stages], np.float32)


def _thin(experience: Experience, random: np.random.Generator) -> Experience:
    """A small advantage has little gradient, so a few of those stand for them all."""
    sizes = np.abs(experience.advantages - experience.advantages.mean())
    odds = (sizes / (sizes.std() + 1e-9)).clip(LEAST_KEPT, 1)
    rows = np.flatnonzero(random.random(len(odds)) < odds)
    return experience._replace(weights=experience.weights / odds, value_weights=1 / odds).take(rows)


def play_rollout(
    config: LeagueConfig, schedule: Schedule, job: tuple[Mapping[str, Policy], range]
) -> Rollout:
    policies, numbers = job
    learner, games = policies[LEARNER], Games(schedule, policies, numbers, config.games)
    anchor = policies[ANCHOR].evaluator if ANCHOR in policies else None
    seed = mix(schedule.seed, numbers.start)
    buffer = Buffer(learner.network, anchor, games.runner, games.numbers, seed)
    brancher = Brancher(config, games, seed + 1) if config.branches else None
    for turn in games.turns():
        if turn.evaluator is learner.evaluator:
            buffer.add(turn)
            if brancher:
                brancher.add(turn)
    results, kept = sorted(games.results), np.array(buffer.kept)
    if not buffer.kept:
        return Rollout(None, len(buffer.seats), results)

    values = learner.evaluator.values(b"".join(buffer.judged))
    finals = np.zeros((len(numbers), MOST_SEATS, *values.shape[1:]), np.float32)
    for final, result in zip(finals, results, strict=True):
        players = len(result.scores)
        seen = (
            stalled_outcomes(players)
            if result.is_stalled
            else outcomes_of(result.scores, result.order)
        )
        final[:players] = seen[:, : values.shape[1]]
    seats = np.array(buffer.seats) - numbers.start * MOST_SEATS
    outcomes, nexts = finals.reshape(-1, *values.shape[1:])[seats], _next_decisions(seats)
    gains = lambda_returns(values[:, 0], outcomes[:, 0], nexts, config.gae_lambda) - values[:, 0]
    advantages = evened(
        gains[:, WORTH] + config.win_weight * gains[:, WIN], seats, config.even_stages
    )
    decisions, picks = decisions_of(buffer, learner.network), np.array(buffer.picks)
    bonuses = bonuses_of(config, decisions, picks, learner.network.encoding.action_names)
    biases: Any = buffer.biases
    experience = Experience(
        decisions,
        np.frombuffer(biases).astype(np.float32),
        np.array(buffer.anchor_logits or np.zeros(len(biases)), np.float32),
        picks,
        np.array(buffer.chances, np.float32),
        advantages[kept] + bonuses,
        lambda_returns(values, outcomes, nexts, config.value_lambda)[kept],
        np.array(buffer.weights, np.float32),
        np.ones(len(kept), np.float32),
    )
    comparisons = brancher.comparisons() if brancher else None
    return Rollout(_thin(experience, np.random.default_rng(seed)), len(seats), results, comparisons)
