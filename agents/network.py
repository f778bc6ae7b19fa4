"""The network of a trained agent. It suits any title, since it needs only the encoding's sizes."""

import torch
from torch import Tensor, nn

from gym18xx.envs.encoding.base import Encoding
from gym18xx.envs.encoding.registry import find_encoding

MASKED = -1e8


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
    def __init__(self, encoding: Encoding, width: int, depth: int) -> None:
        super().__init__()
        self.title = encoding.title_id
        self.version = encoding.version
        self.width = width
        self.depth = depth
        self.trunk = Trunk(encoding.observation_size, width, depth)
        self.policy = nn.Linear(width, encoding.action_count)
        self.value = nn.Linear(width, 1)
        # An untrained network then plays uniformly, and expects nothing.
        for head in (self.policy, self.value):
            nn.init.normal_(head.weight, std=0.001)
            nn.init.zeros_(head.bias)

    @property
    def encoding(self) -> Encoding:
        return find_encoding(self.title, self.version)

    def forward(self, observation: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        """Return the masked logits, and the value for the observing seat."""
        features = self.trunk(observation)
        logits = self.policy(features).masked_fill(~mask, MASKED)
        return logits, self.value(features).squeeze(-1)
