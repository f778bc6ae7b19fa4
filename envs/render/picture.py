"""A whole position in one drawing, whose size is the same all through a game."""

from collections.abc import Sequence

from gym18xx.envs.catalog import find_title
from gym18xx.envs.engine.errors import printable
from gym18xx.envs.engine.match import Match
from gym18xx.envs.engine.position import Position
from gym18xx.envs.engine.runs import best_run
from gym18xx.envs.engine.state import NOBODY
from gym18xx.envs.render.colours import FAINT, INK, PAPER, Palette
from gym18xx.envs.render.renderer import Renderer, Sheet
from gym18xx.envs.render.shapes import Drawing, Group, Line, Shape, Text, box, text_width
from gym18xx.envs.render.standard import StandardRenderer
from gym18xx.envs.render.words import acting_company, ending

HEIGHT = 800
SIDE = 560
PAD = 14
LETTERS = 12
LINE = 18
VIDEO_BLOCK = 16  # encoders want each side to be a multiple of it


def renderer_for(match: Match, names: Sequence[str]) -> Renderer:
    made = find_title(match.rules.title_id).part("picture", "RENDERER", StandardRenderer)
    renderer: Renderer = made(match, names)
    return renderer


def render_text(match: Match, names: Sequence[str]) -> str:
    return renderer_for(match, [printable(name) for name in names]).text()


def draw_picture(match: Match, names: Sequence[str]) -> Drawing:
    """The routes are the best ones of the company on turn."""
    state, names = match.state, [printable(name, 14) for name in names]
    renderer = renderer_for(match, names)
    routes = []
    if isinstance(state, Position) and state.operator != NOBODY and not state.finished:
        routes = [route.connections for route in best_run(state, state.operator).routes]
    board = renderer.board(routes)
    scale = HEIGHT / board.height
    left = round(board.width * scale)
    width = left + SIDE + -(left + SIDE) % VIDEO_BLOCK

    company = acting_company(state)
    turn = names[state.to_act] + (f" for {company}" if company else "")
    lines = [ending(state, names) if state.finished else f"{turn}: {renderer.task()}"]
    parts = [_text(" · ".join([match.rules.title_id, *renderer.facts()]), bold=True)]
    parts += [_text(line) for line in lines + renderer.notes()]
    sheets = renderer.ranking() + renderer.sheets()
    parts += [_sheet(sheet, renderer.colours()) for sheet in sheets]
    parts += filter(None, [renderer.market()])
    side = _stacked(parts, SIDE - 2 * PAD)
    shapes: list[Shape] = [
        box(0, complex(width, HEIGHT), PAPER),
        Group(board.shapes, 0, scale),
        Group(side.shapes, complex(left + PAD, PAD), min((HEIGHT - PAD) / side.height, 1)),
    ]
    return Drawing(width, HEIGHT, shapes)


def _stacked(parts: Sequence[Drawing], width: float) -> Drawing:
    shapes, top = [], 0.0
    for part in parts:
        scale = min(width / part.width, 1)
        shapes.append(Group(part.shapes, top * 1j, scale))
        top += part.height * scale + PAD / 2
    return Drawing(width, top, shapes)


def _text(text: str, bold: bool = False) -> Drawing:
    shape = Text(LINE / 2 * 1j, text, LETTERS + 1, INK, "start", bold)
    return Drawing(text_width(text, LETTERS + 1, bold), LINE, [shape])


def _sheet(sheet: Sheet, colours: Palette) -> Drawing:
    shapes: list[Shape] = []
    left = 0.0
    for column in zip(*sheet.rows, strict=True):
        width = max(text_width(cell.text, LETTERS, bool(cell.style)) for cell in column) + 12
        for row, cell in enumerate(column):
            corner = complex(left, row * LINE)
            ink = FAINT if cell.style == "faint" or not (row or cell.style) else INK
            if cell.style in ("company", "active"):
                fill, ink = colours[cell.text] if cell.style == "company" else ("#ffe9a3", INK)
                shapes.append(box(corner + 1j, complex(width - 6, LINE - 2), fill))
            bold = cell.style in ("strong", "company")
            shapes.append(Text(corner + 3 + LINE / 2 * 1j, cell.text, LETTERS, ink, "start", bold))
        left += width
    shapes.append(Line([LINE * 1j, left + LINE * 1j], "#c9c2b2", 1))
    return Drawing(left, len(sheet.rows) * LINE + 4, shapes)
