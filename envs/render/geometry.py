"""Where the track and the stops of a tile lie, with the hex's centre at 0."""

from cmath import rect
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations, product
from math import pi, radians, sin, sqrt

from gym18xx.envs.engine.board import CITY, EDGES, OFFBOARD, Layout, Stop
from gym18xx.envs.render.shapes import point_on, split

RADIUS = 50
APOTHEM = RADIUS * sqrt(3) / 2
SLOT = 13.5  # the radius of a city's slot
SMALL_SLOT = 11.0  # in a crowded hex
TOWN_RADIUS = 6.5
# By the turn between two edges: the handle that makes a Bézier curve a circular arc.
_HANDLES = (0, 19.2, 26.8, 28.9, 26.8, 19.2)

Path = Sequence[complex]


@dataclass(frozen=True)
class Site:
    """A stop's place, the centres of its slots, and its track to each edge."""

    centre: complex
    slots: Sequence[complex]
    radius: float
    spurs: dict[int, Path]
    flaw: float  # how far it is from the natural place


def outward(edge: int, is_flat: bool) -> complex:
    return rect(1, radians((90 if is_flat else 120) + 60 * edge))


def corners(is_flat: bool) -> list[complex]:
    """Edge n runs from corner n to the next."""
    return [outward(edge, is_flat) * rect(RADIUS, radians(-30)) for edge in range(EDGES)]


def edges_in(bits: int) -> list[int]:
    return [edge for edge in range(EDGES) if bits >> edge & 1]


def arc(one: int, other: int, is_flat: bool) -> Path:
    inner = APOTHEM - _HANDLES[(other - one) % EDGES]
    start, end = outward(one, is_flat), outward(other, is_flat)
    return [start * APOTHEM, start * inner, end * inner, end * APOTHEM]


def plain_track(layout: Layout) -> list[Path]:
    return [
        arc(one, other, layout.is_flat)
        for one in range(EDGES)
        for other in edges_in(layout.onward[one])
        if one < other
    ]


def along(paths: Sequence[Path]) -> list[complex]:
    return [point_on(path, step / 8) for path in paths for step in range(9)]


def _spur(way: complex, centre: complex) -> Path:
    start = way * APOTHEM
    handle = start - way * abs(centre - start) * 0.45
    return [start, handle, centre + (handle - centre) / 2, centre]


def _sites_for(stop: Stop, others: int, has_track: bool, is_flat: bool) -> list[Site]:
    """List the places that a stop could have."""
    edges, ways = edges_in(stop.exits), [outward(edge, is_flat) for edge in range(EDGES)]
    radius = TOWN_RADIUS if stop.kind != CITY else SMALL_SLOT if others > 1 else SLOT
    radius = SMALL_SLOT if stop.slots > (1 if others else 3) else radius

    def site(centre: complex, flaw: float, spurs: Sequence[Path] = ()) -> Site:
        count = max(int(stop.slots), 1)
        across = 1j * centre / abs(centre) if others and abs(centre) > 1 else 1j ** (count - 2)
        ring = {1: 0.0, 2: radius}.get(count, radius / sin(pi / max(count, 3)) + 0.05) * (
            across if count < 3 else -1j
        )
        slots = [centre + ring * rect(1, radians(360 * n / count)) for n in range(count)]
        paths = spurs or [_spur(ways[edge], centre) for edge in edges]
        return Site(centre, slots, radius, dict(zip(edges, paths, strict=True)), flaw)

    def on_arc(part: float) -> Site:
        first, second = split(arc(edges[0], edges[1], is_flat), part)
        return site(second[0], abs(part - 0.5) * 6, [first, second[::-1]])

    if stop.kind == OFFBOARD:
        tips = [[ways[edge] * APOTHEM, ways[edge] * (APOTHEM - 20)] for edge in edges]
        return [site(0, 0, tips)]
    if not others and len(set(list(stop.revenue)[1:])) > 1:  # its revenues lie below it
        return [site(-8j, 0)]
    if not others and not has_track:
        return [on_arc(0.5) if len(edges) == 2 and stop.kind != CITY else site(0, 0)]
    if not edges:
        return [site(side * (radius + 4), 0) for side in (-1, 1)]
    if len(edges) == 1:
        reach = (29,) if others > 2 else (21, 26, 12)
        return [site(ways[edges[0]] * far, flaw) for flaw, far in enumerate(reach)]
    moved = [site(ways[edge] * 1j * 22, 6) for edge in range(EDGES)]
    if len(edges) > 2:
        return [site(0, 0), *(site(ways[edge] * 10, 2) for edge in range(EDGES)), *moved]
    return [on_arc(part) for part in (0.5, 0.36, 0.64, 0.24, 0.76)] + moved


def _crowding(site: Site, points: Sequence[complex], gap: float) -> float:
    near = min((abs(slot - point) for slot in site.slots for point in points), default=RADIUS)
    return max(site.radius + gap - near, 0)


@cache
def sites_of(layout: Layout) -> tuple[Site, ...]:
    """Place the stops so that they keep clear of each other and of others' track."""
    stops, track = list(layout.stops), along(plain_track(layout))
    options = [
        [(site, along(list(site.spurs.values()))) for site in sites]
        for sites in (
            _sites_for(stop, len(stops) - 1, bool(track), layout.is_flat) for stop in stops
        )
    ]

    def cost(choice: Sequence[tuple[Site, list[complex]]]) -> float:
        total = sum(site.flaw + 3 * _crowding(site, track, 5) for site, _ in choice)
        for (one, own), (other, theirs) in combinations(choice, 2):
            total += 4 * _crowding(one, other.slots, other.radius + 3)
            total += 2 * (_crowding(one, theirs, 4) + _crowding(other, own, 4))
        return total

    return tuple(site for site, _ in min(product(*options), key=cost))
