"""The command that measures what a change of rules does."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from gym18xx.cli.arena import Ray, Seed, Workers
from gym18xx.cli.options import Json, show


def study(
    config: Annotated[str, Argument(help="A TOML file, or a shipped study: bonds, 1835, wales.")],
    out: Annotated[Path, Option(help="A folder for the report. The same command resumes there.")],
    agents: Annotated[
        list[str] | None,
        Option("--agent", help="Play with these instead: the config's names, or any agents."),
    ] = None,
    games: Annotated[
        int | None, Option(help="Games for each rule set, player count and agent instead.")
    ] = None,
    title: Annotated[
        str | None, Option(help="Play this title instead, such as your own folder.")
    ] = None,
    seed: Seed = None,
    workers: Workers = None,
    address: Ray = None,
    as_json: Json = False,
) -> None:
    """Play rule sets against a baseline, test claims, and write an HTML report."""
    from gym18xx.training.evaluation.study.config import read_study
    from gym18xx.training.evaluation.study.running import run_study
    from gym18xx.training.evaluation.study.wording import describe
    from gym18xx.training.runtime.workers import cores

    settings = read_study(config, agents, games, seed, title)
    result = run_study(settings, out, cores() if workers is None else workers, address)
    show(as_json, result, describe(settings, result))
