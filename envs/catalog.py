"""The titles that can be played, and the check of a game's settings."""

import operator
import os
import re
import secrets
from collections.abc import Iterable
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from pkgutil import iter_modules
from typing import Any

from gym18xx.envs.engine.data.folder import TITLE, WEIGHTS, Folder, read_table, shipped_folder
from gym18xx.envs.engine.data.schema import RailwayData
from gym18xx.envs.engine.errors import InputError, one_of, quote
from gym18xx.envs.engine.standard import StandardRules
from gym18xx.envs.engine.state import Ruleset

LARGEST = 2**63 - 1  # for seeds and counts
PACKAGE = "gym18xx.envs.titles"
FOLDERS = "GYM18XX_TITLES"  # the variable that lists users' folders, as PATH does programs'
_ID = re.compile(r"[a-z0-9][a-z0-9_.-]{0,39}")


class FolderId(str):
    """The id of a user's title. It knows its folder, so that another process can find it."""

    path: Path
    digest: str

    def __eq__(self, other: object) -> bool:
        """A folder that was edited is another title, so no cache gives what the old one gave."""
        is_same = not isinstance(other, FolderId) or self.digest == other.digest
        return is_same and str.__eq__(self, other) is True

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = str.__hash__

    def __reduce__(self) -> tuple[Any, ...]:
        return _reopen, (self.path, self.digest)


class Entry:
    """A title. `package` has its own code, or that of its base."""

    def __init__(self, folder: Folder, package: str | None) -> None:
        data = folder.data
        self.folder, self.package = folder, package
        self.id = folder.id
        self.name = data.name or self.id
        self.players = tuple(sorted(data.players))
        self.variants, self.implied, self.refused = data.variants, data.implied, data.refused
        self.digest = folder.digest() if isinstance(self.id, FolderId) else None  # of its rules
        self.record_name = (None if self.digest else data.site_name) or str(self.id)

    def part(self, module: str, name: str, usual: Any) -> Any:
        """Return what one of the title's modules exports, or `usual` if it has no such module."""
        if self.package is None or not _has_module(f"{self.package}.{module}"):
            return usual
        return getattr(import_module(f"{self.package}.{module}"), name)

    @property
    def rules_class(self) -> Any:
        return self.part("rules", "RULES", StandardRules)

    @property
    def is_standard(self) -> bool:
        return issubclass(self.rules_class, StandardRules)


@cache
def _has_module(name: str) -> bool:
    return find_spec(name) is not None


def _shipped() -> dict[str, Entry]:
    folders = iter_modules(import_module(PACKAGE).__path__, f"{PACKAGE}.")
    entries = [Entry(shipped_folder(own.name), own.name) for own in folders if own.ispkg]
    return {entry.id: entry for entry in sorted(entries, key=lambda entry: entry.id)}


TITLES = _shipped()
_OPENED: dict[tuple[Path, str], Entry] = {}  # by folder and digest, the latest last


def _open_folder(path: Path) -> Entry:
    """Read a user's folder afresh, and check all of it."""
    path = Path(os.path.abspath(path))
    title_id = FolderId(path.name.lower())
    if title_id in TITLES or not _ID.fullmatch(title_id):
        raise InputError(
            f"A title is named after its folder, and {quote(path.name)} cannot be one's name. "
            "Rename it with up to 40 letters, digits and dashes, unlike any shipped title."
        )
    name = read_table(path / TITLE).get("base")
    base = None if name is None else TITLES.get(str(name).lower())
    if name is not None and (base is None or not base.is_standard):
        bases = one_of(entry.id for entry in TITLES.values() if entry.is_standard)
        file = quote(str(path / TITLE), 300)
        raise InputError(f"In {file}: 'base' is {quote(name)}. The choices are: {bases}.")
    schema = base.folder.schema if base else RailwayData
    folder = Folder(title_id, path, schema, base.folder if base else None)
    title_id.path, title_id.digest = path, folder.digest(WEIGHTS)
    entry = _OPENED.get((path, title_id.digest)) or Entry(folder, base.package if base else None)
    if entry.folder is folder:
        _build(entry, entry.players[0], ())
        for name in entry.variants.keys() - {"deals", *(base.variants if base else ())}:
            if folder.table(f"{name}.toml") is None:
                raise InputError(f"{quote(str(path), 300)} has no {name}.toml for that variant.")
    _OPENED.pop((path, title_id.digest), None)
    _OPENED[path, title_id.digest] = entry
    return entry


def _reopen(path: Path, digest: str) -> str:
    entry = _OPENED.get((path, digest)) or _open_folder(path)
    if not isinstance(entry.id, FolderId) or entry.id.digest != digest:
        raise InputError(f"The title in {quote(str(path), 300)} was edited while it was in use.")
    return entry.id


@cache
def _listed(folders: str) -> list[Entry]:
    return [_open_folder(Path(path).expanduser()) for path in folders.split(os.pathsep) if path]


def known_titles() -> dict[str, Entry]:
    """Return the shipped titles, and the users' that are listed or have been opened."""
    own = [*_listed(os.environ.get(FOLDERS, "")), *_OPENED.values()]
    return TITLES | {str(entry.id): entry for entry in own}


def _known(title: object) -> Entry | None:
    if isinstance(title, FolderId):
        return _OPENED[title.path, title.digest]
    name = str(title).strip().lower() if isinstance(title, str | int) else ""
    return TITLES.get(name) or known_titles().get(name)


def known_title(title: object) -> Entry:
    """Find a title by its id alone. A name from a file or a request must open no folder."""
    if (entry := _known(title)) is None:
        raise InputError(
            f"Unknown title {quote(title)}. The titles are: {one_of(known_titles())}. "
            f"For one of your own, put the path of its folder in the variable {FOLDERS}."
        )
    return entry


def find_title(title: object) -> Entry:
    """Find a title by its id, or by the path of a user's folder."""
    is_path = isinstance(title, str | os.PathLike) and not isinstance(title, FolderId)
    if is_path and str(title).strip().lower() not in TITLES:
        path = Path(os.path.expanduser(str(title)))
        if path.name == TITLE or os.path.exists(path / TITLE):
            return _open_folder(path.parent if path.name == TITLE else path)
        if os.path.isdir(path) and _known(title) is None:
            raise InputError(f"The folder {quote(str(title), 300)} has no {TITLE}.")
    return known_title(title)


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
    return _build(entry, count, tuple(name for name in entry.variants if name in chosen))


@cache
def _build(entry: Entry, players: int, variants: tuple[str, ...]) -> Ruleset:
    rules: Ruleset = entry.rules_class(entry.folder, players, variants)
    return rules
