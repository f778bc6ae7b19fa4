"""The forms in which a game comes: a record or a transcript, in a file or in memory."""

import gzip
import io
import json
import os
import zlib
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from gym18xx.envs.catalog import known_title
from gym18xx.envs.engine.errors import InputError, quote
from gym18xx.envs.files import StrPath, decode_json, read_bytes, refuse_json_text
from gym18xx.envs.records.fields import as_object
from gym18xx.envs.records.recorder import Source
from gym18xx.envs.records.transcript.lines import is_transcript, parse
from gym18xx.envs.records.transcript.writing import read_transcript

MOST_BYTES = 32_000_000
SUFFIXES = (".json", ".txt")


def open_record(
    source: Source, read_text: Callable[[str], dict[str, Any]] = read_transcript
) -> dict[str, Any]:
    if not isinstance(source, str | os.PathLike):
        return as_object(dict(source) if isinstance(source, Mapping) else source, "a record")
    refuse_json_text(source)
    is_text = isinstance(source, str) and "\n" in source and not os.path.exists(source)
    contents = os.fspath(source) if is_text else _contents(source)
    return read_text(contents) if isinstance(contents, str) else contents


def title_in(path: StrPath) -> str:
    """Return the title of a file's game, without playing it."""
    contents = _contents(path)
    if isinstance(contents, str):
        return parse(contents).title.id
    return known_title(contents.get("title")).id


def game_files(folder: StrPath) -> list[Path]:
    """List the records and transcripts in a folder and below it, but not the hidden ones."""
    found = Path(folder).rglob("*") if os.path.isdir(folder) else ()
    return sorted(
        path
        for path in found
        if not any(part.startswith(".") for part in path.relative_to(folder).parts)
        and is_game_file(path)
    )


def is_game_file(path: Path) -> bool:
    return _has_suffix(path, SUFFIXES) and os.path.isfile(path)


def _has_suffix(path: StrPath, suffixes: str | tuple[str, ...]) -> bool:
    return os.fspath(path).lower().removesuffix(".gz").endswith(suffixes)


def transcript_in(data: bytes, is_expected: bool = False) -> str | None:
    """Where one is expected, all text but a JSON object is taken for one."""
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError:
        return None  # which `decode_json` explains
    return text if is_transcript(text) or (is_expected and text.lstrip()[:1] != "{") else None


def _contents(path: StrPath) -> str | dict[str, Any]:
    """Return a transcript's text, or a record."""
    name = quote(os.fspath(path), 300)
    data = _read(path, name)
    text = transcript_in(data, _has_suffix(path, ".txt"))
    return as_object(decode_json(data, name), "a record") if text is None else text


def _read(path: StrPath, name: str) -> bytes:
    data = read_bytes(path, MOST_BYTES)
    if not os.fspath(path).lower().endswith(".gz"):
        return data
    try:
        data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MOST_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"Cannot unpack {name}: {error}.") from None
    if len(data) > MOST_BYTES:
        raise InputError(f"{name} unpacks to more than the limit of {MOST_BYTES:,} bytes.")
    return data
