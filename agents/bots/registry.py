"""The scripted bots of each title, by name."""

from collections.abc import Callable
from functools import cache

from gym18xx.agents.bots.uniform import RandomBot
from gym18xx.envs.engine.bot import Bot
from gym18xx.envs.engine.errors import InputError, one_of
from gym18xx.envs.titles.catalog import TITLES, title_module

BotMaker = Callable[[int], Bot]


@cache
def bots_of(title: str) -> dict[str, BotMaker]:
    """A numbered name is frozen, and "heuristic" stands for the newest of them."""
    return {"random": RandomBot, **title_module("gym18xx.agents.bots", title).BOTS}


def bot_names() -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for title in TITLES for name in bots_of(title)))


def make_bot(name: str, title: str, seed: int) -> Bot:
    bots = bots_of(title)
    if name not in bots:
        raise InputError(f"'{name}' does not play {title}. These do: {one_of(bots)}.")
    return bots[name](seed)
