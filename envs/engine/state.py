"""The small interface through which environments, agents and trainers see any title."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Final

from mypy_extensions import i64

from gym18xx.envs.engine.key import KeyWriter
from gym18xx.envs.engine.moves import MoveList, kind_of
from gym18xx.envs.engine.tables import filled

if TYPE_CHECKING:
    from gym18xx.envs.engine.match import Match

NOBODY: Final[i64] = -1
DEFAULT_MAX_MOVES: Final = 20_000


class Ruleset:
    """A title with its player count and variants. It is immutable, and its games share it."""

    def __init__(self, title_id: str, players: i64, variants: tuple[str, ...]) -> None:
        self.title_id: Final = title_id
        self.players: Final = players
        self.variants: Final = variants
        self.price_steps: Final = filled(64, 1)  # by kind of move
        self.has_secrets = False  # whether `view` changes the history or the seed

    def start(self, seed: int) -> State:
        raise NotImplementedError

    def view(self, match: Match, seat: i64) -> Match:
        """Return a copy of a match whose state, history and seed tell the seat no secret."""
        return match.with_state(match.state.view(seat))

    def price_step(self, move: i64) -> i64:
        """Return the number that every legal price of the move is a multiple of."""
        return self.price_steps[kind_of(move)]

    def is_secret(self, move: i64) -> bool:
        """Say whether the other seats may not learn of this move."""
        return False

    def neighbours(self) -> list[tuple[int, int, int]]:
        """List each place on the map with one that it may be joined to, and by which side."""
        raise NotImplementedError

    def kind_name(self, move: i64) -> str:
        """Return the move's action type in a record."""
        raise NotImplementedError

    def is_priced(self, move: i64) -> bool:
        raise NotImplementedError

    def describe(self, move: i64) -> str:
        """Put the move in words that can follow "may" or "cannot"."""
        raise NotImplementedError


class State:
    """A game at one of its decisions, or at its end."""

    def __init__(self, players: i64) -> None:
        self.players: Final = players
        self.to_act: i64 = 0
        self.finished = False
        self.end_reason: str | None = None
        self.listed = False
        self.moves = MoveList()

    def legal(self) -> MoveList:
        """Return the legal moves. The list is reused, so it holds only until the next move."""
        if not self.listed:
            self.moves.count = 0
            if not self.finished:
                self.list_moves(self.moves)
            self.listed = True
        return self.moves

    def apply(self, move: i64) -> None:
        """Play a move that is known to be legal, and all that follows without a decision."""
        self.carry_out(move)
        self.listed = False

    def finish(self, reason: str) -> None:
        self.finished = True
        self.end_reason = reason
        self.listed = False

    def list_moves(self, out: MoveList) -> None:
        raise NotImplementedError

    def why_not(self, move: i64) -> str | None:
        """Return the rule that the move would break, or None."""
        raise NotImplementedError

    def carry_out(self, move: i64) -> None:
        raise NotImplementedError

    def needs_consent(self, move: i64) -> bool:
        """Say whether another player would have to accept this move."""
        return False

    def added_by_correction(self, move: i64) -> bool:
        """Say whether a corrected ruling added this legal move. Frozen players never make one."""
        return False

    def asks_by_correction(self) -> bool:
        """Say whether the seat is asked only for such moves, so that frozen players pass."""
        return False

    def is_opening(self) -> bool:
        """Say whether the game still waits for the end of a sale that seats can drag out."""
        return False

    def is_closing(self) -> bool:
        """Say whether the last rounds have begun."""
        return False

    def seats_from(self, seat: i64) -> list[int]:
        """Return all the seats in the order of their turns, which is an observation's too."""
        return [(seat + offset) % self.players for offset in range(self.players)]

    def score(self, seat: i64) -> i64:
        raise NotImplementedError

    def copy(self) -> State:
        raise NotImplementedError

    def view(self, seat: i64) -> State:
        """Return a copy with all that the seat cannot know drawn afresh."""
        return self.copy()

    def without_secrets(self) -> State:
        """Return a state to show to all, in which no seat has a secret. It is only to be read."""
        return self

    def write_key(self, key: KeyWriter) -> None:
        """Write all that a rule can still read, but for future draws, and nothing else."""
        raise NotImplementedError

    def key(self) -> bytes:
        writer = KeyWriter()
        writer.add(NOBODY if self.finished else self.to_act)
        self.write_key(writer)
        return writer.finish()

    def snapshot(self) -> dict[str, Any]:
        raise NotImplementedError

    def progress(self, round_name: str, step_name: str) -> dict[str, Any]:
        """Return the part of a snapshot that every title has."""
        return {
            "round": round_name,
            "step": None if self.finished else step_name,
            "to_act": None if self.finished else self.to_act,
            "finished": self.finished,
            "end_reason": self.end_reason,
        }

    def whereabouts(self) -> str:
        """Name the round and the decision, for messages."""
        raise NotImplementedError
