"""Reads a TOML config, by its path or its shipped name, into a checked model."""

import os
import tomllib
from difflib import get_close_matches
from importlib.resources import as_file, files
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ConfigDict, ValidationError, ValidationInfo, field_validator

from gym18xx.envs.engine.errors import InputError, one_of, printable, quote
from gym18xx.envs.records.files import StrPath, read_text

FORMAT = 1
MOST_BYTES = 100_000


def as_list(value: object) -> list[Any]:
    """One value may stand for a list of one."""
    return list(value) if isinstance(value, list | tuple) else [value]


class Section(BaseModel):
    model_config = ConfigDict(
        extra="forbid", frozen=True, allow_inf_nan=False, coerce_numbers_to_str=True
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


def shipped_configs() -> list[str]:
    names = [file.name for file in files("gym18xx.configs").iterdir()]
    return sorted(name.removesuffix(".toml") for name in names if name.endswith(".toml"))


def read_config(
    source: StrPath, model: type[Model], replaced: dict[str, Any] | None = None
) -> Model:
    name = quote(os.fspath(source), 300)
    try:
        data = _lower_keys(tomllib.loads(_read(source)))
    except RecursionError:
        raise InputError(f"The config {name} is nested too deeply to read.") from None
    except tomllib.TOMLDecodeError as error:
        # The parser's message quotes the file, and ends with the place.
        cause, at, place = str(error).rpartition(" (at ")
        raise InputError(
            f"The config {name} is not valid TOML: {printable(cause, 200)}{at}{place}. "
            "Correct it, and save it as UTF-8."
        ) from None
    version = data.get("format", FORMAT)
    if isinstance(version, int) and version > FORMAT:
        raise InputError(
            f"The config {name} has format {quote(version)}, newer than {FORMAT}. Update gym18xx."
        )
    try:
        return model.model_validate(data | (replaced or {}))
    except ValidationError as error:
        faults = [_explain(model, dict(fault)) for fault in error.errors()[:5]]
        raise InputError(f"Bad config {name}: {' '.join(faults)}") from None


def _read(source: StrPath) -> str:
    if os.path.exists(source) and not os.path.isdir(source):
        return read_text(source, MOST_BYTES)
    name = os.fspath(source).lower().removeprefix("configs/").removesuffix(".toml")
    if name not in shipped_configs():
        raise InputError(
            f"There is no config {quote(os.fspath(source), 300)}. Give the path of a TOML file, "
            f"or a shipped name: {one_of(shipped_configs())}."
        )
    with as_file(files("gym18xx.configs") / f"{name}.toml") as path:
        return read_text(path, MOST_BYTES)


def _lower_keys(table: Any) -> Any:
    if isinstance(table, list):
        return [_lower_keys(item) for item in table]
    if not isinstance(table, dict):
        return table
    lowered: dict[str, Any] = {}
    for key, value in table.items():
        if key.lower() in lowered:
            raise InputError(f"The config has the key {quote(key.lower())} twice. Keep one.")
        lowered[key.lower()] = _lower_keys(value)
    return lowered


def _keys_at(model: Any, path: list[str]) -> list[str]:
    for part in path:
        annotation = model.model_fields[part].annotation
        model = next(iter(get_args(annotation)), annotation)
    return list(model.model_fields)


def _explain(model: type[Section], fault: dict[str, Any]) -> str:
    path = [part for part in fault["loc"] if isinstance(part, str)]
    entries = [f" in entry {part + 1}" for part in fault["loc"][:-1] if isinstance(part, int)]
    key = quote(".".join(path)) + "".join(entries)
    if fault["type"] == "extra_forbidden":
        keys = _keys_at(model, path[:-1])
        close = get_close_matches(path[-1], keys, 1)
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
