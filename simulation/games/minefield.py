"""The world of the NRL Navigation task, one decision cycle at a time.

Gordon and Subramanian (1997) give the sensors, the 25 mines and the 200 cycles of fuel, but no
geometry: the other numbers are ours. x grows to the right and y ahead. Heading 0 is along y, and
positive angles turn right.
"""

import math
import random
from collections.abc import Mapping
from typing import Final

from simulation.games.geometry import RADIANS_PER_DEG, bearing_deg, length, turn_deg
from simulation.games.parameters import Parameter
from simulation.games.sonar import CLEAR, MINE_RADIUS, REACH, SEGMENTS, echo

PARAMETERS: Final = (
    Parameter("fuel", 200, 1, 2000, "Decision cycles before the fuel runs out", whole=True),
    Parameter("ticks_per_cycle", 6, 1, 30, "Ticks from one decision to the next", whole=True),
    Parameter("mines", 25, 0, 200, "Mines in the field", whole=True),
    Parameter("drift", 0.5, 0, 40, "How far a mine drifts in a cycle; 0 holds it still"),
    Parameter("seeking_share", 0, 0, 1, "The share of mines that seek the vehicle"),
    Parameter("seek_speed", 5, 0, 40, "How far a seeking mine moves in a cycle"),
    Parameter("seek_range", 150, 0, 2000, "A seeking mine drifts until the vehicle is this near"),
    Parameter("sonar_noise", 0, 0, 220, "Standard deviation of the error in an echo"),
    Parameter("bearing_noise_deg", 0, 0, 180, "Standard deviation of the error in the bearing"),
    Parameter("range_noise", 0, 0, 1000, "Standard deviation of the error in the range"),
)

FIELD_WIDTH: Final = 800.0
FIELD_DEPTH: Final = 600.0
# The start and the target lie this far outside the field, on opposite sides.
MARGIN: Final = 100.0
TARGET_RADIUS: Final = 30.0
MOST_TURN_DEG: Final = 32
MOST_SPEED: Final = 40
HOUR_DEG: Final = 30

# All that a player knows is a list of readings: the seven sonars from left to right, then these.
BEARING: Final = 7
RANGE: Final = 8
FUEL: Final = 9
LAST_TURN: Final = 10
LAST_SPEED: Final = 11
READING_NAMES: Final = (
    *[f"sonar_{segment}" for segment in range(SEGMENTS)],
    *["bearing", "range", "fuel", "last_turn_deg", "last_speed"],
)

# How an episode ends. Each is also an event and a measure.
SUCCESS: Final = "success"
MINE_HIT: Final = "mine_hit"
OUT_OF_FUEL: Final = "out_of_fuel"

_NO_CONTACT: Final = 2.0
# The square of the farthest that a mine can be and still be met in a cycle: none outruns 40.
_TOUCHABLE: Final = (MINE_RADIUS + 2 * MOST_SPEED + 1) ** 2


class Mine:
    """A straight course: at cycle n the mine is at (x + n vx, y + n vy)."""

    def __init__(self, x: float, y: float, vx: float, vy: float) -> None:
        self.x = x
        self.y = y
        self.vx = vx
        self.vy = vy


class Minefield:
    """What the parameters and the seed fix. Any number of voyages can share one."""

    def __init__(self, parameters: Mapping[str, float], seed: int) -> None:
        self.fuel = int(parameters["fuel"])
        self.ticks_per_cycle = int(parameters["ticks_per_cycle"])
        self.seekers = math.floor(parameters["mines"] * parameters["seeking_share"] + 0.5)
        self.seek_speed = parameters["seek_speed"]
        self.seek_range = parameters["seek_range"]
        self._spreads = [parameters["sonar_noise"]] * SEGMENTS
        self._spreads += [parameters["bearing_noise_deg"], parameters["range_noise"]]
        self._noisy = any(self._spreads)
        self._errors: list[list[float]] = []
        # Only random() is used: it alone is promised to stay the same in every Python version.
        self._draw = random.Random(seed).random
        self.start_x = FIELD_WIDTH * (0.25 + 0.5 * self._draw())
        self.target_x = FIELD_WIDTH * (0.25 + 0.5 * self._draw())
        self.target_y = FIELD_DEPTH + MARGIN
        self.mines = [self._mine(parameters["drift"]) for _ in range(int(parameters["mines"]))]

    def errors(self, cycle: int) -> list[float]:
        """The noise on the sonars, bearing and range. It is the same whatever the player does."""
        if not self._noisy:
            return self._spreads
        while cycle >= len(self._errors):
            self._errors.append([spread * self._normal() for spread in self._spreads])
        return self._errors[cycle]

    def _mine(self, drift: float) -> Mine:
        x, y = FIELD_WIDTH * self._draw(), FIELD_DEPTH * self._draw()
        radians = math.tau * self._draw()
        return Mine(x, y, drift * math.sin(radians), drift * math.cos(radians))

    def _normal(self) -> float:
        return math.sqrt(-2 * math.log(1 - self._draw())) * math.cos(math.tau * self._draw())


class Voyage:
    """One crossing. Its lists are replaced and never changed, so copies can share them."""

    def __init__(self, field: Minefield, readings: list[int] | None = None) -> None:
        self.field = field
        self.cycle = 0
        self.x = field.start_x
        self.y = -MARGIN
        self.heading_deg = 0
        self.mines = field.mines
        # Empty until the episode is over.
        self.ending = ""
        self.readings = readings or []
        if readings is None:
            self._sense(0, 0)

    def copy(self) -> "Voyage":
        twin = Voyage(self.field, self.readings)
        twin.cycle = self.cycle
        twin.x = self.x
        twin.y = self.y
        twin.heading_deg = self.heading_deg
        twin.mines = self.mines
        twin.ending = self.ending
        return twin

    def advance(self, turn: int, speed: int) -> None:
        """Turn, then go straight while the mines move. The vehicle stops where it first touches."""
        field = self.field
        if field.seekers:
            self._steer_seekers()
        self.heading_deg = (self.heading_deg + turn) % 360
        radians = self.heading_deg * RADIANS_PER_DEG
        dx, dy = speed * math.sin(radians), speed * math.cos(radians)
        x, y, now = self.x, self.y, float(self.cycle)
        at_mine = _NO_CONTACT
        for mine in self.mines:
            to_x, to_y = mine.x + mine.vx * now - x, mine.y + mine.vy * now - y
            if to_x * to_x + to_y * to_y < _TOUCHABLE:
                at_mine = min(
                    at_mine, _contact(to_x, to_y, dx - mine.vx, dy - mine.vy, MINE_RADIUS)
                )
        at_target = _contact(field.target_x - x, field.target_y - y, dx, dy, TARGET_RADIUS)
        share = min(1.0, min(at_mine, at_target))
        self.x += share * dx
        self.y += share * dy
        self.cycle += 1
        if at_mine <= share:
            self.ending = MINE_HIT
        elif at_target <= share:
            self.ending = SUCCESS
        elif self.cycle == field.fuel:
            self.ending = OUT_OF_FUEL
        self._sense(turn, speed)

    def distance_left(self) -> float:
        return length(self.field.target_x - self.x, self.field.target_y - self.y)

    def _steer_seekers(self) -> None:
        """A seeker in range heads for the vehicle. Once out of range, it drifts on from there."""
        field, now = self.field, float(self.cycle)
        self.mines = self.mines.copy()
        for index in range(field.seekers):
            mine = self.mines[index]
            x, y = mine.x + mine.vx * now, mine.y + mine.vy * now
            vx, vy = field.mines[index].vx, field.mines[index].vy
            distance = length(self.x - x, self.y - y)
            if distance <= field.seek_range:
                pace = field.seek_speed / distance
                vx, vy = pace * (self.x - x), pace * (self.y - y)
            self.mines[index] = Mine(x - vx * now, y - vy * now, vx, vy)

    def _sense(self, turn: int, speed: int) -> None:
        field = self.field
        errors = field.errors(self.cycle)
        radians = self.heading_deg * RADIANS_PER_DEG
        sine, cosine = math.sin(radians), math.cos(radians)
        x, y, now = self.x, self.y, float(self.cycle)
        readings = [CLEAR, CLEAR, CLEAR, CLEAR, CLEAR, CLEAR, CLEAR, 0, 0, 0, turn, speed]
        for mine in self.mines:
            to_x, to_y = mine.x + mine.vx * now - x, mine.y + mine.vy * now - y
            if to_x * to_x + to_y * to_y < REACH * REACH:
                echo(readings, to_x * cosine - to_y * sine, to_x * sine + to_y * cosine)
        for segment in range(SEGMENTS):
            if self.ending == MINE_HIT:
                readings[segment] = 0
            elif errors[segment] != 0 and readings[segment] < CLEAR:
                readings[segment] = max(0, min(CLEAR, readings[segment] + round(errors[segment])))
        direction_deg = bearing_deg(field.target_y - y, field.target_x - x) + errors[BEARING]
        hour = math.floor(turn_deg(float(self.heading_deg), direction_deg) / HOUR_DEG + 0.5)
        readings[BEARING] = 6 if hour == -6 else hour
        readings[RANGE] = max(0, math.floor(self.distance_left() + errors[RANGE]))
        readings[FUEL] = field.fuel - self.cycle
        self.readings = readings


def _contact(to_x: float, to_y: float, dx: float, dy: float, radius: float) -> float:
    """The share of a move after which it touches a disc; over 1 if it does not."""
    closing = to_x * dx + to_y * dy
    if closing <= 0:
        return _NO_CONTACT
    squared_move = dx * dx + dy * dy
    room = closing * closing - squared_move * (to_x * to_x + to_y * to_y - radius * radius)
    return _NO_CONTACT if room < 0 else (closing - math.sqrt(room)) / squared_move
