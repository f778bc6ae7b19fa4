"""The scripted players of 1830."""

from functools import partial

from gym18xx.agents.bots.t1830.dumper import Dumper1830
from gym18xx.agents.bots.t1830.greedy import Greedy1830
from gym18xx.agents.bots.t1830.heuristic import Heuristic1830
from gym18xx.envs.engine.loader import read_data

WEIGHTS_V1 = read_data(__name__, "heuristic-v1.toml")
BOTS = {
    "dumper-v1": partial(Dumper1830, WEIGHTS_V1),
    "greedy": Greedy1830,
    "heuristic": partial(Heuristic1830, WEIGHTS_V1),
    "heuristic-v1": partial(Heuristic1830, WEIGHTS_V1),
}
