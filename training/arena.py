"""Plays agents against each other, one to a seat, with the seats rotated."""

import os
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import redirect_stdout
from dataclasses import dataclass
from functools import cache, partial
from multiprocessing import get_context
from typing import Any

from gym18xx.agents.loading import AgentMaker, agent_maker
from gym18xx.envs.engine.bot import mix
from gym18xx.envs.engine.errors import InputError, quote
from gym18xx.envs.engine.state import DEFAULT_MAX_MOVES
from gym18xx.envs.game import Game
from gym18xx.envs.rewards import win_shares
from gym18xx.envs.titles.catalog import LARGEST, find_rules, find_title, whole_number
from gym18xx.training.monitor import progress
from gym18xx.training.statistics import wilson_interval

FORMAT = 1
MOST_GAMES = 10_000_000
MOST_WORKERS = 256
CHUNK = 8  # games that a worker takes at a time


@dataclass(frozen=True)
class Tournament:
    names: tuple[str, ...]
    title: str
    variants: tuple[str, ...]
    seed: int
    max_moves: int = DEFAULT_MAX_MOVES


@dataclass(frozen=True)
class Outcome:
    worths: list[int]  # by agent
    end_reason: str


def play_game(tournament: Tournament, makers: Sequence[AgentMaker], number: int) -> Outcome:
    """Play one game. Its seats and seeds follow from its number alone."""
    players, seed = len(makers), mix(tournament.seed, number)
    game = Game(tournament.title, players, tournament.variants, seed, tournament.max_moves)
    index = 0
    try:
        agents = []
        for index, make in enumerate(makers):
            # Many libraries take only 32 bits, and an agent must not learn the game's seed.
            agents.append(make(mix(seed, index) % 2**32))
        while not game.finished:
            index = (game.to_act - number) % players
            game.play(agents[index].choose(game.view(game.to_act)))
    except Exception as error:
        cause = error if isinstance(error, InputError) else quote(error, 300)
        name = quote(tournament.names[index], 300)
        raise InputError(f"The agent {name} failed in game {number + 1}: {cause}") from error
    scores = game.scores()
    return Outcome([scores[(number + i) % players] for i in range(players)], str(game.end_reason))


@cache
def _maker_in_worker(name: str) -> AgentMaker:
    return agent_maker(name)


def _play_in_worker(tournament: Tournament, number: int) -> Outcome:
    return play_game(tournament, [_maker_in_worker(name) for name in tournament.names], number)


def _prepare_worker() -> None:
    os.environ["OMP_NUM_THREADS"] = "1"  # before torch loads: the workers share the cores
    sys.stdout = sys.stderr


def _in_workers(tournament: Tournament, games: int, workers: int) -> Iterator[Outcome]:
    pool = ProcessPoolExecutor(workers, get_context("spawn"), _prepare_worker)
    play: Callable[[int], Outcome] = partial(_play_in_worker, tournament)
    try:
        # A batch at a time, since `map` would queue every game at once.
        for start in range(0, games, 100 * CHUNK * workers):
            numbers = range(start, min(start + 100 * CHUNK * workers, games))
            yield from pool.map(play, numbers, chunksize=CHUNK)
    except BrokenProcessPool:
        raise InputError("A worker process died. Run with --workers 1 to see why.") from None
    finally:
        pool.shutdown(cancel_futures=True)


def summarise(
    tournament: Tournament, outcomes: Iterable[Outcome], games: int, label: str = "Games"
) -> dict[str, Any]:
    wins, worths = [0.0] * len(tournament.names), [0] * len(tournament.names)
    endings: Counter[str] = Counter()
    with progress(label, games) as task:
        for played, outcome in enumerate(outcomes, 1):
            for index, share in enumerate(win_shares(outcome.worths)):
                wins[index] += share
                worths[index] += outcome.worths[index]
            endings[outcome.end_reason] += 1
            task.update(played)
    rows = [
        {
            "name": name,
            "win_rate": wins[index] / games,
            "interval": list(wilson_interval(wins[index], games)),
            "mean_worth": worths[index] / games,
        }
        for index, name in enumerate(tournament.names)
    ]
    return {
        "format": FORMAT,
        "title": tournament.title,
        "variants": list(tournament.variants),
        "seed": tournament.seed,
        "games": games,
        "agents": rows,
        "endings": dict(endings.most_common()),
    }


def run_arena(
    names: Sequence[str],
    title: str,
    variants: Iterable[str],
    games: int,
    seed: int = 0,
    workers: int = 1,
) -> dict[str, Any]:
    """Return the results, which do not depend on the number of workers."""
    entry = find_title(title)
    if len(names) not in entry.players:
        raise InputError(
            f"{entry.id} is for {entry.players[0]} to {entry.players[-1]} players, not "
            f"{len(names)}. Name one agent for each seat."
        )
    rules = find_rules(title, len(names), variants)
    games = whole_number("games", games, 1, MOST_GAMES)
    workers = min(whole_number("workers", workers, 1, MOST_WORKERS), -(-games // CHUNK))
    seed = whole_number("seed", seed, 0, LARGEST)
    tournament = Tournament(tuple(names), rules.title_id, rules.variants, seed)
    # What a user's agent prints must not mix with the results.
    with redirect_stdout(sys.stderr):
        makers = [agent_maker(name) for name in names]
        if workers > 1:
            return summarise(tournament, _in_workers(tournament, games, workers), games)
        outcomes = map(partial(play_game, tournament, makers), range(games))
        return summarise(tournament, outcomes, games)
