"""Estimates with their intervals, as SVG.

It is written directly, since Matplotlib takes half a minute over a large study's panels.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from html import escape
from math import ceil, floor, log10
from typing import Any

from gym18xx.envs.engine.errors import printable
from gym18xx.training.evaluation.study.observers.base import Unit

# Okabe and Ito's colours, which the colour-blind can tell apart.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000", "#999")
WIDTH, TOP, LEFT, PANEL, LETTER = 900, 56, 56, 130, 6.6
_STYLE = (
    "text{font:12px sans-serif;fill:#222}.t{font-weight:bold;font-size:14px}"
    ".m{text-anchor:middle}.e{text-anchor:end}.g{stroke:#e4e4e4}"
    ".l{stroke:#555;stroke-dasharray:4 3}path{fill:none;stroke-linecap:round}"
)

Points = dict[str, dict[str, dict[str, Any]]]  # by series and category: an estimate
Panels = dict[str, tuple[Points, float | None]]  # by heading, with the level of no effect


class Scale:
    """Round ticks that span all the intervals."""

    def __init__(self, panels: Panels, unit: Unit) -> None:
        rows = [row for p, _ in panels.values() for rows in p.values() for row in rows.values()]
        ends = [end for row in rows for end in row["interval"] or ()]
        ends += [level for _, level in panels.values() if level is not None]
        low, high = min(ends, default=0), max(ends, default=1)
        rough = max(high - low, 1e-4) / 6
        power = 10.0 ** floor(log10(rough))
        step = next(power * size for size in (1, 2, 5, 10, 20) if power * size >= rough)
        first = floor(low / step + 1e-9)
        last = max(ceil(high / step - 1e-9), first + 1)
        self.ticks = [step * count for count in range(first, last + 1)]
        self._unit = unit

    def fraction(self, value: float) -> float:
        return (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])

    def label(self, value: float) -> str:
        return f"{value:z,.7g}" if self._unit is Unit.NUMBER else f"{100 * value:z.5g}%"


def _text(x: float, y: float, words: str, kind: str = "", limit: int = 120) -> str:
    style = f' class="{kind}"' if kind else ""
    return f'<text x="{x:.0f}" y="{y:.0f}"{style}>{escape(printable(words, limit))}</text>'


@dataclass(frozen=True)
class Frame:
    """A panel's place. In a flat one the values run across, and the categories down."""

    x: float
    y: float
    width: float
    height: float
    scale: Scale
    is_flat: bool

    def at(self, along: float, value: float) -> tuple[float, float]:
        part = self.scale.fraction(value)
        across, down = (part, along) if self.is_flat else (along, 1 - part)
        return self.x + across * self.width, self.y + down * self.height

    def _line(self, start: tuple[float, float], end: tuple[float, float]) -> str:
        return "M{:.1f} {:.1f}L{:.1f} {:.1f}".format(*self.at(*start), *self.at(*end))

    def draw(
        self, points: Points, level: float | None, series: list[str], categories: list[str]
    ) -> Iterator[str]:
        grid = "".join(self._line((0, tick), (1, tick)) for tick in self.scale.ticks)
        yield f'<path class="g" d="{grid}"/>'
        if level is not None:
            yield f'<path class="l" d="{self._line((0, level), (1, level))}"/>'
        for index, name in enumerate(series):
            bars, dots = "", ""
            middle = 0.5 + (index - (len(series) - 1) / 2) * 0.6 / max(len(series), 3)
            for place, category in enumerate(categories):
                row = points.get(name, {}).get(category)
                if row and row["interval"]:
                    along = (place + middle) / len(categories)
                    bars += self._line((along, row["interval"][0]), (along, row["interval"][1]))
                    dots += "M{:.1f} {:.1f}h0".format(*self.at(along, row["value"]))
            for path, width in ((bars, 1.4), (dots, 6)) if bars else ():
                yield f'<path stroke="{_colour(index)}" stroke-width="{width}" d="{path}"/>'


def _colour(index: int) -> str:
    return COLOURS[index % len(COLOURS)]


def _picture(heading: str, series: list[str], height: float, parts: list[str]) -> bytes:
    legend, x = [], 14.0
    for index, name in enumerate(series):
        limit = int(WIDTH / len(series) / LETTER) - 4
        legend.append(f'<circle cx="{x:.0f}" cy="36" r="4" fill="{_colour(index)}"/>')
        legend.append(_text(x + 8, 40, name, limit=limit))
        x += 28 + LETTER * min(len(name), limit)
    size = f'viewBox="0 0 {WIDTH} {height:.0f}"'
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" {size}><style>{_STYLE}</style>',
        '<rect width="100%" height="100%" fill="#fff"/>',
        _text(10, 18, f"{heading}, with 95% intervals", "t"),
        *legend,
        *parts,
        "</svg>\n",
    ]
    return "\n".join(lines).encode()


def is_plot(svg: bytes) -> bool:
    return f"<style>{_STYLE}</style>".encode() in svg.partition(b"\n")[0]


def plot_rows(
    heading: str, points: Points, level: float | None, series: list[str], unit: Unit
) -> bytes:
    """Draw a row for each category."""
    categories = list(dict.fromkeys(key for rows in points.values() for key in rows))
    scale, pitch = Scale({"": (points, level)}, unit), max(18, 11 * len(series))
    left = 20 + LETTER * min(max(map(len, categories)), 50)
    frame = Frame(left, TOP, WIDTH - left - 30, pitch * len(categories), scale, True)
    parts = list(frame.draw(points, level, series, categories))
    for place, category in enumerate(categories):
        parts.append(_text(left - 8, TOP + (place + 0.5) * pitch + 4, category, "e", 50))
    for tick in scale.ticks:
        x, y = frame.at(1, tick)
        parts.append(_text(x, y + 16, scale.label(tick), "m"))
    return _picture(heading, series, TOP + frame.height + 26, parts)


def plot_panels(
    heading: str, panels: Panels, series: list[str], categories: list[str], unit: Unit
) -> bytes:
    """Draw a grid of panels on one scale, each with the categories that it has."""
    room = max(len(categories) * (LETTER * max(map(len, categories)) + 2), 190)
    rows = ceil(len(panels) / max(int((WIDTH - LEFT) / room), 1))
    columns, scale = ceil(len(panels) / rows), Scale(panels, unit)
    width, pitch = (WIDTH - LEFT) / columns, PANEL + 56
    parts: list[str] = []
    for index, (name, (points, level)) in enumerate(panels.items()):
        row, column = divmod(index, columns)
        frame = Frame(
            LEFT + column * width, TOP + 22 + row * pitch, width - 14, PANEL, scale, False
        )
        own = [key for key in categories if any(key in found for found in points.values())]
        parts += frame.draw(points, level, series, own)
        parts.append(_text(frame.x + frame.width / 2, frame.y - 8, name, "m", int(width / LETTER)))
        for place, category in enumerate(own):
            x, y = frame.at((place + 0.5) / len(own), scale.ticks[0])
            parts.append(_text(x, y + 16, category, "m", max(int(width / len(own) / LETTER), 4)))
        for tick in scale.ticks if column == 0 else ():
            parts.append(_text(LEFT - 6, frame.at(0, tick)[1] + 4, scale.label(tick), "e"))
    return _picture(heading, series, TOP + rows * pitch, parts)
