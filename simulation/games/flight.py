"""What Space Fortress and Space Track share: a ship in frictionless space, its keys and its score.

Numbers are from Appendix A of Anderson, Betts, Bothell, Hope and Lebiere, "Learning Rapid and
Precise Skills", unless a comment says otherwise.
"""

import math
from collections.abc import Mapping
from typing import Final

from simulation.games.contract import Control, Input
from simulation.games.geometry import RADIANS_PER_DEG
from simulation.games.parameters import Parameter

SCREEN_WIDTH_PX: Final = 710
SCREEN_HEIGHT_PX: Final = 626

# x, y, the velocity along each, and the heading.
Pose = tuple[float, float, float, float, float]

PARAMETERS: Final = (
    Parameter("ticks", 5400, 1, 108_000, "Length of the game, at 30 ticks a second", whole=True),
    Parameter("thrust", 0.3, 0, 5, "Speed that a tick of thrust adds, in px a tick"),
    Parameter("turn_deg", 6, 0, 90, "Turn in each tick that a turn key is held"),
    Parameter("respawn_ticks", 30, 1, 900, "Ticks from a death to the next ship", whole=True),
    Parameter("death_points", 100, 0, 100_000, "Points lost for a death", whole=True),
)


def controls(*, turns: bool, fires: bool) -> tuple[Control, ...]:
    return (
        Control("left", "Turn left", "KeyA", turns),
        Control("thrust", "Thrust", "KeyW"),
        Control("right", "Turn right", "KeyD", turns),
        Control("fire", "Fire", "Space", fires),
    )


class Handling:
    """The parameters that every flight game has."""

    def __init__(self, parameters: Mapping[str, float]) -> None:
        self.last_tick = int(parameters["ticks"])
        self.thrust = parameters["thrust"]
        self.turn_deg = parameters["turn_deg"]
        self.respawn_ticks = int(parameters["respawn_ticks"])
        self.death_points = int(parameters["death_points"])

    def constants(self) -> dict[str, object]:
        """What the browser's predictor needs of these."""
        return {
            "thrust": self.thrust,
            "turn_deg": self.turn_deg,
            "respawn_ticks": self.respawn_ticks,
        }


class Ship:
    """The ship, the keys held on it and the score that it has earned."""

    def __init__(self, handling: Handling) -> None:
        self.handling = handling
        self.x = 0.0
        self.y = 0.0
        self.vx = 0.0
        self.vy = 0.0
        self.angle_deg = 0.0
        self.alive = True
        self.respawn_tick = 0
        self.left_held = False
        self.right_held = False
        self.thrust_held = False
        self.fire_held = False
        self.points = 0
        self.raw_points = 0

    def copy(self) -> "Ship":
        twin = Ship(self.handling)
        twin.spawn(self.x, self.y, self.vx, self.vy, self.angle_deg)
        twin.alive = self.alive
        twin.respawn_tick = self.respawn_tick
        twin.left_held = self.left_held
        twin.right_held = self.right_held
        twin.thrust_held = self.thrust_held
        twin.fire_held = self.fire_held
        twin.points = self.points
        twin.raw_points = self.raw_points
        return twin

    def press(self, edge: Input) -> bool:
        """Take a key edge. Returns whether the key has just gone down."""
        down = edge.value != 0
        if edge.control == "fire":
            was_down, self.fire_held = self.fire_held, down
        elif edge.control == "thrust":
            was_down, self.thrust_held = self.thrust_held, down
        elif edge.control == "left":
            was_down, self.left_held = self.left_held, down
        else:
            was_down, self.right_held = self.right_held, down
        return down and not was_down

    def spawn(self, x: float, y: float, vx: float, vy: float, angle_deg: float) -> None:
        self.x = x
        self.y = y
        self.vx = vx
        self.vy = vy
        self.angle_deg = angle_deg
        self.alive = True

    def turn(self) -> None:
        if self.left_held != self.right_held:
            turn_deg = self.handling.turn_deg
            self.angle_deg = (self.angle_deg + (turn_deg if self.right_held else -turn_deg)) % 360

    def move(self) -> None:
        if self.thrust_held:
            radians = self.angle_deg * RADIANS_PER_DEG
            self.vx += self.handling.thrust * math.cos(radians)
            self.vy += self.handling.thrust * math.sin(radians)
        self.x += self.vx
        self.y += self.vy

    def die(self, tick: int) -> None:
        self.alive = False
        self.respawn_tick = tick + self.handling.respawn_ticks
        self.earn(-self.handling.death_points)

    def earn(self, points: int) -> None:
        self.points = max(0, self.points + points)
        self.raw_points += points

    def state(self) -> dict[str, float]:
        return {
            "ship_alive": int(self.alive),
            "ship_x": self.x,
            "ship_y": self.y,
            "ship_vx": self.vx,
            "ship_vy": self.vy,
            "ship_angle": self.angle_deg,
        }

    def motion(self, start: Pose) -> list[object]:
        """What the browser's predictor needs to fly this ship on. It respawns at `start`."""
        pose = (self.x, self.y, self.vx, self.vy, self.angle_deg)
        held = (self.left_held, self.thrust_held, self.right_held, self.fire_held)
        return [pose, held, self.respawn_tick, start]
