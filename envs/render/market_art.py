"""The stock market, with each company's marker."""

from gym18xx.envs.engine.position import Position
from gym18xx.envs.render.colours import INK, palette_of
from gym18xx.envs.render.shapes import Drawing, Polygon, Shape, Text, box, text_width

CELL = 34 + 26j
ZONES = ("#ffffff", "#fbeb9b", "#f6bf7a", "#cba27c")
MOST_COLUMNS = 19  # a longer market of one row is folded in two


def draw_market(pos: Position) -> Drawing:
    market = pos.title.market
    places = list(zip(market.column, market.row, strict=True))
    size = CELL
    if len(places) > MOST_COLUMNS and not any(market.row):
        half = (len(places) + 1) // 2
        places, size = [(column % half, column // half) for column, _ in places], 44 + 50j
    corners = [
        complex(int(column) * size.real + 1, int(row) * size.imag + 1) for column, row in places
    ]
    shapes: list[Shape] = []
    for cell, corner in enumerate(corners):
        shapes.append(box(corner, size, ZONES[market.zone[cell]], "#c9c2b2"))
        shapes.append(Text(corner + 3 + 7j, str(market.price[cell]), 10, INK, "start"))
    for cell in market.par_cells if any(market.row) else ():
        shapes.append(Polygon(box(corners[cell], size, None).points, None, "#b3372c", 1.5))
    # Markers come last, since a tall stack covers the cell below. The top one operates first.
    for cell, corner in enumerate(corners):
        stack = [company for company, own in enumerate(pos.cell) if own == cell]
        for place, company in enumerate(sorted(stack, key=lambda company: pos.arrival[company])):
            name, top = pos.title.company_names[company], corner + 1 + (13 + 12 * place) * 1j
            colour, ink = palette_of(pos.title)[name]
            letters = min(10, (size.real - 3) / text_width(name, 1, True))
            shapes.append(box(top, size.real - 2 + 12j, colour, "#ffffff"))
            shapes.append(Text(top + size.real / 2 - 1 + 6j, name, letters, ink, bold=True))
    far = complex(max(c.real for c in corners), max(c.imag for c in corners)) + size
    return Drawing(far.real + 1, far.imag + 13, shapes)
