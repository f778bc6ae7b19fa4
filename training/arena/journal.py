"""A run's folder: what was asked for, and a line for each game that has ended."""

import csv
import json
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any, BinaryIO

from gym18xx.envs.engine.errors import InputError, quote
from gym18xx.envs.records.files import read_json, write_json
from gym18xx.training.folders import locked, writing

FORMAT = 1
SETTINGS, GAMES = "settings.json", "games.jsonl"
MOST_BYTES = 10_000_000  # of the settings, and of a line
_CURE = "Choose another --out, or remove it."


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

    def damaged(self, number: int) -> InputError:
        return InputError(
            f"Line {number + 1:,} of {quote(str(self._path), 300)} is damaged. "
            "Delete it and the lines after it, and those games are played again."
        )

    def add(self, game: dict[str, Any]) -> None:
        with writing(self._path):
            self._file.write(json.dumps(game, separators=(",", ":")).encode() + b"\n")
            self._file.flush()


def stamped(settings: dict[str, Any]) -> dict[str, Any]:
    stamp = {"format": FORMAT, "gym18xx": version("gym18xx"), **settings}
    return dict(json.loads(json.dumps(stamp)))


@contextmanager
def open_journal(folder: Path, settings: dict[str, Any]) -> Iterator[Journal]:
    """Start a run in a folder, or go on with the one that is there."""
    name, settings = quote(str(folder), 300), stamped(settings)
    if os.path.exists(folder / SETTINGS):
        _check_ours(folder)
    with locked(folder / GAMES) as file:
        if file.tell() == 0:
            write_json(folder / SETTINGS, settings)
        saved = _check_ours(folder)
        for key in settings:
            if saved.get(key) != settings[key]:
                raise InputError(
                    f"{name} holds a run whose '{key}' is {quote(saved.get(key), 400)}, "
                    f"not {quote(settings[key], 400)}. {_CURE}"
                )
        yield Journal(folder / GAMES, file)


def _check_ours(folder: Path) -> dict[str, Any]:
    saved = read_json(folder / SETTINGS, MOST_BYTES) if (folder / SETTINGS).exists() else None
    if not isinstance(saved, dict) or "gym18xx" not in saved:
        raise InputError(f"{quote(str(folder), 300)} holds files of something else. {_CURE}")
    return saved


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
