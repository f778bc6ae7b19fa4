"""The few shapes that every drawing is made of, and their SVG. A point is a complex number."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from html import escape

FONT = "DejaVu Sans, Verdana, sans-serif"


@dataclass(frozen=True)
class Polygon:
    points: Sequence[complex]
    fill: str | None
    outline: str | None = None
    width: float = 1


@dataclass(frozen=True)
class Circle:
    centre: complex
    radius: float
    fill: str | None
    outline: str | None = None
    width: float = 1


@dataclass(frozen=True)
class Line:
    """Two points make a straight line, and four a Bézier curve."""

    points: Sequence[complex]
    colour: str
    width: float
    rounded: bool = False


@dataclass(frozen=True)
class Text:
    at: complex  # the middle of its height
    text: str
    size: float
    colour: str
    anchor: str = "middle"  # or "start" or "end"
    bold: bool = False
    halo: str | None = None


@dataclass(frozen=True)
class Group:
    shapes: Sequence["Shape"]
    origin: complex = 0
    scale: float = 1
    hint: str = ""  # what a pointer that rests on it is told


Shape = Polygon | Circle | Line | Text | Group


@dataclass(frozen=True)
class Drawing:
    width: float
    height: float
    shapes: Sequence[Shape]


def box(corner: complex, size: complex, fill: str | None, outline: str | None = None) -> Polygon:
    points = [corner, corner + size.real, corner + size, corner + size.imag * 1j]
    return Polygon(points, fill, outline)


def text_width(text: str, size: float, bold: bool = False) -> float:
    """Estimate it, erring on the wide side."""
    narrow = sum(char in " .,:;'!|iljtfrI()/" for char in text)
    wide = sum(char.isupper() or char in "%&mw" or not char.isascii() for char in text)
    return size * (0.63 * len(text) - 0.28 * narrow + 0.13 * wide) * (1.12 if bold else 1)


def point_on(points: Sequence[complex], part: float) -> complex:
    return split(points, part)[1][0]


def split(points: Sequence[complex], part: float) -> tuple[list[complex], list[complex]]:
    """Cut a line or a curve in two, by de Casteljau's method."""
    first, second = [], []
    while points:
        first.append(points[0])
        second.append(points[-1])
        points = [points[i] + (points[i + 1] - points[i]) * part for i in range(len(points) - 1)]
    return first, second[::-1]


def to_svg(drawing: Drawing) -> str:
    size = f"{drawing.width:.0f} {drawing.height:.0f}"
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {size}" font-family="{FONT}" '
        f'text-anchor="middle" fill="none">{"".join(map(_element, drawing.shapes))}</svg>'
    )


def _pairs(points: Iterable[complex]) -> str:
    return " ".join(f"{point.real:.1f},{point.imag:.1f}" for point in points)


def _paint(fill: str | None, outline: str | None, width: float) -> str:
    stroke = f' stroke="{outline}" stroke-width="{width:g}"' if outline else ""
    return (f' fill="{fill}"' if fill else "") + stroke


def _element(shape: Shape) -> str:
    match shape:
        case Polygon(points, fill, outline, width):
            return f'<polygon points="{_pairs(points)}"{_paint(fill, outline, width)}/>'
        case Circle(centre, radius, fill, outline, width):
            place = f'cx="{centre.real:.1f}" cy="{centre.imag:.1f}" r="{radius:g}"'
            return f"<circle {place}{_paint(fill, outline, width)}/>"
        case Line(points, colour, width, rounded):
            path = f"M{_pairs(points[:1])}{'C' if len(points) == 4 else 'L'}{_pairs(points[1:])}"
            cap = ' stroke-linecap="round"' if rounded else ""
            return f'<path d="{path}"{_paint(None, colour, width)}{cap}/>'
        case Text(at, text, size, colour, anchor, bold, halo):
            style = f'font-size="{size:.1f}"{_paint(colour, halo, round(size / 4, 1))}'
            style += f' text-anchor="{anchor}"' if anchor != "middle" else ""
            style += ' font-weight="bold"' if bold else ""
            style += ' paint-order="stroke" stroke-linejoin="round"' if halo else ""
            place = f'x="{at.real:.1f}" y="{at.imag + 0.36 * size:.1f}"'
            return f"<text {place} {style}>{escape(text)}</text>"
        case Group(shapes, origin, scale, hint):
            move = f"translate({_pairs([origin])})" + (f" scale({scale:.3f})" if scale != 1 else "")
            title = f"<title>{escape(hint)}</title>" if hint else ""
            return f'<g transform="{move}">{title}{"".join(map(_element, shapes))}</g>'
