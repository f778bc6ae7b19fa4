"""What every network offers, and the plain one, which needs only an encoding's sizes."""

from typing import Literal, NamedTuple

import torch
from torch import Tensor, nn

from gym18xx.envs.encoding.base import Encoding
from gym18xx.envs.encoding.registry import find_encoding

MASKED = -1e8
WORTH, WIN = range(2)  # the two values of a seat


class Judgement(NamedTuple):
    logits: Tensor
    # [games, seats from the observer's on, 2]. WORTH is the seat's final net worth over the mean,
    # less 1, and WIN is its chance to win. Both are 0 for an absent seat.
    values: Tensor
    features: Tensor


class Trunk(nn.Module):
    """A projection of the observation, then residual layers."""

    def __init__(self, inputs: int, width: int, depth: int) -> None:
        super().__init__()
        self.entry = nn.Linear(inputs, width)
        self.layers = nn.ModuleList(
            nn.Sequential(
                nn.LayerNorm(width), nn.Linear(width, width), nn.ReLU(), nn.Linear(width, width)
            )
            for _ in range(depth)
        )
        self.exit = nn.LayerNorm(width)

    def forward(self, observation: Tensor) -> Tensor:
        return self.refine(self.entry(observation))

    def refine(self, hidden: Tensor) -> Tensor:
        for layer in self.layers:
            hidden = hidden + layer(hidden)
        return torch.relu(self.exit(hidden))


class Network(nn.Module):
    kind: Literal["shared", "residual"]  # its name in a config and on a card

    def __init__(self, encoding: Encoding, width: int, depth: int) -> None:
        super().__init__()
        self.title = encoding.title_id
        self.version = encoding.version
        self.width = width
        self.depth = depth

    @property
    def encoding(self) -> Encoding:
        return find_encoding(self.title, self.version)

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    def forward(self, observation: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        """Return the masked logits, and the observing seat's chance to win."""
        logits, values, _ = self.judge(observation, mask)
        return logits, values[:, 0, WIN]

    def judge(self, observation: Tensor, mask: Tensor) -> Judgement:
        raise NotImplementedError


class ResidualNetwork(Network):
    """It values the observer's seat alone."""

    kind = "residual"

    def __init__(self, encoding: Encoding, width: int, depth: int) -> None:
        super().__init__(encoding, width, depth)
        self.trunk = Trunk(encoding.observation_size, width, depth)
        self.policy = nn.Linear(width, encoding.action_count)
        self.value = nn.Linear(width, 2)
        # An untrained network then plays uniformly, and expects nothing.
        for head in (self.policy, self.value):
            nn.init.normal_(head.weight, std=0.001)
            nn.init.zeros_(head.bias)

    def judge(self, observation: Tensor, mask: Tensor) -> Judgement:
        features = self.trunk(observation)
        worth, odds = self.value(features)[:, None].chunk(2, 2)
        values = torch.cat([0.1 * worth, odds.sigmoid()], 2)
        return Judgement(self.policy(features).masked_fill(~mask, MASKED), values, features)
