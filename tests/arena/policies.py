"""A user's policies."""

import numpy as np

import gym18xx


def wavy(observations, masks):
    with open("batches.txt", "a") as log:
        print(len(masks), file=log)
    return 3 * np.sin(observations.sum(1, keepdims=True, dtype=float) + np.arange(masks.shape[1]))


agent = gym18xx.PolicyAgent(lambda *arrays: wavy(*arrays), version=1)


class Wavy(gym18xx.PolicyAgent):
    def __init__(self, seed):
        super().__init__(wavy, seed, version=1)


class Unbatched(Wavy):
    def choose(self, game):
        return super().choose(game)


def afraid_of_bids(observations, masks):
    """It fails on any batch that holds a position where it cannot pass."""
    passing = gym18xx.EncodingStructure("mergers").action_names.index("pass")
    return np.zeros(masks.shape) * (1 if masks[:, passing].all() else np.nan)


afraid = gym18xx.PolicyAgent(afraid_of_bids)
