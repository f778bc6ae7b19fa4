"""The palette, and the marker of a company."""

from collections.abc import Mapping
from functools import cache
from itertools import cycle

from gym18xx.envs.engine.title import Title
from gym18xx.envs.render.shapes import Circle, Shape, Text, text_width

INK = "#23211e"
FAINT = "#857e70"
PAPER = "#faf7f0"
SEA = "#dbe7ec"
WATER = "#2f7fc1"
HILL = "#96602f"
LAND = "#eee8d2"
YELLOW = "#f6d743"
GREEN = "#6dba6a"
BROWN = "#c98e58"
GREY = "#bdbdb8"
RED = "#e0837a"
TILE_COLOURS = (LAND, YELLOW, GREEN, BROWN, GREY)
ROUTES = ("#e0115f", "#0a6cff", "#8e24d6", "#ff7300", "#00a3a3")

_SPARE = (
    *("#c62828", "#1f4e9c", "#2e7d32", "#e07b00", "#6a3fa0", "#7cc7ea", "#ffd21f", "#3a3a3a"),
    *("#00838f", "#6d4c41", "#c2185b", "#9bd35a"),
)

Palette = Mapping[str, tuple[str, str]]  # by company: its colour, and that of text on it


def palette(colours: Mapping[str, str]) -> Palette:
    """A company with no colour of its own gets one that no other has."""
    spare = cycle([colour for colour in _SPARE if colour not in colours.values()] or _SPARE)
    return {name: _with_ink(colour or next(spare)) for name, colour in colours.items()}


@cache
def palette_of(title: Title) -> Palette:
    return palette({company.name: company.colour for company in title.companies})


def _with_ink(colour: str) -> tuple[str, str]:
    red, green, blue = bytes.fromhex(colour[1:])
    return colour, INK if 0.3 * red + 0.59 * green + 0.11 * blue > 160 else "#ffffff"


def fitted(at: complex, name: str, radius: float, colour: str) -> Text:
    size = min(radius * 1.1, radius * 1.85 / text_width(name, 1, True))
    return Text(at, name, size, colour, bold=True)


def marker(at: complex, name: str, radius: float, colours: Palette) -> list[Shape]:
    colour, ink = colours[name]
    return [Circle(at, radius, colour, INK, 1), fitted(at, name, radius, ink)]
