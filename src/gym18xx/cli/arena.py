"""The command that plays agents against each other."""

import os
from typing import Annotated, Any

from typer import Argument, Option

from gym18xx.cli.options import Json, Seed, Title, Variants, show
from gym18xx.envs.engine.errors import InputError
from gym18xx.envs.render.tables import printable, table


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def arena(
    agents: Annotated[
        list[str],
        Argument(help="One for each seat: a name, a trained agent's path or module:Class."),
    ],
    title: Title = "1830",
    games: Annotated[int, Option(help="How many games; a multiple of the seats is fairest.")] = 100,
    players: Annotated[int | None, Option(help="If given, it must equal the agents.")] = None,
    variants: Variants = None,
    seed: Seed = 0,
    workers: Annotated[int | None, Option(help="Processes. [default: all cores]")] = None,
    as_json: Json = False,
) -> None:
    """Play agents against each other, with the seats rotated."""
    from gym18xx.training.arena import MOST_WORKERS, run_arena

    if players is not None and players != len(agents):
        raise InputError(
            f"--players is {players}, but {len(agents)} agents are named. Name one for each seat."
        )
    workers = min(_cores(), MOST_WORKERS) if workers is None else workers
    result = run_arena(agents, title, variants or [], games, seed, workers)
    rows: list[list[object]] = [["Agent", "Win rate", "95% interval", "Mean worth"]]
    for row in result["agents"]:
        interval = "{:.1%} to {:.1%}".format(*row["interval"])
        name = printable(row["name"], 200)
        rows.append([name, f"{row['win_rate']:.1%}", interval, f"{row['mean_worth']:,.0f}"])
    endings = ", ".join(f"{reason} {number:,}" for reason, number in result["endings"].items())
    show(
        as_json, result, f"{table(rows)}\n\n{games:,} games of {_game(result)}. Endings: {endings}."
    )


def _game(result: dict[str, Any]) -> str:
    variants = f" with {', '.join(result['variants'])}" if result["variants"] else ""
    return f"{result['title']}{variants}"
