"""Keeps a run from spoiling what its folder holds."""

import fcntl
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from gym18xx.envs.engine.errors import InputError, quote


@contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            f"Cannot write {quote(str(path), 300)}: {error.strerror}. Choose another --out."
        ) from None


@contextmanager
def locked(path: Path) -> Iterator[BinaryIO]:
    """Oout a file to add to, which no other run may open meanwhile."""
    with writing(path.parent):
        path.parent.mkdir(parents=True, exist_ok=True)
        file = path.open("a+b")
    try:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            name = quote(str(path.parent), 300)
            raise InputError(f"Another run is writing to {name}. Wait for it to end.") from None
        except OSError:
            pass  # some network file systems have no locks
        yield file
    finally:
        with writing(path):  # closing tries again to write what a full disk refused
            file.close()


def check_absent(folder: Path, outputs: Iterable[str]) -> None:
    """Refuse to begin in a folder where an output would replace a file of something else."""
    for name in outputs:
        if os.path.lexists(folder / name):
            raise InputError(
                f"{quote(str(folder), 300)} already holds {name}, which this run would overwrite. "
                "Choose another --out, or move it."
            )
