"""Reading users' files, and writing files atomically."""

import json
import os
import shutil
import uuid
from pathlib import Path
from typing import Any

from gym18xx.envs.engine.errors import InputError, quote

StrPath = str | os.PathLike[str]


def read_bytes(path: StrPath, most_bytes: int) -> bytes:
    name = quote(os.fspath(path), 300)
    try:
        with open(path, "rb") as file:
            data = file.read(most_bytes + 1)
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot read {name}: {_cause(error)}. Give the path of a file.") from None
    if len(data) > most_bytes:
        raise InputError(f"{name} is larger than the limit of {most_bytes:,} bytes.")
    return data


def decode_json(data: bytes, name: str) -> Any:
    try:
        return json.loads(data)
    except UnicodeDecodeError:
        raise _not_utf8(name) from None
    except RecursionError:
        raise InputError(f"{name} is nested too deeply to read.") from None
    except ValueError as error:
        cause = "a number has too many digits"
        if isinstance(error, json.JSONDecodeError):
            cause = str(error) if error.doc.strip() else "it is empty"
        raise InputError(f"{name} is not JSON: {cause}. Export or save it again.") from None


def read_text(path: StrPath, most_bytes: int) -> str:
    try:
        return read_bytes(path, most_bytes).decode("utf-8-sig")
    except UnicodeDecodeError:
        raise _not_utf8(quote(os.fspath(path), 300)) from None


def _not_utf8(name: str) -> InputError:
    return InputError(f"{name} is not UTF-8 text. Save it as UTF-8.")


def refuse_json_text(path: StrPath) -> None:
    if isinstance(path, str) and path.lstrip().startswith("{") and not os.path.exists(path):
        raise InputError(f"{quote(path)} is JSON text. Give a path, or what json.loads returns.")


def read_json(path: StrPath, most_bytes: int) -> Any:
    refuse_json_text(path)
    return decode_json(read_bytes(path, most_bytes), quote(os.fspath(path), 300))


def write_atomically(path: StrPath, data: bytes) -> None:
    """Leave either the old file or the whole new one, whatever happens."""
    try:
        _replace(Path(os.path.realpath(path)), data)
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot write {quote(os.fspath(path), 300)}: {_cause(error)}.") from None


def _replace(target: Path, data: bytes) -> None:
    # Renaming would also replace a device or a pipe.
    if target.exists() and not target.is_file():
        raise ValueError("it is a folder or a device, so give the path of a file")
    draft = target.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        with open(draft, "wb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, target)
    finally:
        if draft.exists():
            draft.unlink()


def _cause(error: Exception) -> object:
    return getattr(error, "strerror", None) or error


def write_json(path: StrPath, value: object) -> None:
    write_atomically(path, (json.dumps(value, indent=1) + "\n").encode())
