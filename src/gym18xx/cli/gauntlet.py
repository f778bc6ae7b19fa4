"""The command that scores an agent against the frozen panel."""

from typing import Annotated

from typer import Argument, Option

from gym18xx.cli.arena import Workers
from gym18xx.cli.options import Json, Title, Variants, show


def gauntlet(
    agent: Annotated[str, Argument(help="A name, a trained agent's path or module:Class.")],
    title: Title = "1830",
    players: Annotated[int, Option(help="The number of players.")] = 4,
    variants: Variants = None,
    games: Annotated[int | None, Option(help="At each table. [default: 120]")] = None,
    seed: Annotated[int | None, Option(help="Other games than the standard ones.")] = None,
    workers: Workers = None,
    as_json: Json = False,
) -> None:
    """Score an agent against a frozen panel of players, at mixed tables."""
    from gym18xx.training.evaluation.gauntlet import describe, run_gauntlet
    from gym18xx.training.runtime.workers import cores

    workers = cores() if workers is None else workers
    result = run_gauntlet(agent, title, players, variants or (), games, seed, workers)
    show(as_json, result, describe(result))
