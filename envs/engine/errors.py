"""The errors that bad input raises."""

from collections.abc import Iterable

LONGEST_MESSAGE = 3_000


class InputError(ValueError):
    """Bad input from a user. The message names the cause and what would work.

    It is one printable line, even where it repeats a library's words about a user's file.
    """

    def __init__(self, message: str) -> None:
        super().__init__(printable(message, LONGEST_MESSAGE))


class IllegalMoveError(InputError):
    """A move or an action that the rules refuse. The game is unchanged."""

    def __init__(self, message: str, rule: str = "") -> None:
        super().__init__(message)
        self.rule = rule or message


class RecordError(InputError):
    """A game record that cannot be read or replayed."""


def printable(text: str, limit: int = 24) -> str:
    """Keep a user's text from moving the cursor, or from filling a message or a table."""
    shown = text[: limit + 1]
    if not shown.isprintable():
        shown = "".join(char if char.isprintable() else ascii(char)[1:-1] for char in shown)
    return shown if len(shown) <= limit else shown[: limit - 3] + "..."


def quote(value: object, limit: int = 80) -> str:
    """Show a user's value in a message, with control characters escaped and a bounded length."""
    try:
        return printable(repr(value), limit)
    except (RecursionError, ValueError):
        return f"an oversized {type(value).__name__}"


def one_of(names: Iterable[object]) -> str:
    """List the values that would work. They may be a user's own, such as players' names."""
    return ", ".join(printable(str(name), 80) for name in names) or "none"
