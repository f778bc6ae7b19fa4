"""A whole study: play the games that are not yet saved, and write the report and its data."""

from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import asdict
from functools import partial
from itertools import chain, islice
from math import ceil
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from gym18xx.envs.records.files import write_json
from gym18xx.envs.titles.catalog import find_rules, whole_number
from gym18xx.training.arena.journal import SETTINGS, Journal, open_journal, write_table
from gym18xx.training.arena.roster import Roster, open_roster
from gym18xx.training.folders import check_absent
from gym18xx.training.monitor import progress
from gym18xx.training.study.analysis import Analysis
from gym18xx.training.study.cells import Cell, Observed, Recipe, observe
from gym18xx.training.study.config import StudyConfig, Trial
from gym18xx.training.study.report import PLOTS, write_report
from gym18xx.training.study.trials import Fork
from gym18xx.training.workers import MOST_WORKERS, Workers, open_workers

GAMES, RESULT, REPORT = "games", "study.json", "report.html"
TABLE, ESTIMATES = "games.csv", "estimates.csv"
PLACE = ("rules", "players", "agent")


def plan(config: StudyConfig, roster: Roster) -> Iterator[Cell]:
    title, limits = config.title_id, (config.seed, config.max_moves, config.move_seconds)
    for player in config.agents:
        stamp = roster.check(player.agent, title)
        for rules in config.rule_sets.values():
            fork = None
            if isinstance(rules, Trial):
                fork = Fork(rules.move, tuple(rules.options), tuple(rules.waits))
            for players, games in config.games_of(rules).items():
                variants = find_rules(title, players, rules.variants).variants
                recipe = Recipe(title, variants, players, player.agent, stamp, *limits, fork)
                yield Cell(rules.name, player.label, recipe, ceil(round(games * player.share, 6)))


@contextmanager
def _caught_up(cell: Cell, out: Path) -> Iterator[Journal]:
    """Open a cell's journal, and give the cell the saved games that it lacks."""
    with open_journal(out / GAMES / cell.recipe.folder, asdict(cell.recipe)) as journal:
        for game in islice(journal.saved(), cell.repeats.games, cell.games):
            try:
                cell.add(Observed.model_validate(game))
            except ValidationError:
                raise journal.damaged(game["number"]) from None
        yield journal


def _unplayed(cells: list[Cell], out: Path) -> Iterator[list[range]]:
    """Yield each cell's jobs. Cells with one recipe share their games."""
    planned: Counter[Recipe] = Counter()
    for cell in cells:
        with _caught_up(cell, out):
            done = max(cell.repeats.games, planned[cell.recipe])
        planned[cell.recipe] = max(done, cell.games)
        yield cell.jobs(done)


def _play(roster: Roster, job: tuple[Recipe, range]) -> list[dict[str, Any]]:
    recipe, numbers = job
    return observe(recipe, roster, numbers)


def run_study(
    config: StudyConfig, out: Path, workers: int = 1, address: str | None = None
) -> dict[str, Any]:
    workers = whole_number("workers", workers, 1, MOST_WORKERS)
    if not any((out / GAMES).glob(f"*/{SETTINGS}")):
        check_absent(out, [RESULT, REPORT, PLOTS, TABLE, ESTIMATES])
    with ExitStack() as stack:
        roster = stack.enter_context(open_roster(config.move_seconds))
        cells, done = list(plan(config, roster)), 0
        work = list(zip(cells, _unplayed(cells, out), strict=True))
        # One queue for all cells keeps the workers busy, where a cell is a single batch.
        queue = [(cell.recipe, numbers) for cell, jobs in work for numbers in jobs]
        pool = stack.enter_context(open_workers(workers, address)) if queue else Workers()
        batches = pool.map(partial(_play, roster), queue)
        task = stack.enter_context(progress("Games", sum(cell.games for cell in cells)))
        for cell, jobs in work:
            note = f"{cell.rules}, {cell.players} players, {cell.agent}"
            with _caught_up(cell, out) as journal:
                for game in chain.from_iterable(islice(batches, len(jobs))):
                    if game["number"] == cell.repeats.games:
                        journal.add(game)
                        cell.add(Observed.model_validate(game))
                    task.update(done + cell.repeats.games, note)
            done += cell.games
    result = Analysis(config, cells).result()
    write_json(out / RESULT, result)
    _write_tables(out, cells, result)
    write_report(out / REPORT, config, result)
    return result | {"report": str((out / REPORT).resolve())}


def _write_tables(out: Path, cells: list[Cell], result: dict[str, Any]) -> None:
    names = list(dict.fromkeys(name for cell in result["cells"] for name in cell["measures"]))
    names = [name for name in names if any(name in cell.columns for cell in cells)]

    def games() -> Iterator[list[object]]:
        for cell in cells:
            columns = [cell.columns.get(name) for name in names]
            for game in range(cell.games):
                values = [
                    c[0, game] / c[1, game] if c is not None and c[1, game] else None
                    for c in columns
                ]
                yield [cell.rules, cell.players, cell.agent, game + 1, *values]

    write_table(out / TABLE, [*PLACE, "game", *names], games())
    estimates = (
        [*map(cell.get, PLACE), name, row["value"], *(row["interval"] or [None] * 2), row["games"]]
        for cell in result["cells"]
        for name, row in cell["measures"].items()
    )
    write_table(out / ESTIMATES, [*PLACE, "measure", "value", "low", "high", "games"], estimates)
