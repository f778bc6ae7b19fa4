"""The commands that train and measure. Each imports what it needs, since torch is slow to load."""

from typing import Annotated, Any

from typer import Option

from gym18xx.cli.options import Json, Seed, Title, show
from gym18xx.envs.render.tables import table
from gym18xx.envs.titles.catalog import find_title


def bench(
    title: Title = "1830",
    players: Annotated[int, Option(help="The number of players.")] = 4,
    variants: Annotated[
        list[str] | None,
        Option("--variant", help="A variant; repeatable. [default: bonds in 1830]"),
    ] = None,
    seconds: Annotated[float, Option(help="CPU time for each measurement.")] = 4.0,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Measure speed, beside PettingZoo's chess."""
    from gym18xx.training.bench import NO_CHESS, run_bench

    if variants is None:
        variants = [name for name in find_title(title).variants if name == "bonds"]
    result = run_bench(title, players, variants, seconds, seed)
    chess, game = result["chess_steps_per_second"], result["heuristic_game_seconds"]
    rows: list[list[object]] = [["Workload", "CPU speed", "Against chess"]]
    if chess:
        rows.append(["PettingZoo's chess", f"{chess:,.0f} steps/s", ""])
    for key, name in (("aec", "AEC environment"), ("batch", "BatchEnv")):
        ratio = f"{result[f'{key}_times_chess']:,.1f} times as fast" if chess else ""
        rows.append([name, f"{result[f'{key}_steps_per_second']:,.0f} steps/s", ratio])
    cost = f"{result['heuristic_game_chess_steps']:,.1f} chess steps" if chess else ""
    rows.append(["A game of heuristics", f"{1000 * game:,.1f} ms", cost])
    engine = "compiled" if result["compiled"] else "NOT compiled"
    text = f"The engine is {engine}. {_game(result)}, {players} players.\n\n{table(rows)}"
    show(as_json, result, text if chess else f"{text}\n\n{NO_CHESS}")


def _game(result: dict[str, Any]) -> str:
    variants = f" with {', '.join(result['variants'])}" if result["variants"] else ""
    return f"{result['title']}{variants}"
