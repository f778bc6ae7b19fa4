"""The scripted bots of each title, by name."""

from collections.abc import Callable
from functools import cache, partial
from importlib import import_module
from typing import Any

from gym18xx.agents.bots.railway import bots_for
from gym18xx.agents.bots.railway.heuristic import Heuristic
from gym18xx.agents.bots.railway.weights_for import check_divisors, weights_for
from gym18xx.agents.bots.uniform import RandomBot
from gym18xx.envs.catalog import Entry, find_title
from gym18xx.envs.engine.bot import Bot
from gym18xx.envs.engine.data.folder import WEIGHTS, read_data
from gym18xx.envs.engine.errors import InputError, one_of

BotMaker = Callable[[int], Bot]
BOT_NAMES = ("random", "heuristic", "heuristic-v1", "dumper-v1", "greedy")


def _own_package(entry: Entry) -> str:
    """A title without the standard rules has its own players, in a folder named like its own."""
    return f"{__package__}.{str(entry.package).rpartition('.')[2]}"


@cache
def _weights(entry: Entry) -> dict[str, Any]:
    return (
        weights_for(entry.folder) if entry.is_standard else read_data(_own_package(entry), WEIGHTS)
    )


def weights_of(title: str) -> dict[str, Any]:
    return _weights(find_title(title))


def heuristic_with(title: str, weights: dict[str, Any], seed: int) -> Bot:
    entry = find_title(title)
    if entry.is_standard:
        check_divisors(weights)
        return Heuristic(entry.folder.load(), weights, seed)
    usual = _bots(entry)["heuristic-v1"]
    assert isinstance(usual, partial)
    bot: Bot = usual.func(type(usual.args[0])(weights), seed)
    return bot


@cache
def _bots(entry: Entry) -> dict[str, BotMaker]:
    if entry.is_standard:
        return bots_for(entry.folder.load(), _weights(entry))
    return {"random": RandomBot, **import_module(_own_package(entry)).BOTS}


def bots_of(title: str) -> dict[str, BotMaker]:
    """A numbered name is frozen, and "heuristic" stands for the newest of them."""
    return _bots(find_title(title))


def make_bot(name: str, title: str, seed: int) -> Bot:
    bots = bots_of(title)
    if name not in bots:
        raise InputError(f"'{name}' does not play {title}. These scripted bots do: {one_of(bots)}.")
    return bots[name](seed)
