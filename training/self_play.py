"""Masked PPO over every seat that the learner holds."""

from collections import deque
from collections.abc import Mapping
from functools import partial

import numpy as np
import torch

from gym18xx.agents.checkpoint import Policy
from gym18xx.agents.network import Network
from gym18xx.envs.rewards import win_shares
from gym18xx.training.config import LeagueConfig
from gym18xx.training.experience import Experience, play_rollout
from gym18xx.training.losses import check_finite, judge_raw, likelihoods, value_loss
from gym18xx.training.matches import portable
from gym18xx.training.meter import METER
from gym18xx.training.optimiser import Soap
from gym18xx.training.room import LEARNER, Ending, Room, Schedule
from gym18xx.training.stalling import stall_loss
from gym18xx.training.workers import Workers

ROOM_GAMES = 10**12  # each room has its own stretch of the schedule
OPENING = 4  # rollouts over which the tables open, so that their games are at different stages
RECENT_SEATS = 1_000
MOST_ADVANTAGE = 5.0


class SelfPlay:
    """Each worker has a room, whose games go on from one rollout to the next."""

    def __init__(
        self, network: Network, config: LeagueConfig, schedule: Schedule, workers: Workers
    ) -> None:
        self.network = network
        self.config = config
        self.schedule = schedule
        self.workers = workers
        self.optimiser = Soap(network.parameters())
        self.rollouts = 0
        self.games = 0
        self._rooms: list[Room] = []
        self._random = np.random.default_rng(schedule.seed)
        self._wins: dict[str, deque[float]] = {}

    def improve(self, rivals: Mapping[str, Policy], rate: float) -> tuple[int, dict[str, float]]:
        """Play a rollout and learn from it. Return its steps, and figures for the log."""
        config, count = self.config, self.workers.count
        for index in range(len(self._rooms), count):
            numbers = range(index * ROOM_GAMES, (index + 1) * ROOM_GAMES)
            self._rooms.append(Room(self.schedule, config.games, numbers))
        self.rollouts += 1
        opened = max(config.games * min(self.rollouts, OPENING) // OPENING, 1)
        policies = portable({**rivals, LEARNER: Policy(self.network, 1.0)})
        play = partial(play_rollout, config, policies, opened)
        rollouts = list(METER.map(self.workers, play, self._rooms[:count]))
        self._rooms[:count] = [rollout.room for rollout in rollouts]
        for rollout in rollouts:
            self._count(rollout.endings)
        parts = [rollout.experience for rollout in rollouts]
        whole = (
            Experience(*map(np.concatenate, zip(*parts, strict=True))) if parts[1:] else parts[0]
        )
        figures = self._learn(whole, rate * opened / config.games)
        figures["stalling"] = float(whole.is_late.mean()) if len(whole.is_late) else 0.0
        figures |= {f"edge/{name}": float(np.mean(edges)) for name, edges in self._wins.items()}
        return sum(rollout.steps for rollout in rollouts), figures

    def _count(self, endings: list[Ending]) -> None:
        """Note how much more often than each kind of opponent the learner wins at its tables."""
        self.games += len(endings)
        for _, names, scores, _ in endings:
            wins, seats = np.array(win_shares(scores)), np.array(names)
            for name in sorted(set(names) - {LEARNER}):
                edge = wins[seats == LEARNER].mean() - wins[seats == name].mean()
                self._wins.setdefault(name, deque(maxlen=RECENT_SEATS)).append(edge)

    def _learn(self, experience: Experience, rate: float) -> dict[str, float]:
        config, device = self.config, self.network.device
        usable = np.flatnonzero(experience.weights)
        if len(usable) < 2:
            return {}
        all_weights, gains = experience.weights[usable], experience.advantages[usable]
        centre = float(np.average(gains, weights=all_weights))
        spread, mean_weight = float(gains.std()) + 1e-6, float(all_weights.mean())
        figures = []
        for _ in range(config.epochs):
            order = self._random.permutation(usable)
            for rows in np.array_split(order, max(len(order) // config.batch_size, 1)):
                batch = (torch.as_tensor(array[rows], device=device) for array in experience)
                raw, masks, actions, chances, advantages, targets, weights, is_late = batch
                logits, values, _ = judge_raw(self.network, raw, masks)
                logs, entropies = likelihoods(logits, masks, actions)
                ratios, weights = logs.exp() / chances, weights / mean_weight
                advantages = ((advantages - centre) / spread).clamp(-MOST_ADVANTAGE, MOST_ADVANTAGE)
                clipped = ratios.clamp(1 - config.clip_range, 1 + config.clip_range)
                # The upper bound keeps one rare action from swamping its batch.
                gain = torch.minimum(ratios.clamp(max=3) * advantages, clipped * advantages)
                entropy, error = (weights * entropies).mean(), value_loss(values, targets)
                loss = config.value_weight * error - (weights * gain).mean()
                loss = loss - config.entropy * entropy
                if is_late.any():
                    stalling = stall_loss(self.network.encoding, logits, is_late)
                    loss = loss + config.stall_weight * stalling
                check_finite(loss, "league")
                self.optimiser.descend(loss, rate)
                drift = (weights * (ratios - 1 - ratios.log())).mean()
                figures.append(
                    [entropy.item(), error.item(), drift.item(), spread, 1 / mean_weight]
                )
        names = ("entropy", "value_loss", "kl", "advantage_spread", "kept")
        return dict(zip(names, np.mean(figures, 0).tolist(), strict=True))
