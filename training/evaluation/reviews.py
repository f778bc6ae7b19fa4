"""Measures the review. Run it as `python -m gym18xx.training.evaluation.reviews`."""

import random
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import count
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray
from typer import Argument, BadParameter, Option, Typer

from gym18xx.agents.loading import load_agent, load_policy
from gym18xx.agents.network.architecture import WIN, WORTH
from gym18xx.agents.review.decisions import Decision, follow
from gym18xx.agents.review.judging import Verdict
from gym18xx.agents.review.networks import reviewing_policy
from gym18xx.agents.review.playouts import Values, play_out
from gym18xx.agents.review.reviewer import Reviewer
from gym18xx.agents.simulation import Line
from gym18xx.envs.engine.bot import mix
from gym18xx.envs.engine.errors import InputError
from gym18xx.envs.engine.match import Match
from gym18xx.envs.game import Game, game_of, match_of
from gym18xx.envs.records.opening import game_files, open_record
from gym18xx.envs.records.recorder import Source
from gym18xx.envs.render.tables import table
from gym18xx.envs.rewards import scores_of, win_shares
from gym18xx.training.evaluation.blunders import KINDS, chances_to_blunder
from gym18xx.training.evaluation.statistics.intervals import ALPHA, critical_value, wilson_interval
from gym18xx.training.runtime.monitor import say
from gym18xx.training.runtime.workers import open_workers

TITLE, PLAYERS = "1830", (4, 3, 4, 5)
DEAREST = 3
AUDIT_COPIES = 12
LEAST_LOSS = 0.01  # of the mean final worth, for a planted move to be a blunder
TO_THE_END = 10**7  # so far a horizon that the result outweighs the network's values
PARTS, BINS = 4, 10

app = Typer(add_completion=False, no_args_is_help=True, rich_markup_mode=None)
Network = Annotated[str, Option("--agent", help="The network, which also plays the bots' games.")]
Games = Annotated[int, Option(min=1, help="How many games the bots play.")]


def _played_out(game: Game, agent: str, seed: int) -> Game:
    player = load_agent(agent, seed=seed)
    while not game.finished:
        game.play(player.choose(game))
    return game


def _bots_game(agent: str, seed: int) -> Game:
    players, variants = PLAYERS[seed // 2 % len(PLAYERS)], ["bonds"] * (seed % 2)
    return _played_out(Game(TITLE, players, variants, seed), agent, seed)


def _reviewer(record: Source, agent: str) -> Reviewer:
    course = follow(open_record(record))
    return Reviewer(course, reviewing_policy(agent, course.rules))


def _mean(values: Iterable[float], scale: float = 1, digits: int = 1) -> str:
    """Give the mean with half its 95% interval."""
    array = np.array(list(values)) * scale
    if len(array) < 2:
        return f"{array[0]:.{digits}f}" if len(array) else "none"
    half = critical_value(ALPHA, len(array) - 1) * array.std(ddof=1) / len(array) ** 0.5
    return f"{array.mean():.{digits}f} ± {half:.{digits}f}"


@dataclass(frozen=True)
class Trial:
    """A game with a blunder, and the same game without it."""

    kind: str
    is_found: bool
    harmless: list[bool]  # of the moves planted before it that cost nothing: is each listed?
    audits: list[tuple[float, float, float]]  # without it, each mistake's cost and two true ones
    seconds: list[float]


def _true_cost(agent: str, match: Match, played: Line, better: Line, seed: int) -> Values:
    """Play both lines to the end of the game, where no opinion of the network counts."""
    policy = load_policy(agent, TITLE)
    values = play_out(policy, match, [played, better], AUDIT_COPIES, TO_THE_END, seed)
    return np.asarray((values[1] - values[0]).mean(0))


def try_blunder(agent: str, seed: int, number: int) -> Trial:
    kind, harmless, seconds = list(KINDS)[number % len(KINDS)], [], []

    def findings(game: Game) -> list[tuple[Decision, Verdict]]:
        record, started = game.to_record(), time.process_time()
        found = _reviewer(record, agent).findings()
        seconds.append(time.process_time() - started)
        return found

    for attempt in count():  # a game may offer no such move, or the move may do no harm
        own = mix(mix(seed, number), attempt) % 2**32
        clean = _bots_game(agent, own)
        if not (places := chances_to_blunder(match_of(clean), kind)):
            continue
        place, blunder = random.Random(own).choice(places)
        match, history = match_of(clean).restarted(), match_of(clean).history.to_list()
        for move in history[:place]:
            match.apply(move)
        seat, loss = (
            match.state.to_act,
            _true_cost(agent, match, (blunder,), (history[place],), own),
        )
        match.apply(blunder)
        found = findings(_played_out(game_of(match), agent, own))
        dearest = [made.action for made, _ in found if made.match.state.to_act == seat][:DEAREST]
        if loss[WORTH] >= LEAST_LOSS:
            break
        harmless.append(place in dearest)
    audits = []
    for decision, verdict in findings(clean):
        loss = _true_cost(agent, decision.match, decision.played, (verdict.better,), own)
        audits.append((verdict.cost, float(loss[WIN]), float(loss[WORTH])))
    return Trial(kind, place in dearest, harmless, audits, seconds)


@app.command()
def blunders(
    games: Games = 100, seed: int = 0, agent: Network = "trained", workers: int = 1
) -> None:
    """Review bots' games with one planted blunder each, and the same games without it."""
    trials = []
    with open_workers(workers) as pool:
        for trial in pool.map(partial(try_blunder, agent, seed), range(games)):
            trials.append(trial)
            say(f"{len(trials)} of {games}: {sum(own.is_found for own in trials)} found")
    rows: list[list[object]] = [["Blunder", "Games", "Among the seat's three dearest", "Interval"]]
    for kind in [*KINDS, "all"]:
        if found := [trial.is_found for trial in trials if kind in (trial.kind, "all")]:
            low, high = wilson_interval(sum(found), len(found))
            rows.append([kind, len(found), sum(found), f"{low:.0%} to {high:.0%}"])
    listed = [len(trial.audits) for trial in trials]
    harmless = [own for trial in trials for own in trial.harmless]
    audits = [audit for trial in trials for audit in trial.audits]
    stated, wins, worths = (_mean((audit[n] for audit in audits), 100) for n in range(3))
    seconds = [own for trial in trials for own in trial.seconds]
    print(table(rows))
    print(f"{len(harmless)} more planted moves did no harm, and {sum(harmless)} were listed.")
    print(f"Without the blunder a game lists {_mean(listed)} mistakes, and at most {max(listed)}.")
    print(f"Their stated cost is {stated} points.")
    print(f"Played to the end, they cost {wins} points, and {worths}% of the mean worth.")
    print(f"A review takes {_mean(seconds)} CPU seconds, and at most {max(seconds):.1f}.")


@dataclass(frozen=True)
class Forecasts:
    """One game's [positions, seats], by the network and by naming the richest, and its winners."""

    chances: NDArray[np.float64]
    richest: NDArray[np.float64]
    winners: NDArray[np.float64]


def _distinct(files: list[Path]) -> list[Path]:
    """A transcript that lies beside its game's record would count the game twice."""
    stems = {
        file.with_name(file.name.removesuffix(".gz")).with_suffix(""): file for file in files[::-1]
    }
    return sorted(stems.values())


def forecasts_of(records: Iterable[Source], agent: str) -> Iterator[Forecasts]:
    for record in records:
        try:
            reviewer = _reviewer(record, agent)
        except InputError as error:
            say(f"Left out {record}: {error}")
            continue
        *before, last = (match.state for match in reviewer.course.positions)
        if not last.finished or len(before) < PARTS:
            say(f"Left out {record}: it is not a whole game.")
            continue
        richest = [win_shares(scores_of(state)) for state in before]
        parts = reviewer.chances()[:-1], richest, win_shares(scores_of(last))
        yield Forecasts(*map(np.array, parts))


def calibration_error(games: list[Forecasts]) -> tuple[float, list[list[object]]]:
    """Return the mean gap between stated chances and outcomes, in bins, and those bins."""
    stated = np.concatenate([game.chances.ravel() for game in games])
    won = np.concatenate([np.tile(game.winners, len(game.chances)) for game in games])
    bins, error = np.minimum((stated * BINS).astype(int), BINS - 1), 0.0
    rows: list[list[object]] = [["Stated", "Won", "Share of forecasts"]]
    for inside in (bins == number for number in np.unique(bins)):
        error += abs(stated[inside].mean() - won[inside].mean()) * inside.mean()
        rows.append([f"{own.mean():.1%}" for own in (stated[inside], won[inside], inside)])
    return error, rows


def _scores(game: Forecasts, part: int | None) -> list[float]:
    """Return how often each of the two names the winner, and three Brier scores."""
    rows: Any = np.arange(len(game.chances))
    rows = rows if part is None else np.array_split(rows, PARTS)[part]
    chances, richest = game.chances[rows], game.richest[rows]
    equal = np.full_like(chances, 1 / len(game.winners))
    named = [game.winners[chances.argmax(1)].mean(), (richest @ game.winners).mean()]
    return named + [((own - game.winners) ** 2).sum(1).mean() for own in (chances, richest, equal)]


@app.command()
def calibration(
    folder: Annotated[Path | None, Argument(help="Records. [default: bots' games]")] = None,
    games: Games = 400,
    seed: int = 0,
    agent: Network = "trained",
) -> None:
    """Compare the win chances with who won, and with naming the richest player."""
    records: Iterable[Source] = (
        _distinct(game_files(folder))
        if folder
        else (_bots_game(agent, mix(seed, n) % 2**32).to_record() for n in range(games))
    )
    if not (found := list(forecasts_of(records, agent))):
        raise BadParameter(f"{folder} has no record of a whole game.")
    heads = ["Names the winner, %", "The richest does", "Brier", "The richest's", "Equal chances'"]
    rows: list[list[object]] = [["Quarter", *heads]]
    for part in [*range(PARTS), None]:
        scores = np.array([_scores(game, part) for game in found]).T
        cells = [_mean(own, 100, 0) for own in scores[:2]] + [_mean(s, 1, 2) for s in scores[2:]]
        rows.append(["all" if part is None else part + 1, *cells])
    error, bins = calibration_error(found)
    print(f"{table(rows)}\n\n{table(bins)}\n")
    print(f"In {len(found)} games the calibration error is {100 * error:.1f} points.")


if __name__ == "__main__":
    app()
