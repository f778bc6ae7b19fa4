"""The scripted players of 1825."""

from functools import partial

from gym18xx.agents.bots.t1825.heuristic import Heuristic1825
from gym18xx.agents.bots.t1825.uniform import RandomInTens
from gym18xx.envs.engine.data.folder import read_data

_V1 = partial(Heuristic1825, read_data(__name__, "heuristic-v1.toml"))
BOTS = {"random": RandomInTens, "heuristic": _V1, "heuristic-v1": _V1}
