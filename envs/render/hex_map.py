"""The map of hexes, with its tiles, its tokens and the routes of a run."""

from collections.abc import Mapping, Sequence
from functools import cache
from itertools import pairwise

from gym18xx.envs.engine.board import CITY, EDGES, NOWHERE, OFFMAP, Board
from gym18xx.envs.engine.position import BANK, Position, is_player
from gym18xx.envs.engine.state import NOBODY
from gym18xx.envs.engine.steps.track import terrain_cost
from gym18xx.envs.render import colours
from gym18xx.envs.render.colours import FAINT, fitted, marker, palette_of
from gym18xx.envs.render.geometry import APOTHEM, RADIUS, Path, arc, corners, edges_in, sites_of
from gym18xx.envs.render.renderer import Connections
from gym18xx.envs.render.shapes import Drawing, Group, Line, Shape, Text, box
from gym18xx.envs.render.tile_art import face, ground

MARGIN = 22


def _extent(board: Board) -> complex:
    """Return half a hex's width and height."""
    return complex(RADIUS, APOTHEM) if board.is_flat else complex(APOTHEM, RADIUS)


@cache
def centres_of(board: Board) -> dict[int, complex]:
    """Return the centre of each hex that is drawn: those in play, and names beside them."""
    across, down = (RADIUS * 1.5, APOTHEM) if board.is_flat else (APOTHEM, RADIUS * 1.5)
    shown = {
        number: complex(hex_.column * across, hex_.row * down)
        for number, hex_ in enumerate(board.hexes)
        if hex_.printed.colour != OFFMAP
        or any(
            side != NOWHERE and board.hexes[side // EDGES].printed.colour != OFFMAP
            for side in list(board.across[number * EDGES : (number + 1) * EDGES])
        )
    }
    corner = complex(min(c.real for c in shown.values()), min(c.imag for c in shown.values()))
    offset = complex(MARGIN, MARGIN) + _extent(board) - corner
    return {number: centre + offset for number, centre in shown.items()}


def stop_centre(pos: Position, stop: int) -> complex:
    hex_ = pos.board.stop_hex[stop]
    site = sites_of(pos.layout(hex_))[stop - pos.board.first_stop[hex_]]
    return centres_of(pos.board)[hex_] + site.centre


def draw_map(pos: Position, routes: Sequence[Connections], reserved: Mapping[int, str]) -> Drawing:
    """`reserved` has the company that alone may build on a hex."""
    board, centres = pos.board, centres_of(pos.board)
    width = max(centre.real for centre in centres.values()) + _extent(board).real + MARGIN / 2
    height = max(centre.imag for centre in centres.values()) + _extent(board).imag + MARGIN / 2
    shapes: list[Shape] = [box(0, complex(width, height), colours.SEA)]
    letter, digits = slice(1), slice(1, None)
    row_part, column_part = (digits, letter) if board.is_flat else (letter, digits)
    rows = {board.hexes[hex_].name[row_part]: centre.imag for hex_, centre in centres.items()}
    columns = {board.hexes[hex_].name[column_part]: centre.real for hex_, centre in centres.items()}
    shapes += [Text(complex(11, y), row, 15, FAINT) for row, y in rows.items()]
    shapes += [Text(complex(x, 11), column, 15, FAINT) for column, x in columns.items()]
    shapes += [
        Group(ground(pos.layout(h), board.hexes[h].is_offboard), at, hint=_hint(pos, h))
        for h, at in centres.items()
    ]
    for hex_, centre in centres.items():
        for edge in edges_in(board.hexes[hex_].barriers):
            ends = [centre + corners(board.is_flat)[end % EDGES] for end in (edge, edge + 1)]
            shapes.append(Line(ends, colours.WATER, 6, rounded=True))
    for number, route in enumerate(routes):
        paths, colour = _paths(pos, route), colours.ROUTES[number % len(colours.ROUTES)]
        shapes += [Line(path, "#ffffff", 12) for path in paths]
        shapes += [Line(path, colour, 8.5, rounded=True) for path in paths]
    for hex_, centre in centres.items():
        top = hex_face(pos, hex_, _claimant(pos, hex_, reserved))
        shapes.append(Group(top, centre, hint=_hint(pos, hex_)))
    return Drawing(width, height, shapes)


def _hint(pos: Position, hex_: int) -> str:
    details, tile = pos.board.hexes[hex_], pos.board.tiles[pos.layout(hex_).tile]
    return f"{details.name} {details.place}".strip() + f", tile {tile.name}" * (
        not pos.is_unbuilt(hex_)
    )


def hex_face(pos: Position, hex_: int, tag: str = "") -> list[Shape]:
    """Draw what lies over a hex's track, round its centre."""
    board, layout = pos.board, pos.layout(hex_)
    details, companies = board.hexes[hex_], pos.title.companies
    cost = terrain_cost(pos, hex_)
    is_town = not pos.is_unbuilt(hex_) and all(stop.kind != CITY for stop in layout.stops)
    place = "" if is_town else details.place
    shapes = list(face(board, layout, place, cost, details.terrain, tag))
    awaited = [
        company
        for company, entry in enumerate(companies)
        if entry.home == hex_ and entry.reserves_home and not pos.tokens_used[company]
    ]
    for stop, site in enumerate(sites_of(layout), board.first_stop[hex_]):
        if pos.stop(stop).kind != CITY:
            continue
        slots = list(site.slots)
        for company, name in enumerate(pos.title.company_names):
            if pos.tokens[stop] >> company & 1 and slots:
                shapes += marker(slots.pop(0), name, site.radius, palette_of(pos.title))
        for company in awaited:
            if pos.home_stop[company] in (stop, NOWHERE) and slots:
                shapes.append(fitted(slots.pop(0), companies[company].name, site.radius, FAINT))
    return shapes


def _claimant(pos: Position, hex_: int, reserved: Mapping[int, str]) -> str:
    """Name the private that blocks the hex, or the company that it is kept for."""
    private = pos.title.blocked_by[hex_]
    if private == NOBODY:
        return reserved.get(hex_, "")
    owner = pos.private_owner[private]
    return pos.title.private_names[private] if owner == BANK or is_player(owner) else ""


def _paths(pos: Position, route: Connections) -> list[Path]:
    """Follow a route. An edge leads to at most one stop, so its hexes tell its track."""
    board, centres = pos.board, centres_of(pos.board)
    paths: list[Path] = []
    for names in route:
        hexes = [board.hex_named[name] for name in names]
        ends: list[list[int]] = [[] for _ in hexes]
        for place, (one, other) in enumerate(pairwise(hexes)):
            edge = next(e for e in range(EDGES) if board.across[one * EDGES + e] // EDGES == other)
            ends[place].append(edge)
            ends[place + 1].append((edge + 3) % EDGES)
        for hex_, edges in zip(hexes, ends, strict=True):
            spurs = (site.spurs.get(edges[0]) for site in sites_of(pos.layout(hex_)))
            path = (
                arc(edges[0], edges[1], board.is_flat)
                if len(edges) == 2
                else next(filter(None, spurs), None)
            )
            if path is not None:
                paths.append([centres[hex_] + point for point in path])
    return paths
