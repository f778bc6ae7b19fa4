"""Masked PPO over every seat that the learner holds."""

from collections import deque
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from itertools import islice
from statistics import fmean

import numpy as np
import torch
from torch import Tensor

from gym18xx.agents.network.module import Network
from gym18xx.agents.network.policy import Policy
from gym18xx.envs.engine.errors import InputError
from gym18xx.envs.rewards import win_shares
from gym18xx.training.branch_loss import branch_loss
from gym18xx.training.branching import Comparisons, join_comparisons
from gym18xx.training.config import LEARNER, LeagueConfig
from gym18xx.training.losses import check_finite, log_chances, picked, value_loss
from gym18xx.training.optimiser import Soap
from gym18xx.training.outcomes import MOST_EMPTY_GAMES
from gym18xx.training.rollout import Experience, join_experience, play_rollout
from gym18xx.training.runtime.meter import METER
from gym18xx.training.runtime.workers import Workers
from gym18xx.training.schedule import Result, Schedule

FIRST_GUESS = 600  # of the learner's decisions in a game
RECENT_SEATS = 1_000
MOST_ADVANTAGE = 5.0
MOST_RATIO = 3.0  # keeps one rare action from swamping its batch
FIGURES = ("entropy", "value_loss", "kl", "anchor_kl")


class PPO:
    """Workers play the next rollouts while it learns, so they lag by an update or two."""

    def __init__(
        self,
        network: Network,
        config: LeagueConfig,
        schedule: Schedule,
        workers: Workers,
        rivals: Callable[[], Mapping[str, Policy]],
    ) -> None:
        self.network = network
        self.config = config
        self.workers = workers
        self.optimiser = Soap(network.parameters())
        self.games = self.steps = 0
        self._random = np.random.default_rng(schedule.seed)
        self._edges: dict[str, deque[float]] = {}
        schedule = replace(
            schedule, **config.model_dump(include={"style", "alike", "opening_moves"})
        )
        play, jobs = partial(play_rollout, config, schedule), self._jobs(schedule, rivals)
        self._rollouts = METER.map(workers, play, jobs, ahead=2)

    def _jobs(
        self, schedule: Schedule, rivals: Callable[[], Mapping[str, Policy]]
    ) -> Iterator[tuple[Mapping[str, Policy], range]]:
        first, wanted = 0, self.config.games * self.config.rollout
        guess = min(FIRST_GUESS, schedule.setups[0].max_moves)
        while True:
            length = max(self.steps / self.games, 1) if self.games else guess
            numbers = range(first, first := first + max(round(wanted / length), 1))
            learner = Policy(self.network.architecture, self.network.weights(), 1.0)
            yield {**rivals(), LEARNER: learner}, numbers

    def improve(self, rate: float) -> tuple[int, dict[str, float]]:
        """Learn from a rollout of each worker's. Return their steps, and figures for the log."""
        rollouts = list(islice(self._rollouts, self.workers.count))
        steps = sum(rollout.steps for rollout in rollouts)
        self.steps += steps
        for rollout in rollouts:
            self._count(rollout.results)
        if not self.steps and self.games >= MOST_EMPTY_GAMES:
            raise InputError("No game lasts until the learner's first choice. Raise max_moves.")
        parts = [rollout.experience for rollout in rollouts if rollout.experience is not None]
        compared = [one.comparisons for one in rollouts if one.comparisons is not None]
        figures: dict[str, float] = {}
        if compared and any(len(part.picks) for part in parts):
            figures = self._learn_compared(join_experience(parts), join_comparisons(compared), rate)
        elif parts and not self.config.branches:
            figures = self._learn(join_experience(parts), rate)
        figures["stalled"] = fmean(own.is_stalled for one in rollouts for own in one.results)
        figures |= {f"edge/{name}": float(np.mean(edges)) for name, edges in self._edges.items()}
        return steps, figures

    def _count(self, results: list[Result]) -> None:
        """Note how much more often than each kind of opponent the learner wins at its tables."""
        self.games += len(results)
        for _, names, scores, *_ in results:
            wins, seats = np.array(win_shares(scores)), np.array(names)
            for name in sorted(set(names) - {LEARNER}):
                edge = wins[seats == LEARNER].mean() - wins[seats == name].mean()
                self._edges.setdefault(name, deque(maxlen=RECENT_SEATS)).append(edge)

    def _learn(self, experience: Experience, rate: float) -> dict[str, float]:
        size, gains, weights = len(experience.picks), experience.advantages, experience.weights
        if size < 2:
            return {}
        gains = gains - np.average(gains, weights=weights)
        spread = float(np.average(gains**2, weights=weights)) ** 0.5 + 1e-6
        scaled = (gains / spread).clip(-MOST_ADVANTAGE, MOST_ADVANTAGE)
        experience = experience._replace(advantages=scaled, weights=weights / weights.mean())
        figures = []
        for _ in range(self.config.epochs):
            order = self._random.permutation(size)
            for rows in np.array_split(order, max(size // self.config.batch_size, 1)):
                loss, parts = self._loss(experience.take(rows))
                check_finite(loss, "league")
                self.optimiser.descend(loss, rate)
                figures.append(parts)
        return dict(zip(FIGURES, np.mean(figures, 0).tolist(), strict=True)) | {
            "advantage_spread": spread,
            "kept": 1 / float(weights.mean()),
        }

    def _loss(self, batch: Experience) -> tuple[Tensor, list[float]]:
        config, device = self.config, self.network.device
        counts = torch.as_tensor(batch.decisions.counts, device=device)
        biases, anchor_logits, picks, chances, advantages, targets, weights, value_weights = (
            torch.as_tensor(array, device=device) for array in batch[1:]
        )
        (logits, values, _), inputs = self.network.judge(batch.decisions)
        weights, rows, size = weights / len(picks), inputs.rows, len(picks)
        logs, entropies = log_chances(logits + biases, rows, size)
        ratios = logs.index_select(0, picked(counts, picks)).exp() / chances
        clipped = ratios.clamp(1 - config.clip_range, 1 + config.clip_range)
        gains = torch.minimum(ratios.clamp(max=MOST_RATIO) * advantages, clipped * advantages)
        entropy, error = weights @ entropies, value_loss(values, targets, value_weights)
        loss = config.value_weight * error - weights @ gains - config.entropy * entropy
        if config.exploration:
            # Unlike entropy, this pushes an action up no less for being very unlikely.
            loss = loss - config.exploration * (weights / counts)[rows] @ logs
        apart = logs.new_zeros(())
        if config.anchor_weight:
            anchored = log_chances(anchor_logits + biases, rows, size)[0]
            apart = weights[rows] @ (logs.exp() * (logs - anchored))
        drift = weights @ (ratios - 1 - ratios.log())
        figures = [entropy.item(), error.item(), drift.item(), apart.item()]
        return loss + config.anchor_weight * apart, figures

    def _learn_compared(
        self, experience: Experience, comparisons: Comparisons, rate: float
    ) -> dict[str, float]:
        """The policy learns from the branches alone, and the values from the whole games."""
        config, network = self.config, self.network
        sizes, figures = (len(comparisons.picks), len(experience.picks)), []
        count = max(min(sizes) // config.batch_size, 1)
        for _ in range(config.epochs):
            orders = (np.array_split(self._random.permutation(size), count) for size in sizes)
            for rows, others in zip(*orders, strict=True):
                loss, parts = branch_loss(network, comparisons.take(rows), config.entropy)
                batch = experience.take(others)
                targets, weights = (
                    torch.as_tensor(array, device=network.device)
                    for array in (batch.targets, batch.value_weights)
                )
                error = value_loss(network.judge(batch.decisions)[0].values, targets, weights)
                check_finite(loss := loss + config.value_weight * error, "league")
                self.optimiser.descend(loss, rate)
                figures.append(parts | {"value_loss": error.item()})
        return {name: fmean(own[name] for own in figures) for name in figures[0]}
