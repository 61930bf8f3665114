"""Shapes and words as small smooth pictures, drawn once and then pasted into many frames."""

import math
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import matplotlib
from PIL import Image, ImageColor, ImageDraw, ImageFont

from simulation.games.scene import Point, Shape

# Pillow's lines have hard edges, so they are drawn this many times too large and then reduced.
OVERSAMPLING = 3
# As in static/js/stage/painter.js.
GLOW_WIDTH_PX = 5
GLOW_OPACITY = 0.16


class Stamp(NamedTuple):
    image: Image.Image
    # Of the top left corner, from the point where it is put.
    left: int
    top: int

    def put(self, picture: Image.Image, x: int, y: int) -> None:
        picture.paste(self.image, (x + self.left, y + self.top), self.image)


def shape_stamp(shape: Shape, scale: float, angle_deg: float, age: int, shift: Point) -> Stamp:
    """`shift` is the fraction of a pixel by which its origin lies off the grid."""
    size = scale * (1 + shape.growth_per_tick * age)
    cos, sin = size * math.cos(math.radians(angle_deg)), size * math.sin(math.radians(angle_deg))
    lines = [
        [(x * cos - y * sin + shift[0], x * sin + y * cos + shift[1]) for x, y in line]
        for line in shape.lines
    ]
    xs, ys = zip(*(point for line in lines for point in line), strict=True)
    margin = math.ceil(scale * (shape.width_px + GLOW_WIDTH_PX) / 2) + 1
    left, top = math.floor(min(xs)) - margin, math.floor(min(ys)) - margin
    width, height = math.ceil(max(xs)) + margin - left, math.ceil(max(ys)) + margin - top
    # Pillow puts whole coordinates at the centres of pixels, and a canvas at their corners.
    lines = [
        [((x - left) * OVERSAMPLING - 0.5, (y - top) * OVERSAMPLING - 0.5) for x, y in line]
        for line in lines
    ]
    # With colours multiplied by their opacity beforehand, reducing is a plain mean.
    image = Image.new("RGBX", (width * OVERSAMPLING, height * OVERSAMPLING), (0, 0, 0, 0))
    draw, opacity, pen = ImageDraw.Draw(image), opacity_of(shape, age), scale * OVERSAMPLING
    glow = _ink(shape.colour, opacity * GLOW_OPACITY)
    _stroke(draw, lines, glow, pen * (shape.width_px + GLOW_WIDTH_PX))
    for line in lines:
        if shape.fill and len(line) > 2:
            draw.polygon(line, _ink(shape.fill, opacity))
    _stroke(draw, lines, _ink(shape.colour, opacity), pen * shape.width_px)
    reduced = Image.frombytes("RGBa", (width, height), image.reduce(OVERSAMPLING).tobytes())
    return Stamp(reduced, left, top)


def opacity_of(shape: Shape, age: int) -> float:
    return max(0, 1 - age / shape.fade_ticks) if shape.fade_ticks else 1


@lru_cache(maxsize=2048)
def text_stamp(
    words: str,
    size_px: float,
    colour: str,
    bold: bool = False,
    anchor: str = "ms",
    opacity: float = 1,
) -> Stamp:
    """`anchor` is Pillow's: ls, ms or rs for the left, middle or right of the baseline."""
    face = font(size_px, bold)
    left, top, right, bottom = map(round, face.getbbox(words, anchor=anchor))
    mask = Image.new("L", (right - left, bottom - top))
    ImageDraw.Draw(mask).text((-left, -top), words, round(255 * opacity), face, anchor)
    image = Image.new("RGBA", mask.size, colour)
    image.putalpha(mask)
    return Stamp(image, left, top)


@lru_cache
def font(size_px: float, bold: bool = False) -> ImageFont.FreeTypeFont:
    """The monospaced font that comes with matplotlib, so that the system need have none."""
    name = "DejaVuSansMono-Bold.ttf" if bold else "DejaVuSansMono.ttf"
    return ImageFont.truetype(Path(matplotlib.get_data_path(), "fonts", "ttf", name), size_px)


def _ink(colour: str, opacity: float) -> tuple[int, ...]:
    *channels, alpha = ImageColor.getcolor(colour, "RGBA")  # type: ignore[misc]
    return tuple(round(channel * opacity * alpha / 255) for channel in (*channels, 255))


def _stroke(
    draw: ImageDraw.ImageDraw, lines: list[list[Point]], ink: tuple[int, ...], width: float
) -> None:
    for line in lines:
        draw.line(line, ink, round(width))
        for point in line:
            draw.circle(point, max(0, width / 2 - 0.5), ink)
