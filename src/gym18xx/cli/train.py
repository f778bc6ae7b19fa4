"""The command that trains. It imports what it needs, since torch is slow to load."""

import gc
import sys
from contextlib import redirect_stdout
from itertools import count
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from gym18xx.cli.arena import Ray
from gym18xx.cli.options import Json, show
from gym18xx.envs.catalog import whole_number
from gym18xx.envs.engine.errors import InputError

MOST_THREADS = 256


def _fresh_folder(config: str) -> Path:
    stem = Path(config).stem
    folders = (Path("runs", stem if number == 1 else f"{stem}-{number}") for number in count(1))
    return next(folder for folder in folders if not folder.exists())


def train(
    config: Annotated[str, Argument(help="A TOML file, or a shipped name such as quick.")],
    out: Annotated[
        Path | None, Option(help="The run's folder. [default: a new one in runs/]")
    ] = None,
    players: Annotated[int | None, Option(help="Replace the config's player count.")] = None,
    variants: Annotated[
        list[str] | None, Option("--variant", help="Replace the config's variants; repeatable.")
    ] = None,
    seed: Annotated[int | None, Option(help="Replace the config's seed.")] = None,
    steps: Annotated[
        int | None, Option(help="Train for this many steps, shared out as in the config.")
    ] = None,
    minutes: Annotated[
        float | None, Option(help="End the training within this time, shared out likewise.")
    ] = None,
    workers: Annotated[int, Option(help="Processes that play games.")] = 1,
    address: Ray = None,
    resume: Annotated[bool, Option("--resume", help="Carry on the run in --out.")] = False,
    as_json: Json = False,
) -> None:
    """Train an opponent, and measure it before and after."""
    import torch

    from gym18xx.training.budget import with_budget
    from gym18xx.training.config import TrainingConfig
    from gym18xx.training.config_files import read_config
    from gym18xx.training.evaluation.matches import describe_result
    from gym18xx.training.train import train as run_training

    given = {"players": players, "variants": variants, "seed": seed}
    checked = read_config(config, TrainingConfig, {k: v for k, v in given.items() if v is not None})
    checked = with_budget(checked, steps, minutes)
    if resume and out is None:
        raise InputError("--resume needs the run's folder. Give it with --out.")
    # Learning goes on while the workers play, and takes less time than play.
    torch.set_num_threads(max(whole_number("workers", workers, 1, MOST_THREADS) // 2, 1))
    gc.freeze()  # or each full collection would go through all of torch's objects
    with redirect_stdout(sys.stderr):  # a user's teacher may print
        result = run_training(checked, out or _fresh_folder(config), workers, address, resume)
    lines = [f"Before: {describe_result(result['before'])}."]
    lines += [f"After:  {describe_result(row)}." for row in result["after"]]
    share = result["environment_share"]
    lines.append(f"The environment and the opponents took {share:.0%} of the CPU time.")
    lines.append(f"Trained in {result['seconds'] / 60:.1f} minutes. The agent is {result['agent']}")
    show(as_json, result, "\n".join(lines))
