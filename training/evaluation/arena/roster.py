"""The agents of a run. Each process loads them once."""

import os
import sys
import uuid
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, chdir, contextmanager, redirect_stdout
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from gym18xx.agents.loading import (
    AgentMaker,
    agent_maker,
    agent_names,
    load_policy,
)
from gym18xx.agents.names import NETWORKS, SEARCH, base_of
from gym18xx.agents.scripted import ScriptedAgent
from gym18xx.agents.user_code import is_class_name
from gym18xx.envs.engine.errors import InputError, quote
from gym18xx.training.evaluation.arena.guests import Guest, Terms
from gym18xx.training.evaluation.arena.stamps import Reports, Stamp, stamp_of

if TYPE_CHECKING:
    from gym18xx.agents.network.policy import Policy

MOST_SECONDS = 86_400
BATCH = 16  # games that networks play at once

_makers: dict[tuple[str, str, int], AgentMaker] = {}  # by run, name and copy


@dataclass(frozen=True)
class Roster:
    terms: Terms
    run: str = field(default_factory=lambda: uuid.uuid4().hex)

    def makers(self, names: Sequence[str]) -> list[AgentMaker]:
        """Each copy of a user's agent has a process of its own, so that they share nothing."""
        if any(run != self.run for run, _, _ in _makers):
            dismiss()
        return [self._maker(name, names[:index].count(name)) for index, name in enumerate(names)]

    def _maker(self, name: str, copy: int) -> AgentMaker:
        is_guest = is_class_name(name)
        key = self.run, name, copy if is_guest else 0
        if key not in _makers:
            with self._in_folder():
                _makers[key] = Guest(name, self.terms) if is_guest else agent_maker(name)
        return _makers[key]

    def policy(self, name: str, title: str) -> "Policy":
        with self._in_folder():
            return load_policy(name, title)

    def _in_folder(self) -> AbstractContextManager[None]:
        """A worker of a cluster starts in another folder."""
        return chdir(self.terms.folder if os.path.isdir(self.terms.folder) else os.curdir)

    def check(self, name: str, title: str) -> Stamp:
        """Refuse an agent that cannot be loaded. Return what identifies its weights or its code."""
        [make] = self.makers([name])
        if isinstance(make, Guest):
            make.close()
            return Stamp(make.check(), dict(make.sources), make.is_policy)
        agent = make(0)
        if isinstance(agent, ScriptedAgent):
            agent.bot_for(title)
        elif is_network(name):
            self.policy(name, title)
        return stamp_of(name, title)

    def sources(self, names: Sequence[str]) -> Reports:
        """Return what these agents have depended on in this process."""
        return [
            (name, dict(make.sources))
            for (run, name, _), make in _makers.items()
            if run == self.run and name in names and isinstance(make, Guest)
        ]


def is_network(name: str) -> bool:
    return base_of(name) in NETWORKS or not (base_of(name) in agent_names() or is_class_name(name))


def batches_of(stamps: Mapping[str, Stamp], first: int, end: int) -> Iterator[range]:
    """Split games into jobs, whatever the workers. A user's class and search take one at a time."""
    others = [name for name, stamp in stamps.items() if not (stamp.is_policy or is_network(name))]
    is_slow = any(is_class_name(name) or base_of(name) == SEARCH for name in others)
    size = BATCH if len(others) < len(stamps) and not is_slow else 1
    for start in range(first - first % size, end if first < end else 0, size):
        yield range(max(start, first), min(start + size, end))


def dismiss() -> None:
    while _makers:
        _, make = _makers.popitem()
        if isinstance(make, Guest):
            make.close()


@contextmanager
def open_roster(move_seconds: float) -> Iterator[Roster]:
    if not 0 < move_seconds <= MOST_SECONDS:
        raise InputError(
            f"move_seconds must be above 0 and at most {MOST_SECONDS:,}, not {quote(move_seconds)}."
        )
    try:
        with redirect_stdout(sys.stderr):
            yield Roster(Terms(move_seconds))
    finally:
        dismiss()
