"""The arena's results as plain text."""

from typing import Any

from gym18xx.envs.engine.errors import printable
from gym18xx.envs.render.tables import table

NAME_WIDTH = 60


def with_interval(value: float | None, interval: list[float] | None, form: str) -> str:
    if value is None:
        return "-"
    if interval is None:
        return f"{value:{form}}"
    return f"{value:{form}} ({interval[0]:{form}} to {interval[1]:{form}})"


def _games(count: int) -> str:
    return f"{count:,} game{'' if count == 1 else 's'}"


def _cells(row: dict[str, Any]) -> list[str]:
    return [
        with_interval(row["win_rate"], row["interval"], ".1%"),
        with_interval(row["mean_rank"], row["rank_interval"], ".2f"),
        with_interval(row["mean_worth"], row["worth_interval"], ",.0f"),
    ]


def _agents(result: dict[str, Any], names: list[str]) -> str:
    rows = []
    for name, row, seconds in zip(names, result["agents"], result["seconds_per_move"], strict=True):
        league = ["", ""]
        if "rating" in row:
            rating = with_interval(row["rating"], row["rating_interval"], "+.0f")
            league = [rating, f"{row['games']:,}"]
        time = "-" if seconds is None else f"{1000 * seconds:,.3f}"
        rows.append((row.get("rating", 0), [name, *league, *_cells(row), time]))
    header = ["Agent", "Rating", "Games", "Win rate", "Mean rank", "Mean worth", "ms a move"]
    return table([header, *[cells for _, cells in sorted(rows, key=lambda row: -row[0])]])


def _seats(result: dict[str, Any], names: list[str]) -> str:
    rows = [["Win rate by seat", *[f"player_{seat}" for seat in range(result["players"])]]]
    for name, row in [*zip(names, result["agents"], strict=True), ("All", result)]:
        rows.append(
            [name, *[with_interval(s["win_rate"], s["interval"], ".0%") for s in row["seats"]]]
        )
    return table(rows)


def _head_to_head(result: dict[str, Any]) -> str:
    """The columns go by number, since names can be long."""
    ranked = sorted(result["agents"], key=lambda row: -row.get("rating", 0))
    names = list(dict.fromkeys(row["name"] for row in ranked))
    rates = {(row["agent"], row["opponent"]): row["rate"] for row in result["head_to_head"]}
    rows = [["Finishes above", *[f"#{number}" for number in range(1, len(names) + 1)]]]
    for number, name in enumerate(names, 1):
        cells = [with_interval(rates.get((name, other)), None, ".0%") for other in names]
        rows.append([f"#{number} {printable(name, NAME_WIDTH)}", *cells])
    return table(rows)


def _notes(result: dict[str, Any], names: list[str]) -> list[str]:
    games, players = result["games"], result["players"]
    variants = f" with {', '.join(result['variants'])}" if result["variants"] else ""
    endings = ", ".join(f"{reason} {count:,}" for reason, count in result["endings"].items())
    notes = [
        f"{_games(games)} of {result['title']}{variants}, with 95% intervals. Endings: {endings}."
    ]
    period = players * len(names) if len(names) > players else players
    if games % period:
        notes.append(f"The seats were not shared evenly. Play a multiple of {period} games.")
    if result["effective_games"] < 0.95 * games:
        notes.append(
            f"Games repeat, so the intervals count only {result['effective_games']:,.1f} of them. "
            "An agent should vary its close choices by its seed."
        )
    for row in result["forfeits"]:
        notes.append(
            f"{names[row['agent']]} forfeited {_games(row['games'])} ({row['reason']}). "
            f"First in game {row['first_game']:,}, {printable(row['details'], 600)}."
        )
    if (duel := result["comparison"]) is not None:
        one, other = (printable(name, NAME_WIDTH) for name in duel["agents"])
        lead = with_interval(duel["difference"], duel["interval"], "+.1%")
        verdict = f"Decided: {one} is {duel['verdict']} than {other}."
        if duel["verdict"] == "undecided":
            verdict = f"Undecided between {one} and {other}."
        notes.append(f"{verdict} Its lead in win rate is {lead}, which allows for stopping early.")
    return notes


def describe(result: dict[str, Any]) -> str:
    names = [printable(row["name"], NAME_WIDTH) for row in result["agents"]]
    pairs = [_head_to_head(result)] if result["head_to_head"] else []
    tables = [_agents(result, names), *pairs, _seats(result, names)]
    return "\n\n".join([*tables, "\n".join(_notes(result, names))])
