"""Draws actions from a network for many raw observations at once."""

from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray

from gym18xx.agents.network import Network
from gym18xx.envs.settings import scales_of


class Choices(NamedTuple):
    actions: NDArray[np.int64]
    chances: NDArray[np.float32]  # of those actions, at a temperature of 1
    values: NDArray[np.float32]


@torch.inference_mode()
def consult(
    network: Network, raw: NDArray[np.int16], masks: NDArray[np.bool_]
) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """Return the logits and the seats' values."""
    observation = raw.astype(np.float32)
    observation *= scales_of(network.encoding)
    inputs = (torch.as_tensor(array, device=network.device) for array in (observation, masks))
    logits, values, _ = network.judge(*inputs)
    return logits.cpu().numpy(), values.cpu().numpy()


def draw(
    network: Network,
    raw: NDArray[np.int16],
    masks: NDArray[np.bool_],
    temperature: float,
    random: np.random.Generator,
) -> Choices:
    logits, values = consult(network, raw, masks)
    # Only a few of the actions are open, so the rest are left out of the sums.
    places = np.flatnonzero(masks)
    rows, actions = np.divmod(places, masks.shape[1])
    starts = np.searchsorted(rows, np.arange(len(masks)))
    scores = np.nan_to_num(logits.ravel()[places])
    scores -= np.maximum.reduceat(scores, starts)[rows]
    noisy = scores + temperature * random.gumbel(size=len(scores))
    best = np.flatnonzero(noisy == np.maximum.reduceat(noisy, starts)[rows])
    chosen = best[np.searchsorted(best, starts)]
    weights = np.exp(scores)
    chances = weights[chosen] / np.add.reduceat(weights, starts)
    return Choices(actions[chosen], chances.astype(np.float32), values)
