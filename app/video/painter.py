"""Draws scenes with Pillow, as static/js/stage/painter.js does on a canvas. It knows no game."""

import math
from functools import lru_cache

from PIL import Image, ImageColor

from app.video.stamps import Stamp, opacity_of, shape_stamp, text_stamp
from simulation.errors import InputError
from simulation.games.scene import Point, Readout, Scene, Shape, Sprite, Stage

TEXT, QUIET, GREEN, YELLOW, TROUGH = "#f2f7f4", "#8fa398", "#35e06f", "#ffe14d", "#1c2a22"
# A small shape is placed to a third of a pixel, so that it glides. A larger one costs too much to
# draw again at each step, and so is placed to a whole pixel.
SMALL_SHAPE_PX = 60
STEPS_IN_A_PIXEL = 3
STAMPS_KEPT = 256


class Painter:
    def __init__(self, stage: Stage, scale: float) -> None:
        for name, shape in stage.shapes.items():
            _check_colours(name, shape)
        self._stage = stage
        self._scale = scale
        self.size = (round(stage.width_px * scale), round(stage.height_px * scale))
        self._steps = {name: _steps_for(shape) for name, shape in stage.shapes.items()}
        self._stamp = lru_cache(STAMPS_KEPT)(self._draw_stamp)
        self._backdrop = lru_cache(1)(self._draw_backdrop)

    def draw(self, scene: Scene) -> Image.Image:
        sprites, values, camera = scene
        corner = camera[:2] if camera else (0, 0)
        picture = self._backdrop(corner).copy()
        for sprite in sprites:
            self._put_sprite(picture, sprite, corner)
        for readout, value in zip(self._stage.readouts, values, strict=False):
            self._put_readout(picture, readout, value)
        return picture

    def write(
        self,
        picture: Image.Image,
        words: str,
        at: Point,
        size_px: float,
        colour: str,
        bold: bool = False,
        anchor: str = "ms",
        opacity: float = 1,
    ) -> None:
        stamp = text_stamp(words, size_px * self._scale, colour, bold, anchor, opacity)
        stamp.put(picture, round(at[0] * self._scale), round(at[1] * self._scale))

    def box(
        self,
        picture: Image.Image,
        colour: str,
        left: float,
        top: float,
        width: float,
        height: float,
    ) -> None:
        x0, y0, x1, y1 = (round(n * self._scale) for n in (left, top, left + width, top + height))
        picture.paste(colour, (x0, y0, x1, y1))

    def _draw_backdrop(self, corner: Point) -> Image.Image:
        picture = Image.new("RGB", self.size)
        for name in self._stage.scenery:
            self._put_sprite(picture, (name, 0, 0, 0, 0, 0, 0), corner)
        return picture

    def _draw_stamp(self, name: str, angle_deg: float, age: int, shift: Point) -> Stamp:
        return shape_stamp(self._stage.shapes[name], self._scale, angle_deg, age, shift)

    def _put_sprite(self, picture: Image.Image, sprite: Sprite, corner: Point) -> None:
        name, x, y, angle_deg, _, _, age = sprite
        shape, steps = self._stage.shapes[name], self._steps[name]
        x, y = x - corner[0], y - corner[1]
        if not (shape.growth_per_tick or shape.fade_ticks):
            age = 0
        if any(shape.lines):
            column, x_step = divmod(round(x * self._scale * steps), steps)
            row, y_step = divmod(round(y * self._scale * steps), steps)
            stamp = self._stamp(name, round(angle_deg, 1), age, (x_step / steps, y_step / steps))
            stamp.put(picture, column, row)
        for text in shape.texts:
            at, opacity = (x + text.x, y + text.y), opacity_of(shape, age)
            self.write(picture, text.words, at, text.size_px, shape.colour, opacity=opacity)

    def _put_readout(self, picture: Image.Image, readout: Readout, value: int) -> None:
        bar = readout.bar
        alert = bar and bar.alert and bar.alert[0] <= value <= bar.alert[1]
        if readout.printed:
            self.write(picture, readout.label.upper(), (readout.x, readout.y), 13, QUIET)
            below = (readout.x, readout.y + 33)
            self.write(picture, str(value), below, 30, YELLOW if alert else TEXT, bold=True)
        if bar is None:
            return
        left, top, width, height = bar.left, bar.top, bar.width_px, bar.height_px
        share, colour = max(0, min(1, value / bar.full_at)), YELLOW if alert else GREEN
        self.box(picture, TROUGH, left, top, width, height)
        if bar.upright:
            self.box(picture, colour, left, top + height * (1 - share), width, height * share)
        else:
            self.box(picture, colour, left, top, width * share, height)


def _check_colours(name: str, shape: Shape) -> None:
    """A canvas knows more ways to write a colour than Pillow does."""
    for colour in filter(None, (shape.colour, shape.fill)):
        try:
            ImageColor.getrgb(colour)
        except ValueError:
            advice = "write it as #rrggbb or #rrggbbaa"
            raise InputError(f"a video cannot draw {name!r} in {colour}; {advice}") from None


def _steps_for(shape: Shape) -> int:
    reach_px = max((math.hypot(*point) for line in shape.lines for point in line), default=0)
    return STEPS_IN_A_PIXEL if reach_px <= SMALL_SHAPE_PX else 1
