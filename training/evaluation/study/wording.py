"""A study's numbers and claims in words, for the terminal and for the report."""

from collections.abc import Iterator
from itertools import product
from typing import Any

from gym18xx.envs.engine.errors import printable
from gym18xx.training.evaluation.study.config import StudyConfig
from gym18xx.training.evaluation.study.observers.base import Unit

Row = dict[str, Any]


def number(value: float | None, unit: Unit, scale: float = 0.0, sign: str = "") -> str:
    """`scale` is the largest number that stands beside it, and sets the decimals."""
    if value is None:
        return "unseen"
    if unit is not Unit.NUMBER:
        return f"{value:{sign}z.1%}"
    size = max(abs(value), scale)
    return f"{value:{sign}z,.{0 if size >= 100 else 1 if size >= 10 else 2}f}"


def with_interval(row: Row, unit: Unit, sign: str = "") -> str:
    if row["value"] is None:
        return "too few games"
    values = row["value"], *row["interval"]
    return "{} ({} to {})".format(*(number(v, unit, max(map(abs, values)), sign) for v in values))


def p_text(p: float) -> str:
    return "< 0.001" if p < 0.001 else f"{p:.3f}"


def criterion(config: StudyConfig, claim: Row) -> str:
    unit = config.measure_of(claim["agents"][0]["parts"][0]["measure"]).unit
    ends = [
        f"{key} {number(claim[key], unit)}" for key in ("above", "below") if claim[key] is not None
    ]
    players = ", ".join(map(str, claim["players"]))
    distance = ""
    if claim["distance_from"] is not None:
        distance = f", as distances from {number(claim['distance_from'], unit)}"
    mean = "the mean over " if len(claim["players"]) > 1 else ""
    return f"To be {' and '.join(ends)}{distance}, for {mean}{players} players."


def part_name(part: Row) -> str:
    name = f"{part['measure']} in {part['rules']}"
    other = " ".join(filter(None, [part["minus"], part["against"] and f"in {part['against']}"]))
    return f"{name}, less {'that ' if not part['minus'] else ''}{other}" if other else name


def part_numbers(config: StudyConfig, part: Row) -> str:
    unit = config.measure_of(part["measure"]).unit
    if "terms" not in part or part["value"] is None:
        return with_interval(part, unit)
    own, other = (number(term, unit, max(map(abs, part["terms"]))) for term in part["terms"])
    return f"{own} against {other}: {with_interval(part, unit, '+')}"


def warnings(result: Row) -> list[str]:
    notes = []
    for cell in result["cells"]:
        place = f"{cell['agent']} in {cell['rules']} with {cell['players']} players"
        if cell["forfeits"]:
            notes.append(
                f"{place} forfeited {cell['forfeits']:,} of {cell['games']:,} games, which are "
                f"left out. The first: {cell['first_forfeit']}."
            )
        if cell["effective_games"] < 0.9 * cell["games"]:
            notes.append(
                f"{place} repeats games, so its {cell['games']:,} count as "
                f"{cell['effective_games']:,.1f}."
            )
        held = [row["value"] for name, row in cell["measures"].items() if "trial_held" in name]
        if held and not any(held):
            notes.append(
                f"{place} never had all the options of the trial at once. "
                "Check its 'move' and 'options' against what legal_moves() prints."
            )
    return notes + list(dict.fromkeys(_unseen(result)))


def _unseen(result: Row) -> Iterator[str]:
    """Name each figure that a claim asks for, and that no game of its rule set gave."""
    seen = {
        (cell["rules"], cell["players"], own.lower())
        for cell in result["cells"]
        for name in cell["measures"]
        for own in (name, f"spread({name.partition('.')[0]})" if "." in name else name)
    }
    for claim in result["claims"]:
        for part, players in product(claim["agents"][0]["parts"], claim["players"]):
            other = part["against"] or part["rules"], part["minus"] or part["measure"]
            for rules, name in ((part["rules"], part["measure"]), other):
                if (rules, players, name.lower()) not in seen:
                    yield (
                        f"No game of {rules} with {players} players had the measure {name}. "
                        "estimates.csv lists those seen."
                    )


def verdict_of(claim: Row) -> str:
    verdict: str = claim["verdict"].capitalize()
    if "follows" in claim:
        return f"{verdict} by {claim['follows']}, though weaker agents disagree"
    return verdict + (", as the agents disagree" if claim["agents_disagree"] else "")


def describe(config: StudyConfig, result: Row) -> str:
    lines = []
    for claim in result["claims"]:
        lines.append(f"{verdict_of(claim)}: {claim['text']}")
        for test in claim["agents"]:
            parts = [part_numbers(config, part) for part in test["parts"]]
            shown = "; ".join(parts) if len(parts) <= 3 else f"{len(parts)} parts"
            lines.append(f"  {test['agent']}: {test['verdict']}. {shown}")
        lines.append("")
    lines += warnings(result)
    lines.append(f"{result['games']:,} games. The report is {result['report']}")
    return "\n".join(printable(line, 2_000) for line in lines)
