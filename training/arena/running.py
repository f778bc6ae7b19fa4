"""A whole run: check what is asked, play the games that are not yet saved, and write the files."""

import json
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import asdict
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from gym18xx.envs.engine.errors import InputError, quote
from gym18xx.envs.engine.state import DEFAULT_MAX_MOVES
from gym18xx.envs.game import game_of
from gym18xx.envs.records.files import StrPath, write_atomically, write_json
from gym18xx.envs.titles.catalog import LARGEST, find_rules, find_title, whole_number
from gym18xx.training.arena.guests import MOVE_SECONDS
from gym18xx.training.arena.journal import SETTINGS, Journal, open_journal, write_table
from gym18xx.training.arena.playing import Outcome, start_bout
from gym18xx.training.arena.roster import Roster, open_roster
from gym18xx.training.arena.schedule import Tournament
from gym18xx.training.arena.standings import summarise
from gym18xx.training.folders import check_absent, writing
from gym18xx.training.monitor import say
from gym18xx.training.workers import MOST_WORKERS, open_workers

MOST_GAMES = 10_000_000
MOST_AGENTS = 64
RESULTS, TABLE, RECORDS = "results.json", "games.csv", "records"
COLUMNS = "game rotation seat agent name win rank worth forfeit end_reason moves seconds"


def run_arena(
    names: Sequence[StrPath],
    title: str,
    variants: Iterable[str],
    games: int,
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
    """Return the results, which depend neither on the workers nor on any interruption."""
    tournament = _plan(tuple(map(str, names)), title, variants, players, seed, max_moves)
    games = whole_number("games", games, 1, MOST_GAMES)
    workers = whole_number("workers", workers, 1, MOST_WORKERS)
    _check_league(tournament, games)
    if records and out is None:
        raise InputError("Records need a folder. Add --out DIR.")
    with ExitStack() as stack:
        roster = stack.enter_context(open_roster(move_seconds))
        stamps = {
            name: roster.check(name, tournament.title) for name in dict.fromkeys(tournament.names)
        }
        folder, journal = None if out is None else Path(out), None
        if folder is not None:
            if not os.path.exists(folder / SETTINGS):
                check_absent(folder, [RESULTS, TABLE, *[RECORDS] * records])
            settings = {"stamps": stamps, "move_seconds": move_seconds, "records": records}
            journal = stack.enter_context(open_journal(folder, asdict(tournament) | settings))

        def outcomes() -> Iterator[Outcome]:
            done = 0
            for outcome in _saved(journal, tournament, games):
                done += 1
                yield outcome
            if done == games:
                return
            if done:
                say(f"Going on after the {done:,} games that are saved.")
            pool = stack.enter_context(open_workers(min(workers, games - done), address))
            play = partial(_play, tournament, roster, records)
            for outcome, record in pool.map(play, range(done, games)):
                if folder is not None and record:
                    with writing(folder / RECORDS):
                        (folder / RECORDS).mkdir(exist_ok=True)
                    write_atomically(folder / RECORDS / f"{outcome.number + 1:06}.json", record)
                if journal is not None:
                    journal.add(vars(outcome))
                yield outcome

        result = summarise(tournament, outcomes(), games, until_decided=until_decided)
        result["stamps"] = stamps
        if folder is not None:
            rows = _rows(tournament, _saved(journal, tournament, result["games"]))
            write_table(folder / TABLE, COLUMNS.split(), rows)
            write_json(folder / RESULTS, result)
        return result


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
    tournament: Tournament, roster: Roster, has_record: bool, number: int
) -> tuple[Outcome, bytes]:
    bout = start_bout(tournament, roster.makers(tournament.names), number)
    outcome = bout.finish()
    if not has_record:
        return outcome, b""
    record = game_of(bout.match).to_record()
    for seat, player in enumerate(record["players"]):
        player["name"] = f"{seat + 1}. {tournament.names[outcome.lineup[seat]][:60]}"
    return outcome, json.dumps(record).encode()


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
