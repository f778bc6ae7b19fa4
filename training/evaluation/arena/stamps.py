"""Tells whether the agents of a saved run are still the same agents."""

import os
import re
import sys
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

from pydantic import BaseModel, ValidationError

from gym18xx.agents.bots.registry import bots_of
from gym18xx.agents.loading import (
    agent_names,
    card_stamp,
    weights_stamp,
)
from gym18xx.agents.names import SEARCH, base_of
from gym18xx.agents.user_code import is_class_name
from gym18xx.envs.engine.errors import InputError, quote
from gym18xx.envs.files import read_json, write_json
from gym18xx.training.evaluation.arena.agent_sources import (
    ABSENT,
    PACKAGE,
    VARIABLE,
    Sources,
    fingerprint,
)
from gym18xx.training.evaluation.arena.journal import GAMES, MOST_BYTES, saved_settings
from gym18xx.training.runtime.monitor import say

FORMAT = 1
SOURCES = "sources.json"
CARD, OURS = "its card", f"{PACKAGE}gym18xx"
_NUMBERED = re.compile(r"^\s*([a-z]+)-v\d+(?=\s*(\[|$))", re.I)

Reports = list[tuple[str, Sources]]  # by the agent's name, which its copies share
Replay = Callable[[], tuple[bool, Reports]]  # do the first saved games come out the same?


@dataclass(frozen=True)
class Stamp:
    """What is known of an agent before it plays."""

    digest: str  # of its weights or its module
    sources: Sources
    is_policy: bool = False  # it is a user's `PolicyAgent`, whose calls can be batched


class SavedSources(BaseModel):
    format: int
    agents: dict[str, Sources]


def stamp_of(name: str, title: str) -> Stamp:
    """Stamp any agent but a user's class."""
    bots, base = bots_of(title), base_of(name)
    if base in bots:
        numbers = [
            int(own.rpartition("-v")[2])
            for own in bots
            if base in (own, unnumbered(own)) and _NUMBERED.match(own)
        ]
        return Stamp(f"v{max(numbers)}" if max(numbers, default=1) > 1 else "", {})
    sources: Sources = {CARD: card_stamp(name, title)}
    if base == SEARCH:  # it is not frozen
        sources[OURS] = version("gym18xx")
    for module in re.findall(r"(?:module|network)\s*=\s*([\w.]+):", name, re.I):
        if file := getattr(sys.modules.get(module), "__file__", None):
            sources[f"{module}.py"] = fingerprint(file)
    return Stamp(weights_stamp(name, title), sources)


def unnumbered(name: str) -> str:
    """`trained` and `trained-v1` are one agent for as long as their stamps are equal."""
    return _NUMBERED.sub(r"\1", name) if base_of(name) in agent_names() else name


def as_begun(name: str, digest: object, title: str) -> str:
    """Return the frozen agent that a name such as `trained` stood for when it had that stamp."""
    base = base_of(name)
    frozen = [own for own in agent_names() if own != base and unnumbered(own) == base]
    if not frozen or stamp_of(name, title).digest == digest:
        return name
    for own in frozen:
        with suppress(InputError):  # it may not play this title
            if stamp_of(own, title).digest == digest:
                say(f"{base} was {own} when this folder was begun, so {own} plays on.")
                return own + "".join(name.strip().partition("[")[1:])
    return name


class SourceLog:
    """All that a run's agents have depended on so far. It is saved before the games that did."""

    def __init__(self, stamps: dict[str, Stamp], folder: Path | None = None) -> None:
        self._stamps, self._folder = stamps, folder
        self._agents: dict[str, Sources] = {}
        self._is_saved = False

    def changed(self, replay: Replay) -> str | None:
        """Read the folder's log, and say what has changed since its games were played."""
        folder = self._folder
        if folder is None or not (folder / GAMES).exists() or not (folder / GAMES).stat().st_size:
            return None
        if not (folder / SOURCES).exists():
            return self._changed_unlogged(folder, replay)
        self._agents, self._is_saved = _read(folder / SOURCES), True
        for name, stamp in self._stamps.items():
            for source, value in self._agents.get(self._key(name), {}).items():
                now = stamp.sources[source] if source in stamp.sources else fingerprint(source)
                if value is not None and now not in (value, None):
                    return _describe(name, source)
        return None

    def _changed_unlogged(self, folder: Path, replay: Replay) -> str | None:
        """Version 0.1 kept no log, so go by its version, its games and the files' times."""
        begun_by = (saved_settings(folder) or {}).get("gym18xx")
        for name, stamp in self._stamps.items():
            if base_of(name) == SEARCH and stamp.sources[OURS] != begun_by:
                return _describe(name, OURS)
        if not any(map(is_class_name, self._stamps)):
            return None
        # Other moves alone prove nothing, since an agent may think by the clock.
        is_alike, reports = replay()
        for name, sources in [] if is_alike else reports:
            for source, value in sources.items():
                is_unstamped = value not in (None, self._stamps[name].digest)
                if is_unstamped and _may_be_newer(source, folder / GAMES):
                    return _describe(name, source)
        return None

    def _key(self, name: str) -> str:
        return f"{unnumbered(name)} {self._stamps[name].digest}"

    def add(self, reports: Iterable[tuple[str, Sources]] = ()) -> None:
        for name, sources in [*((n, s.sources) for n, s in self._stamps.items()), *reports]:
            known = self._agents.setdefault(self._key(name), {})
            for source, value in sources.items():
                if source in known and known[source] in (value, None):
                    continue
                if source in known and value is not None:
                    raise InputError(
                        f"The run has stopped, as {_describe(name, source)}. Change it back to go "
                        "on, or begin a new run."
                    )
                known[source], self._is_saved = value, False
        if self._folder is not None and not self._is_saved:
            write_json(self._folder / SOURCES, {"format": FORMAT, "agents": self._agents})
            self._is_saved = True


def same_names(saved: object, names: Sequence[str]) -> bool:
    return isinstance(saved, list) and [unnumbered(str(name)) for name in saved] == [
        unnumbered(name) for name in names
    ]


def _may_be_newer(source: str, journal: Path) -> bool:
    if source.startswith(VARIABLE):
        return fingerprint(source) != ABSENT
    return os.path.exists(source) and os.path.getmtime(source) > journal.stat().st_mtime


def _describe(name: str, source: str) -> str:
    what = source if source == CARD else quote(source, 300)
    return f"the agent {quote(name, 300)} depends on {what}, which has changed"


def _read(path: Path) -> dict[str, Sources]:
    name = quote(os.fspath(path), 300)
    try:
        saved = SavedSources.model_validate(read_json(path, MOST_BYTES))
    except ValidationError:
        raise InputError(f"{name} is damaged. Remove it, or choose another --out.") from None
    if saved.format > FORMAT:
        raise InputError(f"{name} has format {saved.format}, newer than {FORMAT}. Update gym18xx.")
    return saved.agents
