"""A whole study: play the games that are not yet saved, and write the report and its data."""

from collections import Counter
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import asdict
from functools import partial
from itertools import islice
from math import ceil
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from gym18xx.envs.catalog import find_rules, whole_number
from gym18xx.envs.files import write_json
from gym18xx.training.evaluation.arena.journal import (
    SETTINGS,
    Journal,
    open_journal,
    saved_settings,
    write_table,
)
from gym18xx.training.evaluation.arena.roster import Roster, open_roster
from gym18xx.training.evaluation.arena.stamps import Reports, Stamp, as_begun, unnumbered
from gym18xx.training.evaluation.study.analysis import Analysis
from gym18xx.training.evaluation.study.cells import Cell, Observed, Recipe, observe
from gym18xx.training.evaluation.study.config import StudyConfig, Trial
from gym18xx.training.evaluation.study.folder import (
    GAMES,
    RESULT,
    Reported,
    SavedGames,
    read_reported,
)
from gym18xx.training.evaluation.study.report import PLOTS, write_report
from gym18xx.training.evaluation.study.trials import Fork
from gym18xx.training.runtime.folders import check_absent
from gym18xx.training.runtime.monitor import progress, say
from gym18xx.training.runtime.workers import MOST_WORKERS, Workers, open_workers

REPORT, TABLE, ESTIMATES = "report.html", "games.csv", "estimates.csv"
PLACE = ("rules", "players", "agent")

Folders = dict[Recipe, Path]


def plan(config: StudyConfig, stamps: dict[str, Stamp]) -> Iterator[Cell]:
    title, limits = config.title_id, (config.seed, config.max_moves, config.move_seconds)
    for player in config.agents:
        stamp = stamps[player.agent].digest
        for rules in config.rule_sets.values():
            fork = None
            if isinstance(rules, Trial):
                fork = Fork(rules.move, tuple(rules.options), tuple(rules.waits))
            for players, games in config.games_of(rules).items():
                variants = find_rules(title, players, rules.variants).variants
                recipe = Recipe(title, variants, players, player.agent, stamp, *limits, fork)
                yield Cell(rules.name, player.label, recipe, ceil(round(games * player.share, 6)))


def _as_begun(config: StudyConfig, reported: Reported) -> StudyConfig:
    """Keep the frozen agents that names such as `trained` stood for in the folder's report."""
    stamps = {unnumbered(agent.name): agent.stamp for agent in reported.agents}
    labels = [unnumbered(player.label) for player in config.agents]
    players = [
        player.model_copy(update={"agent": as_begun(player.agent, stamps[label], config.title_id)})
        if label in stamps and labels.count(label) == 1
        else player
        for player, label in zip(config.agents, labels, strict=True)
    ]
    return config.model_copy(update={"agents": players})


def _open(recipe: Recipe, folder: Path) -> AbstractContextManager[Journal]:
    """The folder knows its agent by the name that it began with."""
    known = (saved_settings(folder) or {}).get("agent", recipe.agent)
    return open_journal(folder, asdict(recipe) | {"agent": known})


def _replay(roster: Roster, recipe: Recipe, folder: Path) -> tuple[bool, Reports]:
    with _open(recipe, folder) as journal:
        saved = [game.get("fingerprint") for game in islice(journal.saved(), 2)]
    games, reports = _play(roster, (recipe, range(len(saved))))
    return saved == [game["fingerprint"] for game in games], reports


def _keep_reported_games(cells: list[Cell], folders: Folders, reported: Reported) -> None:
    """A run with fewer games does not cut the report down."""
    asked = sum(cell.games for cell in cells)
    for cell in cells:
        if (games := reported.games_of(cell)) > cell.games:
            with _open(cell.recipe, folders[cell.recipe]) as journal:
                cell.games = max(cell.games, min(games, journal.count()))
    if (more := sum(cell.games for cell in cells) - asked) > 0:
        say(f"The folder's report has {more:,} more games than were asked for, and keeps them.")


@contextmanager
def _caught_up(cell: Cell, folders: Folders) -> Iterator[Journal]:
    """Oout a cell's journal, and give the cell the saved games that it lacks."""
    with _open(cell.recipe, folders[cell.recipe]) as journal:
        for game in islice(journal.saved(), cell.repeats.games, cell.games):
            try:
                cell.add(Observed.model_validate(game))
            except ValidationError:
                raise journal.damaged(game["number"]) from None
        yield journal


def _unplayed(
    cells: list[Cell], folders: Folders, stamps: dict[str, Stamp]
) -> Iterator[list[range]]:
    """Yield each cell's jobs. Cells with one folder share their games."""
    planned: Counter[Path] = Counter()
    for cell in cells:
        with _caught_up(cell, folders):
            done = max(cell.repeats.games, planned[folders[cell.recipe]])
        planned[folders[cell.recipe]] = max(done, cell.games)
        yield cell.jobs(done, stamps[cell.recipe.agent])


def _play(roster: Roster, job: tuple[Recipe, range]) -> tuple[list[dict[str, Any]], Reports]:
    recipe, numbers = job
    return observe(recipe, roster, numbers), roster.sources([recipe.agent])


def run_study(
    config: StudyConfig, out: Path, workers: int = 1, address: str | None = None
) -> dict[str, Any]:
    workers = whole_number("workers", workers, 1, MOST_WORKERS)
    if not any((out / GAMES).glob(f"*/{SETTINGS}")):
        check_absent(out, [RESULT, REPORT, PLOTS, TABLE, ESTIMATES])
    if reported := read_reported(out):
        config = _as_begun(config, reported)
    with ExitStack() as stack:
        roster = stack.enter_context(open_roster(config.move_seconds))
        stamps = {own.agent: roster.check(own.agent, config.title_id) for own in config.agents}
        cells, done = list(plan(config, stamps)), 0
        if reported:
            reported.check_kept_by(config, cells, out)
        saved, folders, logs = SavedGames(out, partial(_replay, roster)), {}, {}
        for recipe in dict.fromkeys(cell.recipe for cell in cells):
            folders[recipe], logs[recipe] = saved.find(recipe, stamps[recipe.agent])
        if reported:
            _keep_reported_games(cells, folders, reported)
        work = list(zip(cells, _unplayed(cells, folders, stamps), strict=True))
        # One queue for all cells keeps the workers busy, where a cell is a single batch.
        queue = [(cell.recipe, numbers) for cell, jobs in work for numbers in jobs]
        pool = stack.enter_context(open_workers(workers, address)) if queue else Workers()
        batches = pool.map(partial(_play, roster), queue)
        task = stack.enter_context(progress("Games", sum(cell.games for cell in cells)))
        for cell, jobs in work:
            note = f"{cell.rules}, {cell.players} players, {cell.agent}"
            with _caught_up(cell, folders) as journal:
                for games, reports in islice(batches, len(jobs)):
                    logs[cell.recipe].add(reports)
                    for game in games:
                        if game["number"] == cell.repeats.games:
                            journal.add(game)
                            cell.add(Observed.model_validate(game))
                    task.update(done + cell.repeats.games, note)
            done += cell.games
    if reported := read_reported(out):  # another study may have ended here meanwhile
        reported.check_kept_by(config, cells, out)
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
