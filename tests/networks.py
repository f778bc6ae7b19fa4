"""Untrained networks for tests."""

from gym18xx.agents.network.kinds import find_architecture
from gym18xx.agents.network.policy import Policy


def new_policy(title, temperature=1.0, kind="residual", version=0, width=8, depth=0):
    network = find_architecture(kind, title, version, width, depth)
    return Policy(network, network.new_weights(0), temperature)
