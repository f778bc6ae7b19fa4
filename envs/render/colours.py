"""The palette, and the marker of a company."""

from zlib import crc32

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
TILE_COLOURS = (LAND, YELLOW, GREEN, BROWN)
ROUTES = ("#e0115f", "#0a6cff", "#8e24d6", "#ff7300", "#00a3a3")

_SPARE = ("#c62828", "#1f4e9c", "#2e7d32", "#e07b00", "#6a3fa0", "#00838f", "#6d4c41", "#c2185b")
_COMPANIES = {
    "#2e7d32": ("PRR", "GWR", "HE"),
    "#3a3a3a": ("NYC", "LNWR", "PR"),
    "#c62828": ("CPR", "SX", "MR"),
    "#1f4e9c": ("B&O", "GER", "BY"),
    "#7cc7ea": ("C&O", "OL", "EUR"),
    "#ffd21f": ("ERIE", "SECR", "WT", "BGR"),
    "#e07b00": ("NYNH", "LBSC"),
    "#9bd35a": ("B&M", "LSWR", "NER"),
    "#6d4c41": ("BA", "TV", "LSR"),
    "#6a3fa0": ("MS", "Cam", "LMR"),
    "#5f7482": ("1", "2", "3", "4", "5", "6"),
}
_COLOUR_OF = {name: colour for colour, names in _COMPANIES.items() for name in names}


def company_colours(name: str) -> tuple[str, str]:
    """Return its colour, and that of text on it."""
    colour = _COLOUR_OF.get(name) or _SPARE[crc32(name.encode()) % len(_SPARE)]
    red, green, blue = bytes.fromhex(colour[1:])
    return colour, INK if 0.3 * red + 0.59 * green + 0.11 * blue > 160 else "#ffffff"


def fitted(at: complex, name: str, radius: float, colour: str) -> Text:
    size = min(radius * 1.1, radius * 1.85 / text_width(name, 1, True))
    return Text(at, name, size, colour, bold=True)


def marker(at: complex, name: str, radius: float) -> list[Shape]:
    colour, ink = company_colours(name)
    return [Circle(at, radius, colour, INK, 1), fitted(at, name, radius, ink)]
