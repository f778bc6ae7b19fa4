"""The scripted bots of each title, by name."""

from collections.abc import Callable

from gym18xx.agents.bots.uniform import RandomBot
from gym18xx.envs.engine.bot import Bot
from gym18xx.envs.engine.errors import InputError, one_of

BotMaker = Callable[[int], Bot]

# A numbered name is frozen. "heuristic" stands for the newest of them.
BOTS: dict[str, dict[str, BotMaker]] = {
    "1830": {
        "random": RandomBot,
    },
}
BOT_NAMES = tuple(dict.fromkeys(name for bots in BOTS.values() for name in bots))


def make_bot(name: str, title: str, seed: int) -> Bot:
    if name not in BOTS[title]:
        raise InputError(f"'{name}' does not play {title}. These do: {one_of(BOTS[title])}.")
    return BOTS[title][name](seed)
