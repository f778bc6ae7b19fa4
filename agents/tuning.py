"""The heuristic with settings: other weights, or moves that it never makes."""

import random
from collections.abc import Iterator, Mapping
from copy import deepcopy
from difflib import get_close_matches
from typing import Any

from gym18xx.agents.bots.abstainer import Abstainer
from gym18xx.agents.bots.registry import heuristic_with, weights_of
from gym18xx.envs.catalog import find_title, whole_number
from gym18xx.envs.engine.bot import Bot
from gym18xx.envs.engine.errors import InputError, one_of, quote
from gym18xx.envs.engine.moves import PAR
from gym18xx.envs.titles.t1825.parts import FIRST_MINOR
from gym18xx.envs.titles.t1830.bonds import ISSUE

TUNABLE = ("heuristic", "heuristic-v1")
VARIATION = 0.15  # the most that `vary` moves a weight, against its size
MOST = 1_000_000

# By switch: the variant that has it, the kind of move that `false` bans, and its first subject.
# The rules never force such a move.
SWITCHES = {"bonds": ("bonds", ISSUE, 0), "minors": ("wales", PAR, FIRST_MINOR)}


def tuned_bot(name: str, title: str, settings: Mapping[str, object], seed: int) -> Bot:
    if name not in TUNABLE:
        raise InputError(f"{quote(name)} has no settings. These have: {one_of(TUNABLE)}.")
    weights = deepcopy(weights_of(title))
    places, switches = dict(_places(weights)), _switches(title)
    bans, fractions = [], []
    for key, value in settings.items():
        if key in switches:
            if not isinstance(value, bool):
                raise InputError(f"The setting '{key}' must be true or false, not {quote(value)}.")
            bans += [] if value else [switches[key]]
        elif key in places:
            holder, place = places[key]
            holder[place] = _number(key, value)
            fractions += [key] if isinstance(holder[place], float) else []
        elif key != "vary":
            raise _unknown(key, title, list(places))
    vary = settings.get("vary", False)
    if vary is not False:
        dice = random.Random(seed if vary is True else whole_number("vary, if not true,", vary, 0))
        for key, (holder, place) in places.items():
            varied = holder[place] * (1 + VARIATION * (2 * dice.random() - 1))
            if key not in settings:
                holder[place] = varied if isinstance(holder[place], float) else round(varied)
    try:
        bot = heuristic_with(title, weights, seed)
    except TypeError:
        raise InputError(f"One of these must be a whole number: {one_of(fractions)}.") from None
    for kind, first in bans:
        bot = Abstainer(bot, kind, first)
    return bot


def _switches(title: str) -> dict[str, tuple[int, int]]:
    variants = find_title(title).variants
    return {name: (kind, first) for name, (own, kind, first) in SWITCHES.items() if own in variants}


def _places(holder: Any, prefix: str = "") -> Iterator[tuple[str, tuple[Any, Any]]]:
    """Yield the path of each number, with the table or list that holds it and its key there."""
    for key, value in holder.items() if isinstance(holder, dict) else enumerate(holder):
        path = f"{prefix}{key}".lower()
        if isinstance(value, dict | list):
            yield from _places(value, f"{path}.")
        elif type(value) in (int, float):
            yield path, (holder, key)


def _unknown(key: str, title: str, paths: list[str]) -> InputError:
    words = [*_switches(title), "vary"]
    close = [path for path in paths if path.endswith(f".{key}") or path.startswith(f"{key}.")]
    close = close or get_close_matches(key, words + paths, 1)
    hint = f" Did you mean '{close[0]}'?" if close else ""
    return InputError(
        f"The heuristic of {title} has no setting {quote(key)}.{hint} It takes {one_of(words)}, "
        f"and the path of a number in its heuristic-v1.toml, such as {paths[-1]}."
    )


def _number(key: str, value: object) -> int | float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not abs(value) <= MOST:
        raise InputError(
            f"The setting '{key}' must be a number from {-MOST:,} to {MOST:,}, not {quote(value)}."
        )
    return int(value) if float(value).is_integer() else value
