"""A drawing as an array of pixels."""

from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from gym18xx.envs.render.shapes import Circle, Drawing, Group, Line, Polygon, Shape, Text, point_on

OVERSAMPLING = 2  # Pillow does not smooth its edges
CURVE_PIECES = 12
ANCHORS = {"start": "ls", "middle": "ms", "end": "rs"}


def to_pixels(drawing: Drawing) -> NDArray[np.uint8]:
    size = (round(drawing.width) * OVERSAMPLING, round(drawing.height) * OVERSAMPLING)
    image = Image.new("RGB", size, "white")
    _paint(ImageDraw.Draw(image), Group(drawing.shapes), 0, OVERSAMPLING)
    return np.array(image.reduce(OVERSAMPLING))


@lru_cache(maxsize=256)
def _font(size: int, bold: bool) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    """Matplotlib ships the font that the SVG names. Importing it would take a second."""
    spec = find_spec("matplotlib")
    if spec is None or spec.origin is None:
        return ImageFont.load_default(size)
    name = "DejaVuSans-Bold.ttf" if bold else "DejaVuSans.ttf"
    path = Path(spec.origin).parent / "mpl-data/fonts/ttf" / name
    if not path.exists():
        return ImageFont.load_default(size)
    return ImageFont.truetype(path, size, layout_engine=ImageFont.Layout.BASIC)


@lru_cache(maxsize=4_096)
def _lettering(
    text: str, size: int, bold: bool, anchor: str, stroke: int
) -> tuple[Image.Image, int, int]:
    """Return a text's mask and its corner. It is slow to make, and most recur in each picture."""
    font = _font(size, bold)
    box = font.getbbox(text, anchor=ANCHORS[anchor], stroke_width=stroke)
    left, top, right, bottom = map(round, box)
    mask = Image.new("L", (right - left, bottom - top))
    ImageDraw.Draw(mask).text((-left, -top), text, 255, font, ANCHORS[anchor], stroke_width=stroke)
    return mask, left, top


def _paint(out: ImageDraw.ImageDraw, shape: Shape, origin: complex, scale: float) -> None:
    def place(point: complex) -> tuple[float, float]:
        point = origin + point * scale
        return point.real, point.imag

    def thickness(width: float) -> int:
        return max(round(width * scale), 1)

    match shape:
        case Polygon(points, fill, outline, width):
            corners = [place(point) for point in points]
            if fill:
                out.polygon(corners, fill)
            if outline:
                out.line([*corners, corners[0]], outline, thickness(width))
        case Circle(centre, radius, fill, outline, width):
            radius += width / 2 if outline else 0
            out.circle(place(centre), radius * scale, fill, outline, thickness(width))
        case Line(points, colour, width, rounded):
            if len(points) == 4:
                points = [point_on(points, n / CURVE_PIECES) for n in range(CURVE_PIECES + 1)]
            out.line([place(point) for point in points], colour, thickness(width), joint="curve")
            for end in (points[0], points[-1]) if rounded else ():
                out.circle(place(end), width * scale / 2, colour)
        case Text(at, text, size, colour, anchor, bold, halo):
            x, y = map(round, place(at + 0.36j * size))
            under = [(halo, thickness(size / 8))] if halo else []
            for ink, stroke in [*under, (colour, 0)]:
                mask, left, top = _lettering(text, thickness(size), bold, anchor, stroke)
                out.bitmap((x + left, y + top), mask, ink)
        case Group(shapes, offset, factor):
            for inner in shapes:
                _paint(out, inner, origin + offset * scale, scale * factor)
