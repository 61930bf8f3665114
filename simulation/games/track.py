"""The rules of Space Track, from Appendix A of the paper.

The respawn delay, the first segment's direction and the view are ours: the paper is silent.
"""

import math
import random
from collections.abc import Mapping, Sequence
from typing import Final

from simulation.games import flight
from simulation.games.contract import Event, Input
from simulation.games.flight import SCREEN_HEIGHT_PX, SCREEN_WIDTH_PX, Handling, Pose, Ship
from simulation.games.flight_look import ship_sprites
from simulation.games.geometry import RADIANS_PER_DEG
from simulation.games.parameters import Parameter
from simulation.games.scene import Audience, Camera, Point, Scene

PARAMETERS: Final = (
    *flight.PARAMETERS,
    Parameter("segment_px", 363, 20, 2000, "Length of the segment that a rectangle lies around"),
    Parameter("width_px", 110, 10, 1000, "Width of a rectangle; it overhangs each end by half"),
    Parameter("least_turn_deg", 30, 0, 180, "Smallest turn from one segment to the next"),
    Parameter("most_turn_deg", 150, 0, 180, "Largest turn from one segment to the next"),
    Parameter("start_speed", 1, 0, 20, "Speed of a new ship, in px a tick"),
    Parameter("rectangle_points", 25, 0, 100_000, "Points for a rectangle", whole=True),
)

EVENTS: Final = {
    "rectangle": "The ship cleared a rectangle",
    "death": "The ship left the track",
}

CAMERA_MOVE_TICKS: Final = 45
# The least distance between the screen's edge and the ends of the current segment.
CAMERA_MARGIN_PX: Final = 90


class Rectangle:
    """A rectangle around the segment that runs from (x, y) along `direction_deg`."""

    def __init__(self, x: float, y: float, direction_deg: float, course: "Course") -> None:
        self.x = x
        self.y = y
        self.direction_deg = direction_deg
        self.segment_px = course.segment_px
        self.half_width_px = course.width_px / 2
        self.along_x = math.cos(direction_deg * RADIANS_PER_DEG)
        self.along_y = math.sin(direction_deg * RADIANS_PER_DEG)
        self.end_x = x + self.segment_px * self.along_x
        self.end_y = y + self.segment_px * self.along_y

    def contains(self, x: float, y: float) -> bool:
        along_px = (x - self.x) * self.along_x + (y - self.y) * self.along_y
        across_px = (y - self.y) * self.along_x - (x - self.x) * self.along_y
        half_px = self.half_width_px
        return -half_px <= along_px <= self.segment_px + half_px and abs(across_px) <= half_px


class Course:
    """The parameters and the endless track of one game, shared by all its copies."""

    def __init__(self, parameters: Mapping[str, float], seed: int) -> None:
        self.handling = Handling(parameters)
        self.segment_px = parameters["segment_px"]
        self.width_px = parameters["width_px"]
        self.least_turn_deg = parameters["least_turn_deg"]
        self.most_turn_deg = parameters["most_turn_deg"]
        self.start_speed = parameters["start_speed"]
        self.rectangle_points = int(parameters["rectangle_points"])
        # Only random() is used: it alone is promised to stay the same in every Python version.
        self._random = random.Random(seed)
        self._rectangles = [Rectangle(0.0, 0.0, self._random.random() * 360, self)]

    def rectangle(self, index: int) -> Rectangle:
        while index >= len(self._rectangles):
            last = self._rectangles[-1]
            spread_deg = self.most_turn_deg - self.least_turn_deg
            turn_deg = self.least_turn_deg + self._random.random() * spread_deg
            side = 1 if self._random.random() < 0.5 else -1
            direction_deg = (last.direction_deg + side * turn_deg) % 360
            self._rectangles.append(Rectangle(last.end_x, last.end_y, direction_deg, self))
        return self._rectangles[index]


class Track:
    """One game of Space Track."""

    def __init__(self, course: Course, ship: Ship | None = None) -> None:
        self.course = course
        self.tick = 0
        self.cleared = 0
        self.current = course.rectangle(0)
        self.next = course.rectangle(1)
        self.ship = ship or Ship(course.handling)
        if ship is None:
            self.ship.spawn(*self._start())
        self.view_to = self._framing()
        self.view_from = self.view_to
        self.view_start_tick = 0

    @property
    def finished(self) -> bool:
        return self.tick >= self.course.handling.last_tick

    @property
    def points(self) -> int:
        return self.ship.points

    def copy(self) -> "Track":
        twin = Track(self.course, self.ship.copy())
        twin.tick = self.tick
        twin.cleared = self.cleared
        twin.current = self.current
        twin.next = self.next
        twin.view_from = self.view_from
        twin.view_to = self.view_to
        twin.view_start_tick = self.view_start_tick
        return twin

    def step(self, inputs: Sequence[Input]) -> Sequence[Event]:
        self.tick += 1
        ship = self.ship
        if inputs:
            for edge in inputs:
                ship.press(edge)
        if self.tick == ship.respawn_tick:
            ship.spawn(*self._start())
        if not ship.alive:
            return ()
        ship.turn()
        ship.move()
        if self.current.contains(ship.x, ship.y):
            return ()
        if self.next.contains(ship.x, ship.y):
            self._clear_rectangle()
            return [Event(self.tick, "rectangle")]
        ship.die(self.tick)
        return [Event(self.tick, "death")]

    def _start(self) -> Pose:
        start, speed = self.current, self.course.start_speed
        return start.x, start.y, speed * start.along_x, speed * start.along_y, start.direction_deg

    def _clear_rectangle(self) -> None:
        self.ship.earn(self.course.rectangle_points)
        self.cleared += 1
        self.current = self.next
        self.next = self.course.rectangle(self.cleared + 1)
        self.view_from = self._view_at(self.tick)
        self.view_to = self._framing()
        self.view_start_tick = self.tick

    def _framing(self) -> Point:
        a, b = self.current, self.next
        return (
            _window_start(a.x, b.x, b.end_x, SCREEN_WIDTH_PX),
            _window_start(a.y, b.y, b.end_y, SCREEN_HEIGHT_PX),
        )

    def _view_at(self, tick: int) -> Point:
        progress = min(1.0, max(0.0, (tick - self.view_start_tick) / CAMERA_MOVE_TICKS))
        eased = progress * progress * (3 - 2 * progress)
        (from_x, from_y), (to_x, to_y) = self.view_from, self.view_to
        return from_x + (to_x - from_x) * eased, from_y + (to_y - from_y) * eased

    def _camera(self) -> Camera:
        x, y = self._view_at(self.tick)
        last_x, last_y = self._view_at(self.tick - 1)
        return x, y, x - last_x, y - last_y

    def state(self) -> dict[str, float]:
        return {**self.ship.state(), "rectangles": self.cleared, "points": self.points}

    def scene(self, audience: Audience) -> Scene:
        sprites = [
            (shape, rectangle.x, rectangle.y, rectangle.direction_deg, 0.0, 0.0, 0)
            for shape, rectangle in (("next", self.next), ("current", self.current))
        ]
        return sprites + ship_sprites(self.ship, self.tick), (self.points,), self._camera()

    def motion(self) -> Sequence[object]:
        return [*self.ship.motion(self._start()), []]


def _window_start(a: float, b: float, c: float, size_px: int) -> float:
    """Along one axis, centre the view on both segments, but never lose the current one, a to b."""
    centred = (min(a, b, c) + max(a, b, c) - size_px) / 2
    return min(max(centred, max(a, b) + CAMERA_MARGIN_PX - size_px), min(a, b) - CAMERA_MARGIN_PX)
