"""Makes an `entity` network wider, with the same outputs: Net2Net, by Chen and others (2016)."""

import numpy as np

from gym18xx.agents.network.architecture import Architecture, Weights
from gym18xx.agents.network.entity import Entity


def widened(old: Architecture, weights: Weights, times: int, seed: int) -> tuple[Entity, Weights]:
    """Each unit gets copies. They share out its outgoing weights unevenly, and so grow apart."""
    assert isinstance(old, Entity)
    new = Entity(old.encoding, old.width * times, old.depth, old.small * times)
    random, wider = np.random.default_rng(seed), {}
    for name, (shape, *_) in new.initial.items():
        weight, is_matrix = weights[name], name.endswith(".weight") and len(shape) == 2
        for axis, (size, wanted) in enumerate(zip(weight.shape, shape, strict=True)):
            if size == wanted:
                continue
            units = (wanted - size) // (times - 1)
            if is_matrix and axis == 1:
                # A layer's units come last among its inputs, and first among its outputs.
                fixed, own = np.split(weight, [size - units], 1)
                shares = random.dirichlet([1] * times, own.shape)
                weight = np.hstack([fixed, (own[..., None] * shares).reshape(len(own), -1)])
            else:
                weight = weight.repeat([times] * units + [1] * (size - units), axis)
        wider[name] = weight.astype(np.float32)
    return new, wider
