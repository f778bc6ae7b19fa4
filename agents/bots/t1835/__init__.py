"""The scripted players of 1835."""

from functools import partial

from gym18xx.agents.bots.railway.uniform import RandomBidder
from gym18xx.agents.bots.t1835.heuristic import Heuristic1835
from gym18xx.envs.engine.data.folder import read_data

WEIGHTS_V1 = read_data(__name__, "heuristic-v1.toml")
BOTS = {
    "random": RandomBidder,
    "heuristic": partial(Heuristic1835, WEIGHTS_V1),
    "heuristic-v1": partial(Heuristic1835, WEIGHTS_V1),
}
