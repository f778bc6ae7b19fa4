"""The errors that bad input raises."""

from collections.abc import Iterable


class InputError(ValueError):
    """Bad input from a user. The message names the cause and what would work."""


class IllegalMoveError(InputError):
    """A move or an action that the rules refuse. The game is unchanged."""

    def __init__(self, message: str, rule: str = "") -> None:
        super().__init__(message)
        self.rule = rule or message


class RecordError(InputError):
    """A game record that cannot be read or replayed."""


def quote(value: object, limit: int = 80) -> str:
    """Show a user's value in a message, with control characters escaped and a bounded length."""
    try:
        text = repr(value)
    except (RecursionError, ValueError):
        text = f"an oversized {type(value).__name__}"
    return text if len(text) <= limit else text[: limit - 3] + "..."


def one_of(names: Iterable[object]) -> str:
    """List the values that would work."""
    return ", ".join(str(name) for name in names) or "none"
