"""The command line. Bad input exits with 2 and a message, and no traceback."""

import io
import os
import sys
from collections.abc import Callable

import typer

from gym18xx.cli import arena, bench, export, games, play, service, study, train
from gym18xx.envs.engine.errors import InputError

app = typer.Typer(
    help="Environments and AI opponents for 18xx railway games.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
COMMANDS: list[Callable[..., None]] = [
    *(games.titles, train.train, arena.arena, study.study, games.replay),
    *(play.play, service.suggest, service.serve, export.export, bench.bench),
]
for command in COMMANDS:
    app.command()(command)


def main() -> None:
    # Set before any worker starts or pygame loads, so that standard output holds only results.
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    # Torch's threads gain nothing on single positions, and crawl when a core is busy.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="gym18xx")
    except InputError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)
