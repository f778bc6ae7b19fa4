"""One score for an agent, against a frozen panel whose members play in different ways."""

from collections.abc import Iterable
from math import hypot
from statistics import fmean
from typing import Any

from gym18xx.envs.catalog import LARGEST, find_rules, whole_number
from gym18xx.envs.engine.bot import mix
from gym18xx.envs.engine.data.folder import read_data
from gym18xx.envs.engine.errors import printable
from gym18xx.envs.render.tables import table
from gym18xx.training.evaluation.arena import run_arena
from gym18xx.training.evaluation.arena.text import with_interval

PANELS = read_data(str(__package__), "gauntlet.toml")
FIGURES = ("games", "win_rate", "interval")


def panel_tables(title: str, players: int) -> list[list[str]]:
    """Each member has a table of its copies, and one with the members that follow it."""
    members = PANELS["members"].get(title, PANELS["usual"])
    alike = [[name] * (players - 1) for name in members]
    mixed = [
        [members[(first + seat) % len(members)] for seat in range(players - 1)]
        for first in range(len(members))
    ]
    return alike + [opponents for opponents in mixed if opponents not in alike]


def run_gauntlet(
    agent: str,
    title: str,
    players: int,
    variants: Iterable[str],
    games: int | None = None,
    seed: int | None = None,
    workers: int = 1,
) -> dict[str, Any]:
    """The score is the mean of the tables' win rates."""
    rules = find_rules(title, players, variants)
    seed = PANELS["seed"] if seed is None else whole_number("seed", seed, 0, LARGEST)
    games = PANELS["games"] if games is None else games
    tables = []
    for number, opponents in enumerate(panel_tables(rules.title_id, rules.players)):
        table_seed = mix(seed, number) % LARGEST
        played = run_arena([agent, *opponents], title, rules.variants, games, table_seed, workers)
        own = played["agents"][0]
        forfeits = sum(own["forfeits"].values())
        tables.append(
            {"opponents": opponents, **{k: own[k] for k in FIGURES}, "forfeits": forfeits}
        )
    score = fmean(row["win_rate"] for row in tables)
    # The tables' seeds differ, so their errors add in squares.
    down, up = (
        hypot(*(row["interval"][end] - row["win_rate"] for row in tables)) / len(tables)
        for end in (0, 1)
    )
    return {
        "version": PANELS["version"],
        "agent": agent,
        "title": rules.title_id,
        "players": rules.players,
        "variants": list(rules.variants),
        "seed": seed,
        "score": score,
        "interval": [max(score - down, 0.0), min(score + up, 1.0)],
        "par": 1 / rules.players,
        "tables": tables,
    }


def describe(result: dict[str, Any]) -> str:
    rows = [["Opponents", "Games", "Win rate", "Forfeits"]]
    for row in result["tables"]:
        rate = with_interval(row["win_rate"], row["interval"], ".1%")
        rows.append([", ".join(row["opponents"]), f"{row['games']:,}", rate, row["forfeits"] or ""])
    score = with_interval(result["score"], result["interval"], ".1%")
    variants = f" with {', '.join(result['variants'])}" if result["variants"] else ""
    return (
        f"{table(rows)}\n\n{printable(result['agent'], 300)} scores "
        f"{score} in gauntlet {result['version']} of "
        f"{result['title']}{variants} for {result['players']} players, with seed {result['seed']} "
        f"and {result['tables'][0]['games']:,} games at each table. Par is {result['par']:.1%}."
    )
