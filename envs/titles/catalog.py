"""The titles that can be played, and the check of a game's settings."""

import operator
import secrets
from collections.abc import Iterable
from functools import cache
from importlib import import_module
from pkgutil import iter_modules
from types import ModuleType
from typing import Any

from gym18xx.envs import titles
from gym18xx.envs.engine.errors import InputError, one_of, quote
from gym18xx.envs.engine.state import Ruleset
from gym18xx.envs.titles.entry import Entry

LARGEST = 2**63 - 1  # for seeds and counts


def _find_titles() -> dict[str, Entry]:
    folders = [module.name for module in iter_modules(titles.__path__) if module.ispkg]
    entries = [import_module(f"{titles.__name__}.{folder}.entry").ENTRY for folder in folders]
    return {entry.id: entry for entry in sorted(entries, key=lambda entry: entry.id)}


TITLES = _find_titles()


def title_module(package: str, title_id: str) -> ModuleType:
    """Return a title's part of a layer. It is named like the title's folder: "t1830", "mergers"."""
    return import_module(f"{package}.{title_id if title_id.isidentifier() else 't' + title_id}")


def as_integer(value: Any) -> int | None:
    """NumPy's integers count as whole numbers, and booleans do not."""
    try:
        return None if isinstance(value, bool) else operator.index(value)
    except TypeError:
        return None


def seed_or_fresh(seed: object) -> int:
    """Check a seed, or draw one for None: one so short that JavaScript reads it exactly."""
    return secrets.randbits(53) if seed is None else whole_number("seed", seed, 0, LARGEST)


def whole_number(name: str, value: object, lowest: int, highest: int | None = None) -> int:
    number = as_integer(value)
    if number is not None and number >= lowest and (highest is None or number <= highest):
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
        if key is not None and key in entry.refused:
            raise InputError(f"The variant '{key}' cannot be played: {entry.refused[key]}.")
        if key not in entry.variants:
            known = one_of(entry.variants)
            raise InputError(f"Unknown variant {quote(variant)}. {entry.id} has: {known}.")
        chosen.add(key)
    return _build(entry.id, count, tuple(name for name in entry.variants if name in chosen))


@cache
def _build(title: str, players: int, variants: tuple[str, ...]) -> Ruleset:
    return TITLES[title].build(players, variants)
