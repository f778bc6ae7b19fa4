"""The options that several commands take, and how they print."""

import errno
import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

from typer import Option

from gym18xx.envs.engine.errors import InputError

FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)

Json = Annotated[bool, Option("--json", help="Print one JSON value instead of text.")]
Title = Annotated[
    str, Option(help="The title, as `gym18xx titles` lists it, or your own title's folder.")
]
Variants = Annotated[list[str] | None, Option("--variant", help="A variant; repeat it for more.")]
Seed = Annotated[int, Option(help="The same seed gives the same games.")]


@contextmanager
def printing() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno not in (*FULL, errno.EPIPE) or error.filename is not None:
            raise
        # Python would try the rest again as it exits, and then end with another status.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if error.errno == errno.EPIPE:  # a reader such as `head` has had enough
            sys.exit(1)
        raise InputError(f"Cannot write standard output: {error.strerror}.") from None


def show(as_json: bool, value: object, text: str) -> None:
    with printing():
        print(json.dumps(value, indent=1) if as_json else text, flush=True)
