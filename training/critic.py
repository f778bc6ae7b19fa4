"""A second network that only values positions, and is told who plays each seat.

The policy's own values must guess the rivals from the position, so they reward a move for making
it look like one against weak rivals. And since only the learner runs a critic, it may be wide.
"""

import math
from collections.abc import Sequence
from statistics import fmean

import numpy as np
import torch
from torch import Tensor, nn

from gym18xx.agents.network.architecture import WORTH, Inputs
from gym18xx.agents.network.module import Network, TorchOps
from gym18xx.agents.network.ops import Array
from gym18xx.agents.network.widening import widened
from gym18xx.training.advantages import Trajectories, advantages_and_targets
from gym18xx.training.config import LEARNER, CriticConfig, LeagueConfig
from gym18xx.training.losses import check_finite, value_loss
from gym18xx.training.optimiser import Soap
from gym18xx.training.rollout import NOBODY, Experience, Tables, players_of

TOLD = ("seat_in", "setting")  # the layers that learn of each seat's player, and of the table's
PLAYER_GAIN = 10.0  # those weights start from nothing, so each step must move them further
MOST_ROWS = {"cpu": 512, "cuda": 32_768}  # valued at once


class _ToldOps(TorchOps):
    def linear(self, name: str, inputs: Array) -> Array:
        outputs = super().linear(name, inputs)
        return outputs + self[f"{name}.players"] if name in TOLD else outputs


class CriticNetwork(nn.Module):
    """It starts with the values of the network that it is made from."""

    def __init__(self, start: Network, times: int, players: int, seed: int) -> None:
        super().__init__()
        self.network = Network(*widened(start.architecture, start.weights(), times, seed))
        sizes = (self.network.architecture.initial[f"{name}.bias"].shape for name in TOLD)
        self.of_seat, self.of_table = (nn.Parameter(torch.zeros(players, *size)) for size in sizes)

    def forward(self, raw: Tensor, players: Tensor) -> Tensor:
        architecture, arrays = self.network.architecture, self.network.arrays()
        told = PLAYER_GAIN * (players[..., None] == players.new_tensor(range(len(self.of_seat))))
        arrays["seat_in.players"] = told @ self.of_seat
        arrays["setting.players"] = told.mean(1) @ self.of_table
        none, facts = players.new_zeros(0), told.new_zeros(0, architecture.fact_places.shape[1])
        inputs = Inputs(raw.float().mul_(arrays["scales"]), none, none, facts)
        values: Tensor = architecture.judge(_ToldOps(arrays), inputs).values
        return values


class Replay:
    """The latest rows of some tensors. A batch from one rollout would hold too few games."""

    def __init__(self, size: int) -> None:
        self._size, self._added = size, 0
        self._columns: list[Tensor] = []

    def add(self, columns: Sequence[Tensor]) -> None:
        if not self._columns:
            self._columns = [own.new_empty(self._size, *own.shape[1:]) for own in columns]
        count = min(len(columns[0]), self._size)
        rows = torch.arange(self._added, self._added + count, device=columns[0].device) % self._size
        for kept, new in zip(self._columns, columns, strict=True):
            kept.index_copy_(0, rows, new[-count:])
        self._added += count

    def draw(self, count: int, random: np.random.Generator) -> list[Tensor]:
        drawn = random.integers(min(self._added, self._size), size=count)
        rows = torch.as_tensor(drawn, device=self._columns[0].device)
        return [own.index_select(0, rows) for own in self._columns]


class Critic:
    def __init__(self, start: Network, league: LeagueConfig, own: CriticConfig, seed: int) -> None:
        self.league, self.config, self.device = league, own, start.device
        names = players_of(league)
        self.module = CriticNetwork(start, own.times, len(names) + 1, seed).to(self.device)
        self.optimiser = Soap(self.module.parameters())
        self._learner = names.index(LEARNER) + 1
        self._replay = Replay(own.memory)
        self._random = np.random.default_rng(seed)

    def judge(self, experience: Experience, tables: Tables) -> tuple[Experience, dict[str, float]]:
        """Fill in the advantages and targets, and keep the decisions to learn from.

        The policy's targets are the values among its copies, since it is never told its rivals.
        """
        raw = torch.as_tensor(experience.decisions.values, device=self.device)
        players = torch.as_tensor(tables.players, device=self.device)
        copies = players.where(players == NOBODY, self._learner)
        told, is_mixed = self._values(raw, players), (players != copies).any(1)
        among_copies = told.index_put((is_mixed,), self._values(raw[is_mixed], copies[is_mixed]))
        values = told.cpu().numpy()
        trajectories = Trajectories(tables.seats, tables.outcomes, experience.weights, tables.costs)
        advantages, targets = advantages_and_targets(self.league, trajectories, values)
        rest = (torch.as_tensor(own, device=self.device) for own in (targets, experience.weights))
        self._replay.add([raw, players, *rest])
        figures = {
            f"{name}_error": float(np.square(own - tables.outcomes)[:, 0, WORTH].mean()) ** 0.5
            for name, own in (("critic", values), ("network", experience.targets))
        }
        judged = experience._replace(
            advantages=experience.advantages + advantages, targets=among_copies.cpu().numpy()
        )
        return judged, figures

    @torch.no_grad()
    def _values(self, raw: Tensor, players: Tensor) -> Tensor:
        parts = zip(*(own.split(MOST_ROWS[raw.device.type]) for own in (raw, players)), strict=True)
        return torch.cat([self.module(*part) for part in parts])

    def learn(self, added: int, share_of_rate: float) -> float:
        """Take the steps that `added` more decisions are due. Return their mean loss."""
        losses, size = [], self.league.batch_size
        for _ in range(math.ceil(self.config.reuse * added / size)):
            raw, players, targets, weights = self._replay.draw(size, self._random)
            loss = value_loss(self.module(raw, players), targets, weights)
            check_finite(loss, "league.critic")
            self.optimiser.descend(loss, share_of_rate * self.config.learning_rate)
            losses.append(loss.item())
        return fmean(losses)
