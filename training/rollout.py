"""Plays whole games, and gives each of the learner's decisions the values that followed it."""

from collections.abc import Mapping
from dataclasses import replace
from fnmatch import fnmatch
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gym18xx.agents.network.architecture import WORTH, Architecture
from gym18xx.agents.network.decisions import Decisions
from gym18xx.agents.network.policy import Policy
from gym18xx.envs.engine.bot import mix
from gym18xx.training.advantages import Trajectories, advantages_and_targets, decisions_before
from gym18xx.training.buffer import MOST_SEATS, Buffer
from gym18xx.training.config import LEARNER, LeagueConfig
from gym18xx.training.outcomes import as_each_sees, outcomes_of, stalled_outcomes
from gym18xx.training.schedule import Games, Result, Schedule

LEAST_KEPT = 0.3  # of the steps with the smallest advantages
EARLY = 30  # of a seat's decisions, in which `early_entropy` falls by a factor of e
NOBODY = 0  # in place of an absent seat's player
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
    entropy_weights: NDArray[np.float32]

    def take(self, rows: NDArray[Any]) -> "Experience":
        options = self.decisions.options_of(rows)
        by_option = self.biases[options], self.anchor_logits[options]
        return Experience(self.decisions.take(rows), *by_option, *(own[rows] for own in self[3:]))


class Tables(NamedTuple):
    """What a critic needs of each decision's game."""

    seats: NDArray[np.int64]  # a number for each seat of each game
    outcomes: NDArray[np.float32]
    costs: NDArray[np.float32]
    players: NDArray[np.int64]  # [decisions, seats from the observer's on], from 1 in `players_of`


def players_of(config: LeagueConfig) -> list[str]:
    return sorted({LEARNER, *config.opponents})


class Rollout(NamedTuple):
    experience: Experience | None  # if the learner had a choice
    steps: int
    results: list[Result]
    # With these, the advantages are only bonuses yet, and the targets are the network's values.
    tables: Tables | None = None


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


def fitting(names: list[str], pattern: str) -> NDArray[np.float32]:
    return np.array([fnmatch(name, pattern) for name in names], np.float32)


def bonuses_of(
    config: LeagueConfig, decisions: Decisions, picks: NDArray[Any], names: list[str]
) -> NDArray[np.float32]:
    by_action = np.zeros(len(names), np.float32)
    for pattern, bonus in config.bonus.items():
        by_action += bonus * fitting(names, pattern)
    taken = decisions.actions[np.cumsum(decisions.counts) - decisions.counts + picks]
    return np.asarray(by_action[taken])


def _thin(experience: Experience, random: np.random.Generator) -> Experience:
    """A small advantage has little gradient, so a few of those stand for them all."""
    sizes = np.abs(experience.advantages - experience.advantages.mean())
    odds = (sizes / (sizes.std() + 1e-9)).clip(LEAST_KEPT, 1)
    rows = np.flatnonzero(random.random(len(odds)) < odds)
    return experience._replace(weights=experience.weights / odds, value_weights=1 / odds).take(rows)


def _outcomes_by_seat(results: list[Result]) -> NDArray[np.float32]:
    outcomes = np.zeros((len(results), MOST_SEATS, MOST_SEATS, 2), np.float32)
    for own, result in zip(outcomes, results, strict=True):
        players = len(result.scores)
        own[:players] = (
            stalled_outcomes(players)
            if result.is_stalled
            else outcomes_of(result.scores, result.order)
        )
    return outcomes.reshape(-1, MOST_SEATS, 2)


def _players_by_seat(results: list[Result], names: list[str]) -> NDArray[np.int64]:
    players = np.full((len(results), MOST_SEATS, MOST_SEATS), NOBODY)
    for own, result in zip(players, results, strict=True):
        numbers = np.array([names.index(name) + 1 for name in result.names])
        own[: len(numbers)] = as_each_sees(numbers, result.order)
    return players.reshape(-1, MOST_SEATS)


def shuttles_ahead(
    results: list[Result], seats: NDArray[np.int64], moves: NDArray[np.int64]
) -> NDArray[np.float32]:
    """Count each seat's coming shuttles at each decision, in the shape of its outcomes.

    Only the learner's count. The table's mean is taken off, as it is from a worth.
    """
    counts = np.zeros((len(seats), MOST_SEATS, 2), np.float32)
    for result in results:
        if own := [one for one in result.shuttles if result.names[one.seat] == LEARNER]:
            rows, players = np.flatnonzero(seats // MOST_SEATS == result.number), len(result.names)
            played, by = np.transpose(own)
            seen = as_each_sees(np.eye(players)[:, by] - 1 / players, result.order)
            is_ahead = played >= moves[rows, None, None]
            counts[rows, :, WORTH] = (seen[seats[rows] % MOST_SEATS] * is_ahead).sum(2)
    return counts


def play_rollout(
    config: LeagueConfig, schedule: Schedule, job: tuple[Mapping[str, Policy], range]
) -> Rollout:
    policies, numbers = job
    schedule = replace(schedule, finds_shuttles=config.shuttle_cost > 0)
    learner, games = policies[LEARNER], Games(schedule, policies, numbers, config.games)
    anchor = policies[ANCHOR].evaluator if ANCHOR in policies else None
    seed = mix(schedule.seed, numbers.start)
    buffer = Buffer(learner.network, anchor, games.runner, games.numbers, seed)
    moves: list[int] = []  # how many came before each decision
    for turn in games.turns():
        if turn.evaluator is learner.evaluator:
            buffer.add(turn)
            moves += [games.runner.match(row).history.count for row in turn.rows]
    results, kept = sorted(games.results), np.array(buffer.kept)
    if not buffer.kept:
        return Rollout(None, len(buffer.seats), results)

    values = learner.evaluator.values(b"".join(buffer.judged))
    seats = np.array(buffer.seats)
    rows, seen = seats - numbers.start * MOST_SEATS, values.shape[1]
    outcomes = _outcomes_by_seat(results)[rows, :seen]
    costs = config.shuttle_cost * shuttles_ahead(results, seats, np.array(moves))[:, :seen]
    decisions, picks = decisions_of(buffer, learner.network), np.array(buffer.picks)
    biases: Any = buffer.biases
    earliness = np.exp(-decisions_before(seats)[kept] / EARLY, dtype=np.float32)
    experience = Experience(
        decisions,
        np.frombuffer(biases).astype(np.float32),
        np.array(buffer.anchor_logits or np.zeros(len(biases)), np.float32),
        picks,
        np.array(buffer.chances, np.float32),
        bonuses_of(config, decisions, picks, learner.network.encoding.action_names),
        values[kept],
        np.array(buffer.weights, np.float32),
        np.ones(len(kept), np.float32),
        config.entropy + config.early_entropy * earliness,
    )
    if config.critic:
        players = _players_by_seat(results, players_of(config))[rows[kept], :seen]
        tables = Tables(seats[kept], outcomes[kept], costs[kept], players)
        return Rollout(experience, len(seats), results, tables)
    trajectories = Trajectories(seats, outcomes, np.ones(len(seats), np.float32), costs)
    advantages, targets = advantages_and_targets(config, trajectories, values)
    experience = experience._replace(
        advantages=advantages[kept] + experience.advantages, targets=targets[kept]
    )
    return Rollout(_thin(experience, np.random.default_rng(seed)), len(seats), results)
