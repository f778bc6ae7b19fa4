"""A run's folder: what was asked for, and a line for each game that has ended."""

import csv
import json
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any, BinaryIO

from gym18xx.envs.catalog import FolderId
from gym18xx.envs.engine.errors import InputError, quote
from gym18xx.envs.files import read_json, write_json
from gym18xx.training.runtime.folders import locked, writing

FORMAT = 1
SETTINGS, GAMES = "settings.json", "games.jsonl"
MOST_BYTES = 10_000_000  # of the settings, and of a line
CURE = "Choose another --out, or remove it."


class Journal:
    def __init__(self, path: Path, file: BinaryIO) -> None:
        self._path, self._file = path, file

    def saved(self) -> Iterator[dict[str, Any]]:
        """Yield the games in order. A last line that a kill cut short is dropped."""
        self._file.seek(0)
        number = 0
        while line := self._file.readline(MOST_BYTES):
            if not line.endswith(b"\n") and len(line) < MOST_BYTES:
                self._file.truncate(self._file.tell() - len(line))
                return
            try:
                game = json.loads(line)
            except (ValueError, RecursionError):
                game = None
            if not isinstance(game, dict) or game.get("number") != number:
                raise self.damaged(number)
            yield game
            number += 1

    def count(self) -> int:
        return sum(1 for _ in self.saved())

    def damaged(self, number: int) -> InputError:
        return InputError(
            f"Line {number + 1:,} of {quote(str(self._path), 300)} is damaged. "
            "Delete it and the lines after it, and those games are played again."
        )

    def add(self, game: dict[str, Any]) -> None:
        with writing(self._path):
            self._file.write(json.dumps(game, separators=(",", ":")).encode() + b"\n")
            self._file.flush()


def saved_settings(folder: Path) -> dict[str, Any] | None:
    if not os.path.exists(folder / SETTINGS):
        return None
    saved, name = read_json(folder / SETTINGS, MOST_BYTES), quote(str(folder), 300)
    if not isinstance(saved, dict) or "gym18xx" not in saved:
        raise InputError(f"{name} holds files of something else. {CURE}")
    if saved.get("format") != FORMAT:
        raise InputError(
            f"{name} has format {quote(saved.get('format'))}, not {FORMAT}. Update gym18xx."
        )
    return saved


def difference(saved: dict[str, Any], settings: dict[str, Any]) -> str | None:
    for key, value in json.loads(json.dumps(settings)).items():
        if saved.get(key) != value:
            return f"whose '{key}' is {quote(saved.get(key), 400)}, not {quote(value, 400)}"
    return None


@contextmanager
def open_journal(folder: Path, settings: dict[str, Any]) -> Iterator[Journal]:
    """Start a run in a folder, or go on with the one that is there."""
    name = quote(str(folder), 300)
    if isinstance(title := settings.get("title"), FolderId):
        settings = settings | {"title_digest": title.digest}
    saved_settings(folder)  # so that no file is added to the folder of something else
    with locked(folder / GAMES) as file:
        if file.tell() == 0:
            stamp = {"format": FORMAT, "gym18xx": version("gym18xx")}
            write_json(folder / SETTINGS, stamp | settings)
        saved = saved_settings(folder)
        if saved is None:
            raise InputError(f"{name} holds files of something else. {CURE}")
        if found := difference(saved, settings):
            raise InputError(f"{name} holds a run {found}. {CURE}")
        yield Journal(folder / GAMES, file)


def write_table(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Write a CSV file atomically, a row at a time."""
    draft = path.with_name(f".{path.name}.tmp")
    with writing(path):
        try:
            with draft.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file:
                writer = csv.writer(file)
                writer.writerow(map(_as_text, header))
                writer.writerows(map(_as_text, row) for row in rows)
            os.replace(draft, path)
        finally:
            draft.unlink(missing_ok=True)


def _as_text(cell: object) -> object:
    """A spreadsheet would run such a text as a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(tuple("=+-@\t\r")) else cell
