"""What a model sees of Space Track, as defined by the paper and the authors' published model."""

import math

from simulation.actr.perception import Perception, Sense
from simulation.games.track import Rectangle, Track
from simulation.players.view import View


class TrackView(View):
    def __init__(self, perception: Perception, name: str, game: Track) -> None:
        self.game = game
        super().__init__(perception, name, game.ship)
        # The model steers by the new rectangle from the start of its hard thrust.
        self._steered = game.current
        # The rectangle that the coming hard turn is meant for.
        self._planned = game.next

    def senses(self) -> dict[str, Sense]:
        return {
            **super().senses(),
            "track-direction": self.track_direction_deg,
            "wall-shortfall": self.wall_shortfall_px,
            "correction": self.correction_deg,
            "next-correction": self.next_correction_deg,
            "press-point": self.distance_into_next_px,
        }

    def look(self) -> None:
        super().look()
        game = self.game
        if self.perception.attention is not None:
            self.perception.attention = None
            self._steered = self._planned
        if self._steered is not game.next or not self.ship.alive:
            self._steered = game.current

    def track_direction_deg(self) -> float:
        return self._steered.direction_deg

    def correction_deg(self) -> float:
        return _thrust_direction_deg(self.course_deg(), self._steered.direction_deg)

    def next_correction_deg(self) -> float | None:
        """Bisects the corner between the two rectangles, whatever the course (Table 2e).

        Unknown until the old rectangle is cleared and the one after this has appeared.
        """
        if self._steered is self.game.next:
            return None
        self._planned = self.game.next
        return _thrust_direction_deg(self._steered.direction_deg, self._planned.direction_deg)

    def wall_shortfall_px(self) -> float:
        """How far before its end the line of flight meets a side wall; 0 if it does not."""
        rectangle = self._steered
        along, across, along_speed, across_speed = self._within(rectangle)
        if across_speed == 0:
            return 0.0
        half_px = rectangle.half_width_px
        ticks = (math.copysign(half_px, across_speed) - across) / across_speed
        return max(0.0, rectangle.segment_px + half_px - (along + along_speed * ticks))

    def distance_into_next_px(self) -> float | None:
        """Along the line of flight, from where it enters the next rectangle; below 0 before it."""
        rectangle = self._planned
        along, across, along_speed, across_speed = self._within(rectangle)
        half_px = rectangle.half_width_px
        entry_ticks = max(
            _entry_ticks(along, along_speed, -half_px, rectangle.segment_px + half_px),
            _entry_ticks(across, across_speed, -half_px, half_px),
        )
        return -entry_ticks * self.speed() if math.isfinite(entry_ticks) else None

    def _within(self, rectangle: Rectangle) -> tuple[float, float, float, float]:
        """The ship's position and velocity, along the rectangle and across it."""
        ship, cos, sin = self.ship, rectangle.along_x, rectangle.along_y
        x, y = ship.x - rectangle.x, ship.y - rectangle.y
        return (
            x * cos + y * sin,
            y * cos - x * sin,
            ship.vx * cos + ship.vy * sin,
            ship.vy * cos - ship.vx * sin,
        )


def _thrust_direction_deg(from_deg: float, to_deg: float) -> float:
    """The heading that turns one course into another at the same speed (footnote 16)."""
    return (from_deg + 90 + (to_deg - from_deg) % 360 / 2) % 360


def _entry_ticks(position: float, speed: float, least: float, most: float) -> float:
    """When a point moving along one axis comes, or came, between two bounds."""
    if speed == 0:
        return -math.inf if least <= position <= most else math.inf
    return ((least if speed > 0 else most) - position) / speed
