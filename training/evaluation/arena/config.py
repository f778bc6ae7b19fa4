"""What a tournament's TOML file can say. docs/arena.md explains each key."""

import os
from importlib.resources import as_file, files
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from gym18xx.envs.engine.errors import InputError, one_of, quote
from gym18xx.envs.engine.state import DEFAULT_MAX_MOVES
from gym18xx.envs.files import StrPath
from gym18xx.envs.toml_files import Model, Section, as_list
from gym18xx.training.config_files import FORMAT, read_config
from gym18xx.training.evaluation.arena.guests import MOVE_SECONDS

Texts = Annotated[list[str], BeforeValidator(as_list)]


class Common(Section):
    """The keys that a study has too."""

    format: int = Field(default=FORMAT, ge=1)
    title: str = "1830"
    games: int = 100
    seed: int = 0
    max_moves: int = DEFAULT_MAX_MOVES
    move_seconds: float = MOVE_SECONDS


class TournamentConfig(Common):
    agents: Texts
    players: int | None = None
    variants: Texts = Field(default=[])
    until_decided: bool = False
    records: bool = False


def shipped(folder: str) -> list[str]:
    names = [file.name for file in (files("gym18xx.configs") / folder).iterdir()]
    return sorted(name.removesuffix(".toml") for name in names if name.endswith(".toml"))


def read_from(folder: str, source: StrPath, model: type[Model], replaced: dict[str, Any]) -> Model:
    """Read a config by its path, or by its name in a folder of the shipped ones."""
    replaced = {key: value for key, value in replaced.items() if value is not None}
    if os.path.exists(source) and not os.path.isdir(source):
        return read_config(source, model, replaced)
    name = os.fspath(source).lower().removeprefix("configs/").removeprefix(f"{folder}/")
    name = name.removesuffix(".toml")
    if name not in shipped(folder):
        raise InputError(
            f"There is no config {quote(os.fspath(source), 300)}. Give the path of a TOML file, "
            f"or one of the shipped {folder}: {one_of(shipped(folder))}."
        )
    with as_file(files("gym18xx.configs") / folder / f"{name}.toml") as path:
        return read_config(path, model, replaced)
