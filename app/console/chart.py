"""Lays out a line chart for templates/console/chart.html.

Reports are drawn by matplotlib, but that takes far too long for the process that runs the games.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from app.analysis.curves import Point

COLOURS = 8
LEFT_PX, TOP_PX, RIGHT_PX, BOTTOM_PX = 50, 10, 14, 22
# Any closer, and dots and whiskers would merge.
LEAST_GAP_PX = 9

Spot = tuple[float, float]


class Line(NamedTuple):
    points: Sequence[Point]
    colour: int
    # A model has a band of one deviation; people have whiskers of one standard error.
    is_model: bool = False

    def reach(self, point: Point) -> tuple[float, float]:
        spread = (point.deviation if self.is_model else point.standard_error) or 0
        return point.mean - spread, point.mean + spread


class Chart:
    def __init__(self, lines: Iterable[Line], width_px: int, height_px: int) -> None:
        self.lines = [line for line in lines if line.points]
        self.width_px, self.height_px = width_px, height_px
        self.left_px, self.right_px = LEFT_PX, width_px - RIGHT_PX
        points = [point for line in self.lines for point in line.points]
        ends = [end for line in self.lines for p in line.points for end in line.reach(p)] or [0]
        # A band around a count may reach below zero, where the count cannot.
        low = min(ends) if any(point.mean < 0 for point in points) else max(0, min(ends))
        self.y_ticks = _ticks(low, max(ends), height_px // 60 + 1)
        numbers = [point.game_number for point in points] or [1]
        self._first, self._last = min(numbers) - 0.5, max(numbers) + 0.5
        step = max(1, _step(self._last - self._first, width_px // 60))
        self.x_ticks = [n for n in range(min(numbers), max(numbers) + 1) if n % step == 0]
        self._per_game_px = (self.right_px - LEFT_PX) / (self._last - self._first)
        self._per_unit_px = (height_px - TOP_PX - BOTTOM_PX) / (self.y_ticks[-1] - self.y_ticks[0])

    def x(self, game_number: float) -> float:
        return round(LEFT_PX + (game_number - self._first) * self._per_game_px, 1)

    def y(self, value: float) -> float:
        below_top = self.y_ticks[-1] - max(value, self.y_ticks[0])
        return round(TOP_PX + below_top * self._per_unit_px, 1)

    def paths(self) -> Iterator[tuple[str, str]]:
        """The classes and the outline of each path, with the models behind."""
        roomy = self._per_game_px >= LEAST_GAP_PX
        for line in sorted(self.lines, key=lambda line: not line.is_model):
            colour = f"colour-{line.colour}"
            for run in _unbroken(line.points):
                # One game makes no band, so it is given a width.
                sides = (-0.3, 0.3) if line.is_model and len(run) == 1 else (0,)
                means = [(p.game_number + side, p.mean) for p in run for side in sides]
                reaches = [(p.game_number + side, *line.reach(p)) for p in run for side in sides]
                if line.is_model:
                    edge = [(n, low) for n, low, _ in reaches]
                    edge += [(n, high) for n, _, high in reversed(reaches)]
                    yield f"band {colour}", self._outline([edge])
                elif roomy:
                    whiskers = ([(n, low), (n, high)] for n, low, high in reaches)
                    yield f"whiskers {colour}", self._outline(whiskers)
                yield f"{'model' if line.is_model else 'line'} {colour}", self._outline([means])
                if not line.is_model and (roomy or len(run) == 1):
                    yield f"dots {colour}", self._outline([spot, spot] for spot in means)

    def _outline(self, strokes: Iterable[Iterable[Spot]]) -> str:
        return "".join(
            "M" + " ".join([f"{self.x(n)},{self.y(value)}" for n, value in stroke])
            for stroke in strokes
        )


def _unbroken(points: Sequence[Point]) -> Iterator[Sequence[Point]]:
    """A line does not cross games in which there was nothing to measure."""
    start = 0
    for end in range(1, len(points) + 1):
        if end == len(points) or points[end].game_number > points[end - 1].game_number + 1:
            yield points[start:end]
            start = end


def _ticks(low: float, high: float, most: int) -> list[float]:
    if math.isclose(low, high, abs_tol=1e-6):
        low, high = (low - 1 if low < 0 else max(0, low - 1)), high + 1
    step = _step(high - low, most)
    return [n * step for n in range(math.floor(low / step), math.ceil(high / step) + 1)]


def _step(span: float, most: int) -> float:
    power = 10.0 ** math.floor(math.log10(span / most))
    return next(power * times for times in (1, 2, 5, 10, 20) if span / (power * times) <= most)
