"""Plane geometry on the screen: y grows downward and angles, in degrees, grow clockwise."""

import math
from typing import Final

from simulation.games.scene import Point

RADIANS_PER_DEG: Final = math.pi / 180
# mypyc has no atan2 of its own, and would look this one up twice a tick.
_atan2: Final = math.atan2


def bearing_deg(dx: float, dy: float) -> float:
    """The direction of a vector, from 0 up to 360."""
    degrees = _atan2(dy, dx) * 180 / math.pi
    return degrees + 360 if degrees < 0 else degrees


def turn_deg(from_deg: float, to_deg: float) -> float:
    """The shorter turn between two directions; clockwise is positive."""
    return (to_deg - from_deg + 180) % 360 - 180


def length(dx: float, dy: float) -> float:
    # Not math.hypot, whose last bit differs between Python versions and from a browser's.
    return math.sqrt(dx * dx + dy * dy)


class Hexagon:
    """A regular hexagon with corners on the horizontal axis, rounded down to whole pixels."""

    def __init__(self, centre_x: float, centre_y: float, radius_px: float) -> None:
        half_height = radius_px * math.sqrt(3) / 2
        offsets = [
            (-radius_px, 0.0),
            (-radius_px / 2, -half_height),
            (radius_px / 2, -half_height),
            (radius_px, 0.0),
            (radius_px / 2, half_height),
            (-radius_px / 2, half_height),
        ]
        self.corners: list[Point] = [
            (float(math.floor(centre_x + dx)), float(math.floor(centre_y + dy)))
            for dx, dy in offsets
        ]
        # Each edge is its first corner and the vector to the next, going clockwise.
        self.edges: list[tuple[float, float, float, float]] = [
            (x, y, next_x - x, next_y - y)
            for (x, y), (next_x, next_y) in zip(
                self.corners, self.corners[1:] + self.corners[:1], strict=True
            )
        ]
        # Rounding moves a corner by under 2 px, so these circles settle most tests at once.
        self.surely_inside_px = half_height - 2
        self.surely_outside_px = radius_px + 2

    def contains(self, x: float, y: float, distance_px: float) -> bool:
        """Whether a point at this distance from the centre is inside. An edge counts as inside."""
        if distance_px < self.surely_inside_px:
            return True
        if distance_px > self.surely_outside_px:
            return False
        return all(dx * (y - y0) - dy * (x - x0) >= 0 for x0, y0, dx, dy in self.edges)
