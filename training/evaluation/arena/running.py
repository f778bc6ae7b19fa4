"""A whole run: check what is asked, play the games that are not yet saved, and write the files."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import asdict, replace
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from gym18xx.envs.catalog import LARGEST, find_rules, find_title, whole_number
from gym18xx.envs.engine.errors import InputError, quote
from gym18xx.envs.engine.state import DEFAULT_MAX_MOVES
from gym18xx.envs.files import StrPath, read_json, write_atomically, write_json
from gym18xx.envs.game import game_of
from gym18xx.training.evaluation.arena.guests import MOVE_SECONDS
from gym18xx.training.evaluation.arena.journal import (
    CURE,
    MOST_BYTES,
    Journal,
    open_journal,
    saved_settings,
    write_table,
)
from gym18xx.training.evaluation.arena.playing import Bout, Outcome, start_bout
from gym18xx.training.evaluation.arena.roster import Roster, batches_of, open_roster
from gym18xx.training.evaluation.arena.schedule import Tournament
from gym18xx.training.evaluation.arena.scripts import play_out, play_together
from gym18xx.training.evaluation.arena.stamps import (
    SOURCES,
    Reports,
    SourceLog,
    as_begun,
    same_names,
)
from gym18xx.training.evaluation.arena.standings import summarise
from gym18xx.training.runtime.folders import check_absent, writing
from gym18xx.training.runtime.monitor import say
from gym18xx.training.runtime.workers import MOST_WORKERS, open_workers

USUAL_GAMES = 100
MOST_GAMES = 10_000_000
MOST_AGENTS = 64
RESULTS, TABLE, RECORDS = "results.json", "games.csv", "records"
COLUMNS = "game rotation seat agent name win rank worth forfeit end_reason moves seconds"


def run_arena(
    names: Sequence[StrPath],
    title: str,
    variants: Iterable[str],
    games: int | None,
    seed: int = 0,
    workers: int = 1,
    address: str | None = None,
    *,
    players: int | None = None,
    max_moves: int = DEFAULT_MAX_MOVES,
    move_seconds: float = MOVE_SECONDS,
    until_decided: bool = False,
    out: StrPath | None = None,
    records: bool = False,
) -> dict[str, Any]:
    """Return the results, which depend neither on the workers nor on any interruption.

    Without a number of games it plays the usual number, or takes all that `out` holds.
    """
    tournament = _plan(tuple(map(str, names)), title, variants, players, seed, max_moves)
    total = whole_number("games", USUAL_GAMES if games is None else games, 1, MOST_GAMES)
    workers = whole_number("workers", workers, 1, MOST_WORKERS)
    if records and out is None:
        raise InputError("Records need a folder. Add --out DIR.")
    folder, journal = None if out is None else Path(out), None
    saved = None if folder is None else saved_settings(folder)
    if saved is None or games is not None:
        _check_league(tournament, total)
    with ExitStack() as stack:
        roster = stack.enter_context(open_roster(move_seconds))
        begun = _begun_with(saved, tournament)
        names = [as_begun(name, stamp, tournament.title) for name, stamp in begun]
        tournament = replace(tournament, names=tuple(map(str, names)) or tournament.names)
        stamps = {
            name: roster.check(name, tournament.title) for name in dict.fromkeys(tournament.names)
        }
        log = SourceLog(stamps, folder)
        if folder is not None:
            if saved is None:
                check_absent(folder, [RESULTS, TABLE, SOURCES, *[RECORDS] * records])
            # The folder knows its agents by the names that it began with.
            known = saved["names"] if saved and begun else tournament.names
            digests = [stamps[name].digest for name in tournament.names]
            settings = asdict(tournament) | {
                "names": known,
                "stamps": dict(zip(known, digests, strict=True)),
                "move_seconds": move_seconds,
                "records": records,
            }
            journal = stack.enter_context(open_journal(folder, settings))
            if change := log.changed(partial(_replay, journal, tournament, roster)):
                raise InputError(f"{quote(str(folder), 300)} cannot go on, as {change}. {CURE}")
            if games is None:
                total = max(total, journal.count())
                _check_league(tournament, total)

        def outcomes() -> Iterator[Outcome]:
            done = 0
            for outcome in _saved(journal, tournament, total):
                done += 1
                yield outcome
            if done == total:
                return
            if done:
                say(f"Going on after the {done:,} games that are saved.")
            pool = stack.enter_context(open_workers(min(workers, total - done), address))
            play = partial(_play, tournament, roster, records)
            batches = pool.map(play, batches_of(stamps, done, total))
            for outcome, record, reports in chain.from_iterable(batches):
                log.add(reports)
                if folder is not None and record:
                    with writing(folder / RECORDS):
                        (folder / RECORDS).mkdir(exist_ok=True)
                    write_atomically(folder / RECORDS / f"{outcome.number + 1:06}.json", record)
                if journal is not None:
                    journal.add(vars(outcome))
                yield outcome

        result = summarise(tournament, outcomes(), total, until_decided=until_decided)
        result["stamps"] = {name: stamp.digest for name, stamp in stamps.items()}
        if folder is not None and journal is not None:
            _write_results(folder, journal, tournament, result)
        return result


def _begun_with(saved: dict[str, Any] | None, tournament: Tournament) -> list[tuple[str, object]]:
    """Pair each name with its stamp in the folder, if that holds a run of these agents."""
    if saved is None or not same_names(saved.get("names"), tournament.names):
        return []
    stamps = saved["stamps"] if isinstance(saved.get("stamps"), dict) else {}
    pairs = zip(tournament.names, saved["names"], strict=True)
    return [(name, stamps.get(str(known))) for name, known in pairs]


def _replay(journal: Journal, tournament: Tournament, roster: Roster) -> tuple[bool, Reports]:
    """Play the first games again, until each agent has had each seat."""
    rotations = len(tournament.names) if len(tournament.names) > tournament.players else 1
    is_alike = all(
        _play(tournament, roster, False, range(game.number, game.number + 1))[0][0].fingerprint
        == game.fingerprint
        for game in _saved(journal, tournament, rotations * tournament.players)
    )
    return is_alike, roster.sources(tournament.names)


def _write_results(
    folder: Path, journal: Journal, tournament: Tournament, result: dict[str, Any]
) -> None:
    """A look at the first games does not replace the results of more."""
    reported = 0
    with suppress(InputError, LookupError, TypeError):  # results that are lost are written anew
        reported = min(read_json(folder / RESULTS, MOST_BYTES)["games"], journal.count())
    rows = _rows(tournament, _saved(journal, tournament, max(reported, result["games"])))
    write_table(folder / TABLE, COLUMNS.split(), rows)
    if reported > result["games"]:
        say(f"These are the first {result['games']:,} games. The files keep all {reported:,}.")
    else:
        write_json(folder / RESULTS, result)


def _plan(
    names: tuple[str, ...],
    title: str,
    variants: Iterable[str],
    players: int | None,
    seed: int,
    max_moves: int,
) -> Tournament:
    entry = find_title(title)
    if players is None and len(names) not in entry.players:
        raise InputError(
            f"{entry.id} is for {entry.players[0]} to {entry.players[-1]} players, not "
            f"{len(names)}. Name one agent for each seat, or more agents and --players."
        )
    rules = find_rules(title, len(names) if players is None else players, variants)
    if len(names) < rules.players:
        raise InputError(
            f"--players is {players}, but {len(names)} agents are named. Name one for each seat."
        )
    if len(names) > MOST_AGENTS:
        raise InputError(f"A tournament has at most {MOST_AGENTS} agents, not {len(names):,}.")
    seed = whole_number("seed", seed, 0, LARGEST)
    max_moves = whole_number("max_moves", max_moves, 1, LARGEST)
    return Tournament(names, rules.title_id, rules.variants, seed, max_moves, rules.players)


def _check_league(tournament: Tournament, games: int) -> None:
    names, players = tournament.names, tournament.players
    if len(names) == players:
        return
    for name in names:
        if names.count(name) > 1:
            raise InputError(
                f"With more agents than seats each is named once, but {quote(name)} is repeated."
            )
    if games < len(names) * players:
        raise InputError(
            f"{len(names)} agents in {players} seats need at least {len(names) * players} games "
            f"for all to play equally, not {games}. Raise --games."
        )


def _play(
    tournament: Tournament, roster: Roster, has_records: bool, numbers: range
) -> list[tuple[Outcome, bytes, Reports]]:
    bouts = [start_bout(tournament, roster.makers(tournament.names), number) for number in numbers]
    outcomes = play_together([play_out(bout) for bout in bouts])
    reports = roster.sources(tournament.names)
    return [
        (outcome, _record(tournament, bout, outcome) if has_records else b"", reports)
        for bout, outcome in zip(bouts, outcomes, strict=True)
    ]


def _record(tournament: Tournament, bout: Bout, outcome: Outcome) -> bytes:
    record = game_of(bout.match).to_record()
    for seat, player in enumerate(record["players"]):
        player["name"] = f"{seat + 1}. {tournament.names[outcome.lineup[seat]][:60]}"
    return json.dumps(record).encode()


def _saved(journal: Journal | None, tournament: Tournament, games: int) -> Iterator[Outcome]:
    if journal is None:
        return
    adapter = TypeAdapter(Outcome)
    for number, game in enumerate(islice(journal.saved(), games)):
        try:
            outcome = adapter.validate_python(game)
        except ValidationError:
            raise journal.damaged(number) from None
        lists = outcome.scores, outcome.forfeits, outcome.moves, outcome.seconds
        is_whole = all(len(values) == tournament.players for values in lists)
        if not is_whole or outcome.lineup != tournament.lineup(number):
            raise journal.damaged(number)
        yield outcome


def _rows(tournament: Tournament, outcomes: Iterable[Outcome]) -> Iterator[list[object]]:
    for game in outcomes:
        numbers = [game.number + 1, game.number // tournament.players + 1]
        for seat, result in enumerate(zip(game.wins, game.ranks, game.scores, strict=True)):
            agent, forfeit = game.lineup[seat], game.forfeits[seat]
            yield [
                *(*numbers, seat, agent, tournament.names[agent], *result),
                *(forfeit and forfeit[0], game.end_reason, game.moves[seat], game.seconds[seat]),
            ]
