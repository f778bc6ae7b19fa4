"""Masked PPO over every seat that the learner holds."""

import time
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from itertools import islice
from statistics import fmean

import numpy as np
import torch
from torch import Tensor

from gym18xx.agents.network.decisions import Decisions
from gym18xx.agents.network.module import Network
from gym18xx.agents.network.policy import Policy
from gym18xx.envs.engine.errors import InputError
from gym18xx.envs.rewards import win_shares
from gym18xx.training.config import LEARNER, LeagueConfig
from gym18xx.training.critic import Critic
from gym18xx.training.losses import check_finite, log_chances, picked, value_loss, variety_loss
from gym18xx.training.optimiser import Soap
from gym18xx.training.outcomes import MOST_EMPTY_GAMES
from gym18xx.training.rollout import Experience, Rollout, Tables, fitting, play_rollout
from gym18xx.training.runtime.meter import METER
from gym18xx.training.runtime.workers import Workers
from gym18xx.training.schedule import Result, Schedule

FIRST_GUESS = 600  # of the learner's decisions in a game
RECENT_SEATS = 1_000
MOST_ADVANTAGE = 5.0
MOST_RATIO = 3.0  # keeps one rare action from swamping its batch


def _join(parts: list[Experience], device: torch.device) -> Experience:
    """The observations are nearly all the bytes, so they go to the device once."""
    decisions, *arrays = zip(*parts, strict=True)
    values = torch.cat([torch.as_tensor(own.values, device=device) for own in decisions])
    rest = Decisions.join([replace(own, values=own.values[:, :0]) for own in decisions])
    return Experience(replace(rest, values=values), *map(np.concatenate, arrays))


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
        self.critic = config.critic and Critic(network, config, config.critic, schedule.seed)
        names = network.architecture.encoding.action_names
        self._varied = [
            (weight, torch.as_tensor(fitting(names, pattern), device=network.device))
            for pattern, weight in config.variety.items()
        ]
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
        started = time.monotonic()
        rollouts = list(islice(self._rollouts, self.workers.count))
        waited = time.monotonic() - started
        steps = sum(rollout.steps for rollout in rollouts)
        self.steps += steps
        for rollout in rollouts:
            self._count(rollout.results)
        if not self.steps and self.games >= MOST_EMPTY_GAMES:
            raise InputError("No game lasts until the learner's first choice. Raise max_moves.")
        figures = self._learn_from(rollouts, rate)
        figures["waiting"] = waited / (time.monotonic() - started)
        figures["stalled"] = fmean(own.is_stalled for one in rollouts for own in one.results)
        figures |= {f"edge/{name}": float(np.mean(edges)) for name, edges in self._edges.items()}
        return steps, figures

    def _learn_from(self, rollouts: list[Rollout], rate: float) -> dict[str, float]:
        if not (parts := [one.experience for one in rollouts if one.experience is not None]):
            return {}
        experience, figures = _join(parts, self.network.device), dict[str, float]()
        if self.critic:
            tables = zip(*(one.tables for one in rollouts if one.tables is not None), strict=True)
            experience, figures = self.critic.judge(
                experience, Tables(*map(np.concatenate, tables))
            )
            share = rate / self.config.learning_rate
            figures["critic_loss"] = self.critic.learn(len(experience.picks), share)
        return figures | self._learn(experience, rate)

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
        count, figures = max(size // self.config.batch_size, 1), []
        for _ in range(self.config.epochs):
            for rows in np.array_split(self._random.permutation(size), count):
                loss, parts = self._loss(experience.take(rows))
                check_finite(loss, "league")
                self.optimiser.descend(loss, rate)
                figures.append(parts)
        return {name: fmean(own[name] for own in figures) for name in figures[0]} | {
            "advantage_spread": spread,
            "kept": 1 / float(weights.mean()),
        }

    def _loss(self, batch: Experience) -> tuple[Tensor, dict[str, float]]:
        config, device = self.config, self.network.device
        counts = torch.as_tensor(batch.decisions.counts, device=device)
        biases, anchor_logits, picks, chances, advantages, targets, *all_weights = (
            torch.as_tensor(array, device=device) for array in batch[1:]
        )
        weights, value_weights, entropy_weights = all_weights
        (logits, values, _), inputs = self.network.judge(batch.decisions)
        weights, rows, size = weights / len(picks), inputs.rows, len(picks)
        logs, entropies = log_chances(logits + biases, rows, size)
        ratios = logs.index_select(0, picked(counts, picks)).exp() / chances
        clipped = ratios.clamp(1 - config.clip_range, 1 + config.clip_range)
        gains = torch.minimum(ratios.clamp(max=MOST_RATIO) * advantages, clipped * advantages)
        entropy, error = weights @ entropies, value_loss(values, targets, value_weights)
        loss = config.value_weight * error - weights @ (gains + entropy_weights * entropies)
        if config.exploration:
            # Unlike entropy, this pushes an action up no less for being very unlikely.
            loss = loss - config.exploration * (weights / counts)[rows] @ logs
        for weight, fits in self._varied:
            loss = loss + weight * variety_loss(logs, fits[inputs.actions], rows, weights)
        apart = logs.new_zeros(())
        if config.anchor_weight:
            anchored = log_chances(anchor_logits + biases, rows, size)[0]
            apart = weights[rows] @ (logs.exp() * (logs - anchored))
        drift = weights @ (ratios - 1 - ratios.log())
        figures = {"entropy": entropy, "value_loss": error, "kl": drift, "anchor_kl": apart}
        return loss + config.anchor_weight * apart, {k: own.item() for k, own in figures.items()}
