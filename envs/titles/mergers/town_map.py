"""The merger game's map of towns and links."""

from typing import Any

from gym18xx.envs.render import colours
from gym18xx.envs.render.colours import INK, marker, palette
from gym18xx.envs.render.shapes import Circle, Drawing, Line, Shape, Text, box
from gym18xx.envs.titles.mergers.components import TITLE

# Roughly where they lie, spread out so that no links cross. Columns and rows of a grid.
_GRID = """
Carlisle 3.2 0.4, Newcastle 6.0 0.0, Darlington 5.8 1.3, Preston 2.9 2.3, York 7.3 2.3,
Leeds 5.3 2.6, Hull 9.3 2.9, Liverpool 1.7 3.6, Manchester 3.9 3.7, Sheffield 6.3 3.9,
Lincoln 8.7 4.3, Chester 1.2 4.9, Crewe 3.2 5.0, Derby 5.2 5.2, Nottingham 7.0 5.2,
Shrewsbury 1.9 6.3, Birmingham 4.3 6.5, Leicester 6.7 6.5, Peterborough 8.7 6.0,
Norwich 11.3 5.8, Cambridge 9.3 7.3, Ipswich 11.2 7.7, Gloucester 3.3 7.8, Oxford 5.5 7.9,
Cardiff 1.2 8.6, Bristol 3.1 9.2, Reading 5.9 9.1, London 8.2 8.8, Dover 10.9 9.6,
Brighton 8.2 10.4, Southampton 5.2 10.4, Exeter 1.3 10.6
"""
COLOURS = palette(TITLE.colours)
STEP = 78
TOWNS = {
    name: complex(float(x) * STEP - 20, float(y) * STEP + 55)
    for name, x, y in map(str.split, _GRID.split(","))
}


def link_ends(link: int) -> list[complex]:
    return [TOWNS[TITLE.town_names[ends[link]]] for ends in (TITLE.one_end, TITLE.other_end)]


def draw_towns(now: dict[str, Any]) -> Drawing:
    size = 930 + 940j
    shapes: list[Shape] = [box(0, size, colours.LAND)]
    companies = now["companies"].items()
    owners = {link: name for name, company in companies for link in company["links"]}
    for link, name in enumerate(TITLE.link_names):
        ends = link_ends(link)
        if name in owners:
            shapes += [Line(ends, INK, 12), Line(ends, COLOURS[owners[name]][0], 9)]
        else:
            shapes.append(Line(ends, "#c4bca4", 3))
    for town, (name, value) in enumerate(now["towns"].items()):
        at, raised = TOWNS[name], value - TITLE.printed_value[town]
        shapes.append(Circle(at, 17, colours.TILE_COLOURS[raised] if raised else "#ffffff", INK, 2))
        shapes.append(Text(at, str(value), 18, INK, bold=True))
        shapes.append(Text(at + 29j, name, 15, INK, halo=colours.LAND))
    for name, company in companies:
        for town in company["homes"]:
            at = TOWNS[town] + 25 - 22j
            if company["status"] == "operating":
                shapes += marker(at, name, 18, COLOURS)
            else:
                shapes.append(Circle(at, 17, colours.PAPER, COLOURS[name][0], 2))
                shapes.append(colours.fitted(at, name, 16, colours.FAINT))
    return Drawing(size.real, size.imag, shapes)
