"""The scripted players of the merger game."""

from functools import partial

from gym18xx.agents.bots.mergers.heuristic import Heuristic
from gym18xx.agents.bots.mergers.weights import Weights
from gym18xx.envs.engine.data.folder import read_data

_V1 = partial(Heuristic, Weights(read_data(__name__, "heuristic-v1.toml")))

BOTS = {"heuristic": _V1, "heuristic-v1": _V1}
