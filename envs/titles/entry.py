"""What a title's folder declares about itself, as `ENTRY` in its `entry.py`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from gym18xx.envs.engine.state import Ruleset


def _as_given(names: list[str], players: int) -> list[str]:
    return names


@dataclass(frozen=True)
class Entry:
    id: str
    name: str
    players: tuple[int, ...]
    variants: Mapping[str, str]  # id to description
    build: Callable[[int, tuple[str, ...]], Ruleset]  # it raises InputError for a clash
    implied: tuple[str, ...] = ()  # variants that are always in force on 18xx.games
    refused: Mapping[str, str] = field(default_factory=dict)  # a known variant's id to the reason
    # Where records name the variants otherwise: a record's optional rules and player count to our
    # names, and back. Reading raises RecordError for rules that we do not have.
    read_rules: Callable[[list[str], int], list[str]] = _as_given
    write_rules: Callable[[list[str], int], list[str]] = _as_given
