"""The command that plays agents against each other."""

import os
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from gym18xx.cli.options import Json, Variants, show

Games = Annotated[int | None, Option(help="How many games, best a multiple of the seats.")]
Seed = Annotated[int | None, Option(help="The same seed gives the same games.")]
Workers = Annotated[int | None, Option(help="Processes. [default: all cores]")]
Ray = Annotated[
    str | None, Option("--ray", "--address", metavar="ADDRESS", help="Play on this Ray cluster.")
]


def arena(
    agents: Annotated[
        list[str],
        Argument(
            help="One for each seat: a name, a trained agent's path or module:Class. "
            "Or a tournament: a TOML file, or a shipped name such as ladder."
        ),
    ],
    title: Annotated[str | None, Option(help="The title. [default: 1830]")] = None,
    games: Games = None,
    players: Annotated[
        int | None, Option(help="The seats. With fewer than agents, they get ratings.")
    ] = None,
    variants: Variants = None,
    seed: Seed = None,
    until_decided: Annotated[
        bool,
        Option("--until-decided", help="Stop once the first agent is surely better or worse."),
    ] = False,
    move_seconds: Annotated[
        float | None, Option(help="A module:Class that takes longer forfeits. [default: 10]")
    ] = None,
    out: Annotated[
        Path | None, Option(help="A folder for the results. The same command resumes there.")
    ] = None,
    records: Annotated[bool, Option("--records", help="Save each game's record in --out.")] = False,
    workers: Workers = None,
    address: Ray = None,
    as_json: Json = False,
) -> None:
    """Play agents against each other, with the seats rotated: 100 games, unless told."""
    from gym18xx.training.evaluation.arena import run_arena
    from gym18xx.training.evaluation.arena.config import TournamentConfig, read_from, shipped
    from gym18xx.training.evaluation.arena.text import describe
    from gym18xx.training.runtime.workers import cores

    options = {
        "title": title,
        "games": games,
        "players": players,
        "variants": variants or None,
        "seed": seed,
        "until_decided": until_decided or None,
        "move_seconds": move_seconds,
        "records": records or None,
    }
    first = agents[0].lower()
    is_file = (
        first.endswith(".toml") or first in shipped("tournaments") or os.path.isfile(agents[0])
    )
    if len(agents) == 1 and is_file:
        config = read_from("tournaments", agents[0], TournamentConfig, options)
    else:
        given = {key: value for key, value in options.items() if value is not None}
        config = TournamentConfig.model_construct(None, agents=agents, **given)
    result = run_arena(
        config.agents,
        config.title,
        config.variants,
        config.games if "games" in config.model_fields_set else None,
        config.seed,
        cores() if workers is None else workers,
        address,
        players=config.players,
        max_moves=config.max_moves,
        move_seconds=config.move_seconds,
        until_decided=config.until_decided,
        out=out,
        records=config.records,
    )
    show(as_json, result, describe(result))
