"""The measures that every flight game has. The paper names them; the definitions are ours."""

from collections import Counter
from collections.abc import Sequence
from typing import Final

from simulation.games.contract import POINTS, TICK_MS, Column, Event, Measures
from simulation.games.flight import Ship
from simulation.games.geometry import bearing_deg, length, turn_deg

SCORE_COLUMNS: Final = (
    POINTS,
    Column("raw_points", "integer", "points", "The score without the floor at 0"),
    Column("deaths", "integer", "count", "Ships lost, from any cause"),
)
FLIGHT_COLUMNS: Final = (
    Column("speed_px_per_tick", "number", "px/tick", "Mean speed while the ship is alive"),
    Column(
        "thrust_angle_deg",
        "number",
        "degrees",
        "Mean unsigned angle between velocity and heading after a thrust's first tick",
    ),
    Column(
        "thrust_ms",
        "number",
        "ms",
        "Mean duration of a thrust: an unbroken run of ticks on which thrust acted on the ship",
    ),
)


class Mean:
    def __init__(self) -> None:
        self.total = 0.0
        self.count = 0

    def add(self, value: float) -> None:
        self.total += value
        self.count += 1

    def value(self) -> float | None:
        return self.total / self.count if self.count else None


class FlightMeter:
    def __init__(self, ship: Ship) -> None:
        self.ship = ship
        self.event_counts: Counter[str] = Counter()
        self.deaths = 0
        self.speed = Mean()
        self.thrust_angle_deg = Mean()
        self.thrust_ticks = 0
        self.thrusting = False

    def observe(self, tick: int, events: Sequence[Event]) -> bool:
        """Take in the tick that has just run. Returns whether a thrust began on it."""
        ship = self.ship
        died = False
        if not ship.alive:
            died = ship.respawn_tick == tick + ship.handling.respawn_ticks
            self.deaths += died
        else:
            self.speed.add(length(ship.vx, ship.vy))
        if events:
            for event in events:
                self.event_counts[event.name] += 1
        thrusted = ship.thrust_held and (ship.alive or died)
        began = thrusted and not self.thrusting
        self.thrusting = thrusted and ship.alive
        self.thrust_ticks += thrusted
        if began:
            self.thrust_angle_deg.add(abs(turn_deg(bearing_deg(ship.vx, ship.vy), ship.angle_deg)))
        return began

    def measures(self) -> Measures:
        thrusts = self.thrust_angle_deg.count
        return {
            "points": self.ship.points,
            "raw_points": self.ship.raw_points,
            "deaths": self.deaths,
            "speed_px_per_tick": self.speed.value(),
            "thrust_angle_deg": self.thrust_angle_deg.value(),
            "thrust_ms": self.thrust_ticks * TICK_MS / thrusts if thrusts else None,
        }
