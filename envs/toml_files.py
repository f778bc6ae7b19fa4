"""Reads TOML into checked models, with errors that name the key at fault."""

import tomllib
from collections.abc import Sequence
from difflib import get_close_matches
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ConfigDict, ValidationError, ValidationInfo, field_validator

from gym18xx.envs.engine.errors import InputError, one_of, printable, quote

MOST_DEPTH = 20


def as_list(value: object) -> list[Any]:
    """One value may stand for a list of one."""
    return list(value) if isinstance(value, list | tuple) else [value]


class Section(BaseModel):
    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        allow_inf_nan=False,
        coerce_numbers_to_str=True,
        defer_build=True,
    )

    @field_validator("*", mode="before")
    @classmethod
    def _refuse_switches(cls, value: object, info: ValidationInfo) -> object:
        """They would be read as 1 and 0."""
        is_switch = cls.model_fields[str(info.field_name)].annotation is bool
        if not is_switch and any(isinstance(item, bool) for item in as_list(value)):
            raise InputError(f"'{info.field_name}' takes a value, and not true or false.")
        return value


Model = TypeVar("Model", bound=Section)


def parse_toml(text: str, name: str) -> dict[str, Any]:
    try:
        data = tomllib.loads(text)
    except RecursionError:
        data = None
    except ValueError as error:
        # The parser's message quotes the file, and ends with the place.
        cause, at, place = str(error).rpartition(" (at ")
        raise InputError(
            f"{name} is not valid TOML: {printable(cause, 200)}{at}{place}. "
            "Correct it, and save it as UTF-8."
        ) from None
    if data is None or _is_deeper(data, MOST_DEPTH):
        raise InputError(f"{name} is nested too deeply to read.")
    return data


def _is_deeper(value: object, depth: int) -> bool:
    parts = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return any(depth == 0 or _is_deeper(part, depth - 1) for part in parts)


def check_format(data: dict[str, Any], newest: int, name: str) -> None:
    version = data.get("format", newest)
    if isinstance(version, int) and version > newest:
        raise InputError(
            f"{name} has format {quote(version)}, newer than {newest}. Update gym18xx."
        )


def validated(model: type[Model], data: object) -> Model:
    try:
        return model.model_validate(data)
    except ValidationError as error:
        faults = [_explain(model, dict(fault)) for fault in error.errors()[:5]]
        raise InputError(" ".join(faults)) from None


def _section_in(annotation: Any) -> type[Section] | None:
    if isinstance(annotation, type) and issubclass(annotation, Section):
        return annotation
    return next(filter(None, map(_section_in, get_args(annotation))), None)


def _keys_at(model: type[Section], path: Sequence[str]) -> list[str]:
    """A part of the path that is no key is the name of an entry, such as a train's."""
    for part in path:
        if part in model.model_fields:
            model = _section_in(model.model_fields[part].annotation) or model
    return list(model.model_fields)


def _explain(model: type[Section], fault: dict[str, Any]) -> str:
    # Pydantic adds to the path which member of a union, or which side of an entry, it tried.
    parts = [part for part in fault["loc"] if "[" not in str(part) and part != "constrained-int"]
    path = [part for part in parts if isinstance(part, str)]
    entries = [f" in entry {part + 1}" for part in parts[:-1] if isinstance(part, int)]
    key = quote(".".join(path)) + "".join(entries)
    if fault["type"] == "extra_forbidden":
        keys = _keys_at(model, path[:-1])
        close = get_close_matches(path[-1], keys, 1) if path else []
        hint = f" Did you mean '{close[0]}'?" if close else ""
        return f"Unknown key {key}.{hint} The keys there are: {one_of(keys)}."
    if fault["type"] == "value_error":
        return str(fault["ctx"]["error"])
    if fault["type"] == "missing":
        return f"The key {key} is needed."
    cure = fault["msg"]
    if fault["type"] == "model_type":
        cure = f"It should be a table, whose keys are: {one_of(_keys_at(model, path))}"
    return f"{key} is {quote(fault['input'])}. {cure}."
