"""A user's module's networks."""

from torch import nn


class Net(nn.Module):
    def __init__(self, structure, width, depth):
        super().__init__()
        self.body = nn.Sequential(nn.Linear(structure.observation_size, 5), nn.Dropout(0.5))
        self.head = nn.Linear(5, structure.action_count)
        self.head.bias.requires_grad_(False)

    def forward(self, observations, masks):
        features = self.body(observations).tanh()
        return self.head(features), features


class NoFeatures(Net):
    def forward(self, observations, masks):
        return super().forward(observations, masks)[0]


class NoArguments(nn.Module):
    def __init__(self):
        super().__init__()
