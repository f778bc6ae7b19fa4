"""One tile, drawn round its centre."""

from cmath import rect
from collections.abc import Sequence
from functools import cache
from math import radians
from textwrap import wrap

from gym18xx.envs.engine.board import (
    BROWN,
    CITY,
    FIXED,
    GRAY,
    HALT,
    OFFBOARD,
    OFFMAP,
    Board,
    Layout,
    Stop,
)
from gym18xx.envs.render import colours
from gym18xx.envs.render.colours import FAINT, INK
from gym18xx.envs.render.geometry import (
    APOTHEM,
    RADIUS,
    Path,
    Site,
    along,
    corners,
    plain_track,
    sites_of,
)
from gym18xx.envs.render.shapes import (
    Circle,
    Drawing,
    Group,
    Line,
    Polygon,
    Shape,
    Text,
    box,
    text_width,
)

TRACK = 6.5
CLASH = 3  # how much worse it is to cover a stop or a text than track
TOUCH = 110  # the overlap that leaves both readable
TAG = 38j
SPOTS = [rect(far, radians(angle)) for far in (36, 27) for angle in range(30, 390, 60)]
SPOTS += [rect(31, radians(angle)) for angle in range(0, 360, 60)] + [0]


class FreeSpace:
    """Finds the emptiest places of a tile for its lettering. It tracks discs: centre and radius."""

    def __init__(self, layout: Layout) -> None:
        self.track = [(point, 4.0) for point in along(track_of(layout))]
        self.taken = [(slot, site.radius + 2) for site in sites_of(layout) for slot in site.slots]

    def claim(self, spots: Sequence[complex], radius: float, width: float = 0) -> complex:
        """Take the first of the spots that is clear, or else the clearest."""
        discs = self.track + self.taken * CLASH
        spot = min(spots, key=lambda spot: _overlap(_span(spot, width), radius, discs))
        self.taken += [(point, radius + 2) for point in _span(spot, width)]
        return spot

    def is_free(self, spot: complex, radius: float, width: float) -> bool:
        """Say whether a text there would hide nothing but track."""
        return _overlap(_span(spot, width), radius, self.taken) < TOUCH


def _span(spot: complex, width: float) -> list[complex]:
    return [spot + width * part for part in ((-0.4, -0.2, 0, 0.2, 0.4) if width else (0,))]


def _overlap(points: list[complex], radius: float, discs: list[tuple[complex, float]]) -> float:
    gaps = (abs(point - centre) - size for point in points for centre, size in discs)
    return sum((radius - gap) ** 2 for gap in gaps if gap < radius)


def track_of(layout: Layout) -> list[Path]:
    return plain_track(layout) + [path for site in sites_of(layout) for path in site.spurs.values()]


def is_offboard(layout: Layout) -> bool:
    return any(stop.kind == OFFBOARD for stop in layout.stops)


def ground_colour(layout: Layout, is_red: bool = False) -> str:
    if layout.colour == OFFMAP:
        return "#e3e6df"
    if layout.colour == FIXED:
        return colours.RED if is_red or is_offboard(layout) else colours.GREY
    return colours.TILE_COLOURS[layout.colour]


@cache
def ground(layout: Layout, is_red: bool = False) -> list[Shape]:
    """Draw the hex and its track, which lie under the routes."""
    shapes: list[Shape] = [
        Polygon(corners(layout.is_flat), ground_colour(layout, is_red), "#8f8a7a", 1)
    ]
    if is_offboard(layout):
        for start, tip in track_of(layout):
            side = start / APOTHEM * 6j
            shapes.append(Polygon([start - side, start + side, tip], INK))
        return shapes
    paths = track_of(layout)
    shapes += [Line(path, "#ffffff", TRACK + 3) for path in paths]
    return shapes + [Line(path, INK, TRACK) for path in paths]


def tile_drawing(shapes: Sequence[Shape]) -> Drawing:
    return Drawing(2 * RADIUS, 2 * RADIUS, [Group(shapes, complex(RADIUS, RADIUS))])


def _stop(stop: Stop, site: Site) -> list[Shape]:
    if stop.kind == OFFBOARD:
        return []
    if stop.kind != CITY:
        inner, outer = ("#ffffff", INK) if stop.kind == HALT else (INK, "#ffffff")
        return [Circle(site.centre, site.radius - (not stop.exits), inner, outer, 2)]
    shapes: list[Shape] = []
    if len(site.slots) > 1:
        ends = list(zip(site.slots, [*site.slots[1:], site.slots[0]], strict=True))
        for colour, extra in ((INK, 2), ("#ffffff", -1)):
            shapes += [Line(pair, colour, 2 * site.radius + extra, rounded=True) for pair in ends]
    return shapes + [Circle(slot, site.radius, "#ffffff", INK, 1.5) for slot in site.slots]


def _revenues(stop: Stop, at: complex) -> list[Shape]:
    shapes: list[Shape] = []
    phases = range(1, 4 if stop.revenue[GRAY] == stop.revenue[BROWN] else 5)
    left = at - 9 * (len(phases) - 1)
    if stop.diesel:
        shapes.append(Text(at + 15j, f"D {stop.diesel}", 10.5, INK, bold=True))
    for phase in phases:
        centre = left + (phase - 1) * 18
        shapes.append(box(centre - 9 - 7.5j, 18 + 15j, colours.TILE_COLOURS[phase], INK))
        shapes.append(Text(centre, str(stop.revenue[phase] or "-"), 10.5, INK, bold=True))
    return shapes


def _terrain(at: complex, cost: int, is_water: bool) -> list[Shape]:
    colour, left = colours.WATER if is_water else colours.HILL, at - 19
    sign: list[Shape] = [Polygon([left + 5j, left + 7 - 7j, left + 14 + 5j], colour)]
    if is_water:
        waves = (left - 2.5j, left + 2.5j)
        sign = [Line([w, w + 5 - 6j, w + 9 + 6j, w + 14], colour, 1.8, True) for w in waves]
    return [*sign, Text(at - 3, str(cost), 11.5, colour, "start", bold=True)]


def _place(name: str, space: FreeSpace, halo: str) -> list[Shape]:
    lines = wrap(name, 14, break_long_words=False)[:2]
    widest = max(text_width(line, 1) for line in lines)
    size = min(11, 80 / widest)
    tall = (len(lines) - 1) * size
    spots = [side * (far - tall / 4) for far in (24, 30, 14) for side in (-1j, 1j)]
    spots = [spot for spot in spots if space.is_free(spot, 6 + tall / 2, widest * size)]
    if not spots:
        return []
    top = space.claim(spots, 6 + tall / 2, widest * size) - tall / 2 * 1j
    return [Text(top + n * size * 1j, line, size, INK, halo=halo) for n, line in enumerate(lines)]


@cache
def face(
    board: Board,
    layout: Layout,
    place: str = "",
    cost: int = 0,
    terrain: str = "",
    tag: str = "",
) -> list[Shape]:
    """Draw the stops and the lettering, which lie over the routes."""
    tile, space = board.tiles[layout.tile], FreeSpace(layout)
    stops = list(zip(layout.stops, sites_of(layout), strict=True))
    shapes = [shape for stop, site in stops for shape in _stop(stop, site)]
    varies = len(stops) == 1 and len(set(list(stops[0][0].revenue)[1:])) > 1
    if is_offboard(layout) or varies:
        at = 4j if is_offboard(layout) else 16j
        shapes += _revenues(stops[0][0], at)
        space.taken += [(at + side, 10) for side in (-26, -13, 0, 13, 26)]
        space.taken += [(at + 15j + side, 7) for side in (-8, 8) if stops[0][0].diesel]
    if tag:
        size, at = complex(text_width(tag, 9.5, True) + 4, 12), TAG - 3j * layout.is_flat
        shapes += [box(at - size / 2, size, "#a3342b"), Text(at, tag, 9.5, "#ffffff", bold=True)]
        space.claim([at], 5, size.real)
    if place:
        shapes += _place(place, space, ground_colour(layout))
    paying = {stop.revenue[1]: site for stop, site in stops if stop.kind != OFFBOARD and not varies}
    for revenue, site in paying.items():
        if revenue:
            at = space.claim(sorted(SPOTS, key=lambda spot: abs(spot - site.centre)), 9.5)
            shapes.append(Circle(at, 9.5, "#ffffff", FAINT, 0.8))
            shapes.append(Text(at, str(revenue), 11, INK, bold=True))
    if cost:
        spots = (
            [24j, -24j, 33j, -33j, 22, -22, 18 + 16j, -18 - 16j] if stops or layout.exits else [0j]
        )
        shapes += _terrain(space.claim(spots, 7, 40), cost, terrain == "water")
    if tile.label and tile.label != "HALT":
        at = space.claim(SPOTS, 5 + 2 * len(tile.label))
        shapes.append(Text(at, tile.label, 12 if len(tile.label) < 3 else 9, INK, bold=True))
    if layout.tile < board.supply_count:
        shapes.append(
            Text(
                space.claim([c * 0.8 for c in corners(layout.is_flat)], 6), tile.name, 8, "#4d4535"
            )
        )
    return shapes
