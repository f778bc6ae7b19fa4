"""The titles that can be played, and the check of a game's settings."""

import operator
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import SupportsIndex

from gym18xx.envs.engine.errors import InputError, one_of, quote
from gym18xx.envs.engine.state import Ruleset
from gym18xx.envs.titles.t1830 import rules as t1830

LARGEST = 2**63 - 1  # for seeds and counts


@dataclass(frozen=True)
class Entry:
    id: str
    name: str
    players: tuple[int, ...]
    variants: Mapping[str, str]  # id to description
    build: Callable[[int, tuple[str, ...]], Ruleset]


TITLES = {
    "1830": Entry(
        "1830",
        "1830: Railways & Robber Barons",
        tuple(t1830.TITLE.starting_cash),
        t1830.VARIANTS,
        t1830.Rules1830,
    ),
}


def whole_number(name: str, value: object, lowest: int, highest: int | None = None) -> int:
    """Check an argument. NumPy's integers count as whole numbers, and booleans do not."""
    if isinstance(value, SupportsIndex) and not isinstance(value, bool):
        try:
            number = operator.index(value)
        except TypeError:
            pass
        else:
            if number >= lowest and (highest is None or number <= highest):
                return number
    span = f"of {lowest} or more" if highest is None else f"from {lowest} to {highest}"
    raise InputError(f"{name} must be a whole number {span}, not {quote(value)}.")


def find_title(title: object) -> Entry:
    entry = TITLES.get(str(title).strip().lower()) if isinstance(title, str | int) else None
    if entry is None:
        raise InputError(f"Unknown title {quote(title)}. The titles are: {one_of(TITLES)}.")
    return entry


def find_rules(title: object, players: object, variants: object = ()) -> Ruleset:
    entry = find_title(title)
    name = f"The number of players in {entry.id}"
    count = whole_number(name, players, entry.players[0], entry.players[-1])
    if variants is None or isinstance(variants, str):
        variants = [variants] if variants else []
    if not isinstance(variants, Iterable):
        raise InputError(f"variants must be a list of names, not {quote(variants)}.")
    chosen = set()
    for variant in variants:
        key = variant.strip().lower() if isinstance(variant, str) else None
        if key not in entry.variants:
            known = one_of(entry.variants)
            raise InputError(f"Unknown variant {quote(variant)}. {entry.id} has: {known}.")
        chosen.add(key)
    return _build(entry.id, count, tuple(name for name in entry.variants if name in chosen))


@cache
def _build(title: str, players: int, variants: tuple[str, ...]) -> Ruleset:
    return TITLES[title].build(players, variants)
