"""Reads a TOML config, by its path or its shipped name, into a checked model."""

import os
from importlib.resources import as_file, files
from typing import Any

from gym18xx.envs.engine.errors import InputError, one_of, quote
from gym18xx.envs.files import StrPath, read_text
from gym18xx.envs.toml_files import Model, check_format, parse_toml, validated

FORMAT = 1
MOST_BYTES = 100_000


def shipped_configs() -> list[str]:
    names = [file.name for file in files("gym18xx.configs").iterdir()]
    return sorted(name.removesuffix(".toml") for name in names if name.endswith(".toml"))


def read_config(
    source: StrPath, model: type[Model], replaced: dict[str, Any] | None = None
) -> Model:
    name = quote(os.fspath(source), 300)
    data = _lower_keys(parse_toml(_read(source), f"The config {name}"))
    check_format(data, FORMAT, f"The config {name}")
    try:
        return validated(model, data | (replaced or {}))
    except InputError as error:
        raise InputError(f"Bad config {name}: {error}") from None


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
