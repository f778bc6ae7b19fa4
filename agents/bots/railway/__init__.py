"""The scripted players of every title with the standard rules."""

from collections.abc import Callable
from functools import partial
from typing import Any

from gym18xx.agents.bots.railway.dumper import Dumper
from gym18xx.agents.bots.railway.greedy import Greedy
from gym18xx.agents.bots.railway.heuristic import Heuristic
from gym18xx.agents.bots.railway.uniform import RandomBidder
from gym18xx.envs.engine.bot import Bot
from gym18xx.envs.engine.title import Title


def bots_for(title: Title, weights: dict[str, Any]) -> dict[str, Callable[[int], Bot]]:
    heuristic = partial(Heuristic, title, weights)
    return {
        "random": RandomBidder,
        "dumper-v1": partial(Dumper, title, weights),
        "greedy": Greedy,
        "heuristic": heuristic,
        "heuristic-v1": heuristic,
    }
