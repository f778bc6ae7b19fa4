"""The command that measures speed. It imports what it needs, since torch is slow to load."""

from typing import Annotated

from typer import Option

from gym18xx.cli.options import Json, Seed, Variants, show
from gym18xx.envs.catalog import TITLES, find_rules, find_title

USUAL_VARIANTS = ("bonds", "wales")


def bench(
    title: Annotated[
        str | None, Option(help="One title. [default: all, with bonds and wales]")
    ] = None,
    players: Annotated[int, Option(help="The number of players.")] = 4,
    variants: Variants = None,
    seconds: Annotated[float, Option(help="The least CPU time for a measurement.")] = 2.0,
    games: Annotated[int, Option(help="The least games in which routes are timed.")] = 2,
    long: Annotated[
        bool, Option("--long", help="Add large and long batches, and a full map.")
    ] = False,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Measure speed and memory, beside PettingZoo's chess."""
    from gym18xx.training.bench.report import report
    from gym18xx.training.bench.run import run_bench

    if title is not None or variants:
        entries = [find_title("1830" if title is None else title)]
    else:
        entries = sorted(TITLES.values(), key=lambda entry: entry.id != "1830")
    rulesets = [
        find_rules(entry.id, players, variants or set(USUAL_VARIANTS).intersection(entry.variants))
        for entry in entries
    ]
    result = run_bench(rulesets, seconds, games, long, seed)
    show(as_json, result, report(result))
