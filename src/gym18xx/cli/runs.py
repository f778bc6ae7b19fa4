"""The commands that train and measure. Each imports what it needs, since torch is slow to load."""

from itertools import count
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from gym18xx.cli.options import Json, Seed, Title, show
from gym18xx.envs.render.tables import table
from gym18xx.envs.titles.catalog import find_title, whole_number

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
    workers: Annotated[int | None, Option(help="Threads for torch. [default: all cores]")] = None,
    as_json: Json = False,
) -> None:
    """Train an opponent, and measure it before and after."""
    import torch

    from gym18xx.training import run
    from gym18xx.training.config import TrainingConfig
    from gym18xx.training.config_files import read_config

    given = {"players": players, "variants": variants, "seed": seed}
    checked = read_config(config, TrainingConfig, {k: v for k, v in given.items() if v is not None})
    if workers is not None:
        torch.set_num_threads(whole_number("workers", workers, 1, MOST_THREADS))
    result = run.train(checked, out or _fresh_folder(config))
    lines = [f"Before: {run.describe_result(result['before'])}."]
    lines += [f"After:  {run.describe_result(row)}." for row in result["after"]]
    lines.append(f"Trained in {result['seconds'] / 60:.1f} minutes. The agent is {result['agent']}")
    show(as_json, result, "\n".join(lines))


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
