"""The command that writes games as arrays."""

import os
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from gym18xx.cli.arena import Workers
from gym18xx.cli.options import Json, Seed, Variants, show
from gym18xx.envs.engine.errors import InputError, printable, quote


def dataset(
    sources: Annotated[
        list[str],
        Argument(
            metavar="AGENT_OR_FOLDER...",
            help="Agents that share the seats, or folders and files of records and transcripts. "
            "Or, with --minari alone, a dataset to export.",
        ),
    ],
    out: Annotated[Path | None, Option(help="A new or empty folder for the dataset.")] = None,
    title: Annotated[
        str | None, Option(help="The title. [default: 1830, or the records' commonest]")
    ] = None,
    games: Annotated[
        int | None, Option(help="How many games. [default: 100, or all the records]")
    ] = None,
    players: Annotated[
        int | None, Option(help="The seats. [default: one for each agent, or 4 for a lone one]")
    ] = None,
    variants: Variants = None,
    seed: Seed = 0,
    encoding: Annotated[int, Option(help="The version of the observations.")] = 0,
    minari: Annotated[
        str | None, Option(metavar="ID", help="Also export to Minari, as in gym18xx/bots-v0.")
    ] = None,
    workers: Workers = None,
    as_json: Json = False,
) -> None:
    """Write the decisions of bots' games or of records as arrays, for offline learning."""
    from gym18xx.training.dataset import Dataset
    from gym18xx.training.dataset.layout import MANIFEST
    from gym18xx.training.dataset.writing import write_dataset
    from gym18xx.training.runtime.workers import cores

    if minari is not None:
        from gym18xx.training.dataset import minari_export

        minari_export.new_path(minari)  # so that a bad id costs no games
    if os.path.isfile(Path(sources[0], MANIFEST)):
        others = [out, title, games, players, variants or None, encoding or None, *sources[1:]]
        if minari is None or any(other is not None for other in others):
            raise InputError(
                f"{quote(sources[0], 300)} is a dataset. To export it, give --minari and no more."
            )
        out = Path(sources[0])
    elif out is None:
        raise InputError("Give --out, a new folder for the dataset.")
    else:
        workers = cores() if workers is None else workers
        with redirect_stdout(sys.stderr):  # a user's agent may print
            write_dataset(
                sources, out, title, players, variants or (), games, seed, encoding, workers
            )
    written = Dataset(out)
    manifest = written.manifest
    result = manifest.model_dump() | {"out": str(out.resolve()), "minari": minari}
    lines = [
        f"{printable(str(out), 300)} has {manifest.games:,} games of {printable(manifest.title)}, "
        f"with {manifest.decisions:,} decisions."
    ]
    if manifest.left_out:
        lines.append(f"Files left out: {len(manifest.left_out):,}. {MANIFEST} lists them.")
    if minari is not None:
        minari_export.export(written, minari)
        lines.append(f"minari.load_dataset({minari!r}) loads the export.")
    show(as_json, result, "\n".join(lines))
