"""Typed access to a record's values, with errors that show the value at fault."""

import json
from collections.abc import Container, Mapping, Sequence
from typing import Any

from gym18xx.envs.engine.errors import RecordError, one_of, quote

Action = dict[str, Any]


def required(data: Mapping[str, Any], key: str) -> Any:
    if data.get(key) is None:
        raise RecordError(f"'{key}' is missing")
    return data[key]


def other_keys(data: Mapping[str, Any], known: Container[str]) -> dict[str, Any]:
    """Return a copy, as plain JSON, of what we do not read but must save again."""
    others = {key: value for key, value in data.items() if key not in known}
    if not others:
        return others
    try:
        text = json.dumps(others, default=str, skipkeys=True)
        return dict(json.loads(text, parse_constant=lambda _: None))
    except (RecursionError, ValueError):
        raise RecordError(f"{quote(others)} is too large or too deep to be saved") from None


def as_object(value: object, what: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise RecordError(f"{what} must be a JSON object, not {quote(value)}")
    return value


def as_list(value: object, what: str, most: int) -> list[Any]:
    if not isinstance(value, list):
        raise RecordError(f"{what} must be a list, not {quote(value)}")
    if len(value) > most:
        raise RecordError(f"{what} has {len(value):,} entries, and the limit is {most:,}")
    return value


def as_text(value: object, what: str) -> str:
    if not isinstance(value, str):
        raise RecordError(f"{what} must be text, not {quote(value)}")
    return value.strip()


def as_number(value: object, what: str, highest: int, lowest: int = 0) -> int:
    """Read a whole number, also when a tool has saved it as 5.0 or "5"."""
    number = value
    if (isinstance(value, str) and value.isascii() and value.isdigit() and len(value) < 40) or (
        isinstance(value, float) and value.is_integer()
    ):
        number = int(value)
    if isinstance(number, bool) or not isinstance(number, int) or not lowest <= number <= highest:
        raise RecordError(
            f"{what} must be a whole number from {lowest} to {highest}, not {quote(value)}"
        )
    return number


def index_of(value: object, what: str, names: Sequence[str]) -> int:
    """Find a name, in any letter case."""
    if isinstance(value, str):
        try:
            return names.index(value)
        except ValueError:
            pass
        for index, name in enumerate(names):
            if name.lower() == value.strip().lower():
                return index
    raise RecordError(f"unknown {what} {quote(value)}; the choices are {one_of(names)}")


def named(data: Mapping[str, Any], key: str, names: Sequence[str]) -> int:
    return index_of(required(data, key), key, names)


def entity_name(action: Action) -> object:
    """Return an action's entity. One that is named by a number, such as 5.0, gives "5"."""
    given = required(action, "entity")
    return quote(given).removesuffix(".0") if isinstance(given, int | float) else given


def piece(value: object, what: str, separator: str, names: Sequence[str]) -> tuple[int, int]:
    """Split a piece's id, such as "57-2" or "PRR_3", into its kind and its copy."""
    kind, _, copy = as_text(value, what).rpartition(separator)
    try:
        return index_of(kind, what, names), as_number(copy, what, 999)
    except RecordError:
        raise RecordError(
            f"unknown {what} {quote(value)}; write a name, '{separator}' and the copy's number, "
            f"where the names are {one_of(names)}"
        ) from None
