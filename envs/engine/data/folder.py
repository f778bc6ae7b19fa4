"""A title's folder of data files, and the components that they give with any variants."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from gym18xx.envs.engine.board import Board
from gym18xx.envs.engine.data import checks
from gym18xx.envs.engine.data.hexes import build_board
from gym18xx.envs.engine.data.schema import FORMAT, Heading, MapData, RailwayData, TilesData
from gym18xx.envs.engine.errors import InputError, quote
from gym18xx.envs.engine.title import Title
from gym18xx.envs.files import read_text
from gym18xx.envs.toml_files import check_format, parse_toml, validated

MOST_BYTES = 200_000
TITLE, MAP, TILES, WEIGHTS = "title.toml", "map.toml", "tiles.toml", "heuristic-v1.toml"
_NOT_INHERITED = ("name", "site_name", "implied", "refused")

Table = dict[str, Any]


def read_table(path: Path) -> Table:
    return parse_toml(read_text(path, MOST_BYTES), f"The file {quote(str(path), 300)}")


def read_data(package: str, name: str) -> Table:
    return read_table(Path(str(files(package) / name)))


def merged(data: Table, changes: Table) -> Table:
    return data | {
        key: merged(data[key], value)
        if isinstance(value, dict) and isinstance(data.get(key), dict)
        else value
        for key, value in changes.items()
    }


class Folder:
    """What it leaves out comes from `base`: a whole file, or a whole key of title.toml.

    Each file is read once, so that an edit never changes a game in progress.
    """

    def __init__(
        self, title_id: str, path: Path, schema: type[Heading], base: "Folder | None" = None
    ) -> None:
        self.id, self.path, self.schema, self.base = title_id, path, schema, base
        self._tables: dict[str, Table | None] = {}
        self._titles: dict[tuple[str, ...], Title] = {}
        self._boards: dict[tuple[object, ...], Board] = {}
        own = self.table(TITLE) or {}
        check_format(own, FORMAT, f"The file {quote(str(path / TITLE), 300)}")
        inherited = (base.table(TITLE) or {}) if base else {}
        self._data = {k: v for k, v in inherited.items() if k not in _NOT_INHERITED} | own
        with self.blaming(TITLE):
            self.data: Heading = validated(schema, self._data)

    def table(self, name: str) -> Table | None:
        """Return a file's content, or None if neither this folder nor its base has the file."""
        if name not in self._tables:
            path = self._path_of(name)
            self._tables[name] = read_table(path) if path.exists() else None
        return self._tables[name]

    def _path_of(self, name: str) -> Path:
        is_own = self.base is None or (self.path / name).exists()
        return self.path / name if is_own or self.base is None else self.base.path / name

    def digest(self, *others: str) -> str:
        """Return a mark that any change to the game changes, and no comment does."""
        names = [MAP, TILES, *others, *(f"{variant}.toml" for variant in self.data.variants)]
        text = json.dumps([self._data, *map(self.table, names)], default=str)
        return hashlib.sha256(text.encode()).hexdigest()[:12]

    @contextmanager
    def blaming(self, name: str) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            raise InputError(f"In {quote(str(self._path_of(name)), 300)}: {error}") from None

    def load(self, changes: Iterable[str] = (), *, is_standard: bool = False) -> Title:
        """Apply the file of each of `changes` that has one. It is shaped like title.toml.

        Its table `tiles` changes tiles.toml, and each hex under `map` replaces the one of its name.
        """
        names = tuple(f"{name}.toml" for name in changes if self.table(f"{name}.toml") is not None)
        if names not in self._titles:
            table = self._data
            for name in names:
                own = self.table(name) or {}
                table = merged(table, {k: v for k, v in own.items() if k not in ("map", "tiles")})
            with self.blaming(names[-1] if names else TITLE):
                data = validated(self.schema, table)
            assert isinstance(data, RailwayData)
            board = self._board(data, names)
            with self.blaming(names[-1] if names else TITLE):
                checks.check_title(data, board)
                if is_standard:
                    checks.check_standard(data, board)
            self._titles[names] = Title(self.id, data, board)
        return self._titles[names]

    def _board(self, data: RailwayData, names: tuple[str, ...]) -> Board:
        changes = [(name, self.table(name) or {}) for name in names]
        changes = [(name, table) for name, table in changes if {"map", "tiles"} & set(table)]
        key = (data.hexes, data.least_room, *(name for name, _ in changes))
        if key not in self._boards:
            supply: Table = {}
            for name, table in [(TILES, {"tiles": self._needed(TILES)}), *changes]:
                with self.blaming(name):
                    supply = merged({"tiles": supply}, table)["tiles"]
                    tiles = validated(TilesData, supply)
                    checks.check_faces(tiles, tiles)
            maps = []
            for name, table in [(MAP, {"map": self._needed(MAP)}), *changes]:
                with self.blaming(name):
                    maps.append(validated(MapData, table.get("map", {})))
                    checks.check_faces(maps[-1], tiles)
            with self.blaming(name):
                if not any(group for _, group in maps[0]):
                    raise InputError("It has no hexes.")
                board = build_board(data, tiles, maps)
                checks.check_map(board)
            # Without a variant, a fault is in the usual files. With one, it is the variant's.
            with self.blaming(name if changes else TILES):
                checks.check_upgrades(tiles, board)
            with self.blaming(name):
                checks.check_upgrades(maps[-1], board)
            self._boards[key] = board
        return self._boards[key]

    def _needed(self, name: str) -> Table:
        if (table := self.table(name)) is None:
            raise InputError(
                f"{quote(str(self.path), 300)} has no {name}. Add one, or name a title as 'base'."
            )
        return table


@cache
def shipped_folder(package: str) -> Folder:
    """A package's name is the title's id, with a `t` in front of a digit."""
    name = package.rpartition(".")[2]
    has_schema = find_spec(f"{package}.schema") is not None
    schema = import_module(f"{package}.schema").SCHEMA if has_schema else RailwayData
    return Folder(name[1:] if name[1:2].isdigit() else name, Path(str(files(package))), schema)
