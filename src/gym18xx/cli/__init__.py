"""The command line. Bad input exits with 2 and a message, and no traceback."""

import io
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from importlib.metadata import version
from typing import Annotated, NoReturn

import typer

from gym18xx.cli import (
    arena,
    bench,
    dataset,
    export,
    games,
    gauntlet,
    play,
    review,
    service,
    study,
    train,
)
from gym18xx.cli.options import FULL, printing, show
from gym18xx.envs.engine.errors import InputError, quote

app = typer.Typer(
    help="Environments and AI opponents for 18xx railway games.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
COMMANDS: list[Callable[..., None]] = [
    *(games.titles, train.train, arena.arena, gauntlet.gauntlet, study.study, games.replay),
    *(play.play, review.review, service.suggest, service.serve, export.export, dataset.dataset),
    bench.bench,
]
for command in COMMANDS:
    app.command()(command)


def _show_version(is_asked: bool) -> None:
    if is_asked:
        show(False, None, f"gym18xx {version('gym18xx')}")
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


def main() -> None:
    # Set before any worker starts or pygame loads, so that standard output holds only results.
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    # Torch's threads gain nothing on single positions, and crawl when a core is busy.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        try:
            app(prog_name="gym18xx")
        finally:
            with printing():
                sys.stdout.flush()
    except InputError as error:
        _fail(str(error))
    except OSError as error:
        if error.errno not in FULL:
            raise
        name = "a file" if error.filename is None else quote(os.fsdecode(error.filename), 300)
        _fail(f"Cannot write {name}: {error.strerror}.")


def _fail(message: str) -> NoReturn:
    with suppress(OSError):  # standard error may lie on the full disk too
        print(f"Error: {message}", file=sys.stderr)
    sys.exit(2)
