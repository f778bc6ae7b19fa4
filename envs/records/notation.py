"""What a title supplies so that its moves can be written as actions, and read back."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from gym18xx.envs.engine import moves
from gym18xx.envs.engine.moves import make
from gym18xx.envs.engine.state import Ruleset, State
from gym18xx.envs.records.fields import Action
from gym18xx.envs.records.standing import Entry

PLAYER, COMPANY, PRIVATE = "player", "corporation", "company"

Ours = Iterator[Action | int]  # our actions, or moves. Each is played before the next is taken.


class Entity(NamedTuple):
    """Who makes a move: a seat, a company or a private, by its number."""

    type: str
    number: int


@dataclass
class Reading:
    """What an action means."""

    move: int
    arguments: Action = field(default_factory=dict)  # as we would write them
    follow: Callable[[], None] | None = None  # brings the ledger up to date after the move


class Notation:
    """The actions of one game. It reads them against `state`, which it never changes."""

    def __init__(self, state: State) -> None:
        self.state = state
        self.entity_names: dict[str, list[str]] = {}  # by entity type, players apart
        self.readers: dict[str, Callable[[Action], Reading]] = {
            "pass": lambda _: Reading(make(moves.PASS)),
            "end_game": lambda _: Reading(make(moves.END_GAME)),
        }
        self.writers: dict[int, Callable[[int], Action]] = {}  # by kind: a move's arguments

    @staticmethod
    def read_rules(names: list[str], players: int) -> list[str]:
        """Turn a record's optional rules into our variants, where the two have other names."""
        return names

    @staticmethod
    def write_rules(names: list[str], players: int) -> list[str]:
        return names

    @staticmethod
    def read_seed(record: dict[str, Any], rules: Ruleset, seed: int | None) -> int | None:
        """Return the game's seed. `seed` is the one that we wrote, if any."""
        return seed

    @staticmethod
    def write_seed(rules: Ruleset, seed: int) -> dict[str, Any]:
        """Return the settings from which 18xx.games draws the same set-up."""
        return {}

    @classmethod
    def fields_of(cls, rules: Ruleset, move: int) -> Action:
        """Return a move's arguments but for its price, as far as they hold in any position."""
        return {}

    def follow(self) -> None:
        """After each action, note the pieces that moved with no action to name them."""

    def entity_of(self, move: int) -> Entity:
        """Return who would make this move now."""
        return Entity(PLAYER, self.state.to_act)

    def made_by_private(self, move: int, private: int) -> int:
        """Return what a move means when a private makes it."""
        return move

    def site_reader(
        self, entries: Sequence[Entry], entity: Callable[[Action], Entity]
    ) -> Callable[[int], Ours] | None:
        """Where 18xx.games spells the title otherwise, return what translates each entry."""
        return None
