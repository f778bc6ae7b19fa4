"""A study as one HTML page that needs no other file."""

import re
from base64 import b64encode
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from pathlib import Path

from gym18xx.envs.files import write_atomically
from gym18xx.training.evaluation.statistics.intervals import ALPHA
from gym18xx.training.evaluation.study import wording
from gym18xx.training.evaluation.study.analysis import SPREADS, natural
from gym18xx.training.evaluation.study.config import StudyConfig
from gym18xx.training.evaluation.study.observers.base import LENGTH, OPENING, SEATS, Measure, Unit
from gym18xx.training.evaluation.study.plots import Panels, Points, is_plot, plot_panels, plot_rows
from gym18xx.training.evaluation.study.trials import BY_WAIT, TRIALS
from gym18xx.training.evaluation.study.wording import Row, with_interval
from gym18xx.training.runtime.folders import writing

PLOTS = "plots"
MOST_PANELS = 15
STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; color: #1c1c1c; background: #fff;
  max-width: 62rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: break-word; }
h2 { border-bottom: 1px solid #ccc; margin-top: 2.5rem; }
nav a { margin-right: 1rem; display: inline-block; }
img { width: 100%; margin-top: 1rem; }
.scroll { overflow-x: auto; }
table { border-collapse: collapse; font-size: 13px; font-variant-numeric: tabular-nums; }
th, td { text-align: left; vertical-align: top; padding: .25rem .6rem;
  border-bottom: 1px solid #e3e3e3; }
summary { cursor: pointer; padding: .25rem 0; }
.verdict { display: inline-block; min-width: 6.5em; text-align: center; border-radius: 3px;
  padding: 0 .4em; margin-right: .4em; background: #e8e8e8; }
.supported { background: #c9ecd9; } .contradicted { background: #fbd5c2; }
.warning { background: #fff3cd; padding: .4rem .6rem; }
"""
CAVEAT = (
    "These are games of bots against copies of themselves. A finding about bots is not a finding "
    "about people, and it is firmer where different agents agree."
)
NOTES = {
    SEATS: "A spread is the best seat less the worst. Chance inflates it, so read its interval: "
    "the seats surely differ only where that lies above zero.",
    OPENING: "The agents chose what to buy, so these figures also carry the buyer's seat and "
    "other purchases. A trial measures a purchase alone.",
    TRIALS: "Each game is played on from one position with each option, and once without the "
    "move. A wait counts stock rounds from the first in which a player had every option.",
}
METHOD = (
    "Intervals are 95% for each figure alone: Wilson's for rates, and Student's for means. Each "
    "game is one observation, and repeats of a game are discounted. Rule sets share their seeds, "
    "and differences allow for that. Holm's method keeps the chance of any false verdict, over "
    "all claims and agents, to 5%. The comparisons are a second family, corrected in the same "
    "way. A claim takes the verdict that an agent reaches, unless another agent's estimate lies "
    "on the other side."
)


def _table(header: Sequence[object], rows: Iterable[Sequence[object]]) -> str:
    def line(tag: str, cells: Sequence[object]) -> str:
        return f"<tr>{''.join(f'<{tag}>{escape(str(cell))}</{tag}>' for cell in cells)}</tr>\n"

    body = line("th", header) + "".join(line("td", row) for row in rows)
    return f'<div class="scroll"><table>{body}</table></div>'


def _fold(summary: str, body: str) -> str:
    return f"<details><summary>{summary}</summary>{body}</details>"


class Report:
    def __init__(self, config: StudyConfig, result: Row) -> None:
        self.config, self.result = config, result
        self.agents = [agent["name"] for agent in result["agents"]]
        self.plots: dict[str, bytes] = {}

    def _claims(self) -> Iterator[str]:
        yield "<p>Oout a claim for its numbers.</p>"
        for claim in self.result["claims"]:
            tests = claim["agents"]
            rows = [
                [
                    wording.part_name(parts[0]),
                    *[wording.part_numbers(self.config, p) for p in parts],
                ]
                for parts in zip(*[test["parts"] for test in tests], strict=True)
            ]
            rows.append(["Verdict", *[test["verdict"] for test in tests]])
            rows.append(["Adjusted p", *[wording.p_text(test["adjusted_p"]) for test in tests]])
            badge = f'<span class="verdict {claim["verdict"]}">{claim["verdict"]}</span>'
            note = f" <em>{escape(wording.verdict_of(claim))}.</em>" * claim["agents_disagree"]
            body = f"<p>{escape(wording.criterion(self.config, claim))}</p>"
            yield _fold(
                badge + escape(claim["text"]) + note, body + _table(["", *self.agents], rows)
            )

    def _image(self, name: str, meaning: str, svg: bytes) -> str:
        self.plots[re.sub(r"\W+", "_", name).strip("_")] = svg
        source = f"data:image/svg+xml;base64,{b64encode(svg).decode()}"
        return f'<img alt="{escape(meaning)}" src="{source}">'

    def _scalar(self, name: str, meaning: str, unit: Unit) -> Iterator[str]:
        cells = [cell for cell in self.result["cells"] if name in cell["measures"]]
        if not cells:
            return
        points: Points = {}
        for cell in sorted(cells, key=lambda cell: cell["players"]):
            label = f"{cell['rules']}, {cell['players']} players"
            points.setdefault(cell["agent"], {})[label] = cell["measures"][name]
        labels = list(dict.fromkeys(label for row in points.values() for label in row))
        if any(cell["measures"][name]["value"] for cell in cells):
            level = 0 if name.startswith("spread") else None
            yield self._image(name, meaning, plot_rows(meaning, points, level, self.agents, unit))
        rows = [
            [
                label,
                *[
                    with_interval(row[label], unit) if label in row else ""
                    for row in points.values()
                ],
            ]
            for label in labels
        ]
        yield _fold(f"{escape(meaning)}: <code>{name}</code>", _table(["", *points], rows))

    def _groups(self, family: str) -> Iterator[tuple[Row, str, dict[str, Row]]]:
        """Yield each cell's estimates by key. The first of two keys, a trial's wait, parts them."""
        main = self.config.players[0]
        for cell in sorted(
            self.result["cells"], key=lambda c: c["players"] * (c["players"] != main)
        ):
            groups: dict[str, dict[str, Row]] = {}
            for name, row in cell["measures"].items():
                if name.startswith(f"{family}."):
                    *wait, key = name.split(".", 2 if family == BY_WAIT else 1)[1:]
                    groups.setdefault(f", wait {wait[0]}" if wait else "", {})[key] = row
            yield from ((cell, suffix, own) for suffix, own in groups.items())

    def _family(self, family: str, measure: Measure) -> Iterator[str]:
        found = list(self._groups(family))
        if not found:
            return
        keys = sorted({key for _, _, own in found for key in own}, key=natural)
        rule_sets = list(dict.fromkeys(cell["rules"] for cell, _, _ in found))
        # A few rule sets are best seen side by side.
        by_rules = 1 < len(rule_sets) <= 3 and measure.section != TRIALS
        panels: Panels = {}
        rows = []
        for cell, suffix, own in found:
            rules, players, agent = cell["rules"] + suffix, cell["players"], cell["agent"]
            level = 1 / players if "wins" in family else None
            if measure.unit is Unit.FRACTION or "gain" in family:
                level = 0
            heading, series = (agent, rules) if by_rules else (rules, agent)
            panels.setdefault(f"{heading}, {players} players", ({}, level))[0][series] = own
            numbers = [with_interval(own[key], measure.unit) if key in own else "" for key in keys]
            rows.append([rules, players, agent, *numbers])
        shown, names = (
            dict(list(panels.items())[:MOST_PANELS]),
            rule_sets if by_rules else self.agents,
        )
        svg = plot_panels(measure.meaning, shown, names, keys, measure.unit)
        yield self._image(family, measure.meaning, svg)
        more = f", with {len(panels) - len(shown)} more than are plotted" * (shown != panels)
        table = _table(["Rules", "Players", "Agent", *keys], rows)
        yield _fold(f"{escape(measure.meaning)}: <code>{family}</code>{more}", table)

    def _section(self, section: str) -> Iterator[str]:
        for name, measure in self.config.measures.items():
            if measure.section == section:
                yield from self._scalar(name, measure.meaning, measure.unit)
                yield from self._family(name, measure)
                if name in SPREADS:
                    meaning = f"{measure.meaning}: the spread"
                    yield from self._scalar(f"spread({name})", meaning, measure.unit)

    def _comparisons(self) -> Iterator[str]:
        rows = self.result["comparisons"]
        clear = [row for row in rows if row["adjusted_p"] <= ALPHA]
        yield (
            f"<p>Each rule set less <em>{escape(self.config.rules[0].name)}</em>. Of {len(rows):,} "
            f"differences, {len(clear):,} stand after the correction for their number.</p>"
        )
        header = ["Players", "Measure", "Agent", "Baseline", "Difference", "Adjusted p"]
        for rules in self.config.rules[1:]:
            cells = []
            for row in sorted(clear, key=lambda row: (row["players"], row["measure"])):
                if row["rules"] == rules.name:
                    unit = self.config.measure_of(row["measure"]).unit
                    numbers = wording.number(row["base"], unit), with_interval(row, unit, "+")
                    place = row["players"], row["measure"], row["agent"]
                    cells.append([*place, *numbers, wording.p_text(row["adjusted_p"])])
            yield _fold(f"{escape(rules.name)}: {len(cells)}", _table(header, cells))

    def _games(self) -> Iterator[str]:
        yield f"<p>{METHOD}</p>"
        agents = [list(agent.values()) for agent in self.result["agents"]]
        yield _table(["Agent", "Played by", "Its weights or code"], agents)
        header = ["Rules", "Variants", "Players", "Agent", "Games", "Count as", "Endings"]
        rows = [
            [
                *(cell["rules"], ", ".join(cell["variants"]), cell["players"], cell["agent"]),
                *(f"{cell['games']:,}", f"{cell['effective_games']:,.0f}"),
                ", ".join(f"{reason} {count:,}" for reason, count in cell["endings"].items()),
            ]
            for cell in self.result["cells"]
        ]
        yield _fold("The games played", _table(header, rows))

    def page(self) -> str:
        config, result = self.config, self.result
        sections = {"Claims": list(self._claims()) if result["claims"] else []}
        for name in dict.fromkeys(
            [TRIALS, SEATS, LENGTH, *[m.section for m in config.measures.values()]]
        ):
            body = list(self._section(name))
            sections[name] = [f"<p>{NOTES[name]}</p>", *body] if body and name in NOTES else body
        sections["Differences"] = list(self._comparisons()) if result["comparisons"] else []
        sections["Method"] = list(self._games())
        filled = list(enumerate((name, body) for name, body in sections.items() if body))
        return "\n".join(
            [
                '<!doctype html><html lang="en"><meta charset="utf-8">',
                '<meta name="viewport" content="width=device-width, initial-scale=1">',
                f"<title>{escape(config.name)}</title><style>{STYLE}</style>",
                f"<h1>{escape(config.name)}</h1><p>{escape(config.about)}</p>",
                f"<p>{result['games']:,} games of {result['title']}, from seed {result['seed']}.",
                f"{CAVEAT}</p>",
                *[f'<p class="warning">{escape(note)}</p>' for note in wording.warnings(result)],
                "<nav>",
                *[f'<a href="#s{index}">{name}</a>' for index, (name, _) in filled],
                "</nav>",
                *[f'<h2 id="s{i}">{name}</h2>{"".join(body)}' for i, (name, body) in filled],
                "</html>",
            ]
        )


def write_report(path: Path, config: StudyConfig, result: Row) -> None:
    """Write the page, and each plot again in a folder beside it."""
    report, folder = Report(config, result), path.with_name(PLOTS)
    write_atomically(path, report.page().encode(errors="replace"))
    with writing(folder):
        folder.mkdir(exist_ok=True)
    for name, svg in report.plots.items():
        write_atomically(folder / f"{name}.svg", svg)
    with writing(folder):
        for file in folder.glob("*.svg"):
            if file.stem not in report.plots and file.is_file() and is_plot(file.read_bytes()):
                file.unlink()
