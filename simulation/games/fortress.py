"""The rules of Space Fortress, in its AutoTurn and YouTurn forms.

Appendix A of the paper gives the numbers. Where it is silent (the order within a tick, the
rounding of angles), the rules follow the authors' engine, published with Agarwal, Hope and
Sycara (2018).
"""

import math
from collections.abc import Mapping, Sequence
from typing import Final

from simulation.games import flight
from simulation.games.contract import Event, Input
from simulation.games.flight import SCREEN_HEIGHT_PX, SCREEN_WIDTH_PX, Handling, Ship
from simulation.games.flight_look import ship_sprites
from simulation.games.geometry import RADIANS_PER_DEG, Hexagon, bearing_deg, length, turn_deg
from simulation.games.parameters import Parameter
from simulation.games.scene import Audience, Scene

PARAMETERS: Final = (
    *flight.PARAMETERS,
    # The start is the authors' engine's. The one that Appendix A prints (x = 245, with the two
    # velocities swapped) leaves AutoTurn too little angular momentum: see docs/games.md.
    Parameter("start_x", 235, 0, SCREEN_WIDTH_PX, "Where the ship starts, in px"),
    Parameter("start_y", 315, 0, SCREEN_HEIGHT_PX, "Where the ship starts, in px"),
    Parameter("start_vx", 0.5, -20, 20, "Starting velocity, in px a tick"),
    Parameter("start_vy", -0.866, -20, 20, "Starting velocity, in px a tick"),
    Parameter("start_angle_deg", 0, 0, 359, "Starting heading"),
    Parameter("fortress_x", 355, 0, SCREEN_WIDTH_PX, "Centre of the fortress, in px"),
    Parameter("fortress_y", 315, 0, SCREEN_HEIGHT_PX, "Centre of the fortress, in px"),
    Parameter("outer_radius_px", 200, 10, 1000, "Circumradius of the outer hexagon"),
    Parameter("inner_radius_px", 40, 10, 1000, "Circumradius of the inner hexagon"),
    Parameter("fortress_radius_px", 18, 1, 100, "Radius of the fortress, for hits"),
    Parameter("ship_radius_px", 10, 1, 100, "Radius of the ship, for hits"),
    Parameter("missile_radius_px", 5, 0, 100, "Radius of a missile"),
    Parameter("shell_radius_px", 3, 0, 100, "Radius of a shell"),
    Parameter("missile_speed", 20, 1, 100, "Speed of a missile, in px a tick"),
    Parameter("shell_speed", 6, 1, 100, "Speed of a shell, in px a tick"),
    Parameter("sector_deg", 10, 1, 360, "Width of the sectors that the fortress aims by"),
    Parameter("aim_ticks", 30, 1, 108_000, "Ticks in one sector that draw a shell", whole=True),
    Parameter("hit_gap_ticks", 8, 1, 900, "Least gap between hits that both count", whole=True),
    Parameter("kill_vulnerability", 11, 1, 1000, "Vulnerability for a fatal fast hit", whole=True),
    Parameter("fortress_respawn_ticks", 30, 1, 900, "Ticks from kill to new fortress", whole=True),
    Parameter("kill_points", 100, 0, 100_000, "Points for a kill", whole=True),
    Parameter("shot_points", 2, 0, 100_000, "Points that a shot costs", whole=True),
)

EVENTS: Final = {
    "shot": "A missile left the ship. The value is the aim error in degrees",
    "hit": "A hit raised the vulnerability. The value is the new vulnerability",
    "reset": "A hit came too soon and reset the vulnerability. The value is what was lost",
    "kill": "The fortress was destroyed",
    "miss": "A missile left the screen",
    "shell": "The fortress launched a shell",
    "outer_death": "The ship crossed the outer hexagon",
    "inner_death": "The ship crossed the inner hexagon",
    "shell_death": "A shell hit the ship",
}

NEVER_TICK: Final = -1_000_000


class Arena:
    """The parameters of one game, shared by all its copies."""

    def __init__(self, parameters: Mapping[str, float], auto_turn: bool) -> None:
        p = parameters
        self.auto_turn = auto_turn
        self.handling = Handling(p)
        self.start = (
            p["start_x"],
            p["start_y"],
            p["start_vx"],
            p["start_vy"],
            p["start_angle_deg"],
        )
        self.x = p["fortress_x"]
        self.y = p["fortress_y"]
        self.outer = Hexagon(self.x, self.y, p["outer_radius_px"])
        self.inner = Hexagon(self.x, self.y, p["inner_radius_px"])
        self.missile_reach_px = p["fortress_radius_px"] + p["missile_radius_px"]
        self.shell_reach_px = p["ship_radius_px"] + p["shell_radius_px"]
        self.missile_speed = p["missile_speed"]
        self.shell_speed = p["shell_speed"]
        self.sector_deg = p["sector_deg"]
        self.aim_ticks = int(p["aim_ticks"])
        self.hit_gap_ticks = int(p["hit_gap_ticks"])
        self.kill_vulnerability = int(p["kill_vulnerability"])
        self.fortress_respawn_ticks = int(p["fortress_respawn_ticks"])
        self.kill_points = int(p["kill_points"])
        self.shot_points = int(p["shot_points"])


class Projectile:
    def __init__(self, x: float, y: float, angle_deg: float, speed: float) -> None:
        self.x = x
        self.y = y
        self.angle_deg = angle_deg
        self.speed = speed
        self.vx = speed * math.cos(angle_deg * RADIANS_PER_DEG)
        self.vy = speed * math.sin(angle_deg * RADIANS_PER_DEG)

    def copy(self) -> "Projectile":
        return Projectile(self.x, self.y, self.angle_deg, self.speed)

    def move(self) -> None:
        self.x += self.vx
        self.y += self.vy

    def reaches(self, x: float, y: float, reach_px: float) -> bool:
        return length(self.x - x, self.y - y) <= reach_px

    def on_screen(self) -> bool:
        return 0 <= self.x <= SCREEN_WIDTH_PX and 0 <= self.y <= SCREEN_HEIGHT_PX


class Fortress:
    """One game of Space Fortress. Nothing in it is random."""

    def __init__(self, arena: Arena, ship: Ship | None = None) -> None:
        self.arena = arena
        self.tick = 0
        self.ship = ship or Ship(arena.handling)
        if ship is None:
            self.ship.spawn(*arena.start)
        self.distance_px = 0.0
        self.fortress_alive = True
        self.fortress_respawn_tick = 0
        self.vulnerability = 0
        self.last_hit_tick = NEVER_TICK
        self.sector_deg = 180.0
        self.aim_start_tick = 0
        self.missiles: list[Projectile] = []
        self.shells: list[Projectile] = []

    @property
    def finished(self) -> bool:
        return self.tick >= self.arena.handling.last_tick

    @property
    def points(self) -> int:
        return self.ship.points

    def copy(self) -> "Fortress":
        twin = Fortress(self.arena, self.ship.copy())
        twin.tick = self.tick
        twin.distance_px = self.distance_px
        twin.fortress_alive = self.fortress_alive
        twin.fortress_respawn_tick = self.fortress_respawn_tick
        twin.vulnerability = self.vulnerability
        twin.last_hit_tick = self.last_hit_tick
        twin.sector_deg = self.sector_deg
        twin.aim_start_tick = self.aim_start_tick
        twin.missiles = [missile.copy() for missile in self.missiles]
        twin.shells = [shell.copy() for shell in self.shells]
        return twin

    def step(self, inputs: Sequence[Input]) -> Sequence[Event]:
        self.tick += 1
        ship = self.ship
        events: list[Event] = []
        if inputs:
            for edge in inputs:
                if ship.press(edge) and edge.control == "fire" and ship.alive:
                    self._shoot(events)
        if self.tick == ship.respawn_tick:
            ship.spawn(*self.arena.start)
            self.aim_start_tick = self.tick
        if ship.alive:
            self._fly(events)
        if self.tick == self.fortress_respawn_tick:
            self.fortress_alive = True
            self.aim_start_tick = self.tick
        if ship.alive:
            self._aim(events)
        if self.shells:
            self.shells = [shell for shell in self.shells if self._shell_flies(shell, events)]
        if self.missiles:
            self.missiles = [m for m in self.missiles if self._missile_flies(m, events)]
        return events

    def fortress_bearing_deg(self) -> float:
        """The direction from the ship to the fortress."""
        return bearing_deg(self.arena.x - self.ship.x, self.arena.y - self.ship.y)

    def _shoot(self, events: list[Event]) -> None:
        ship = self.ship
        self.missiles.append(Projectile(ship.x, ship.y, ship.angle_deg, self.arena.missile_speed))
        ship.earn(-self.arena.shot_points)
        aim_error_deg = abs(turn_deg(ship.angle_deg, self.fortress_bearing_deg()))
        events.append(Event(self.tick, "shot", aim_error_deg))

    def _fly(self, events: list[Event]) -> None:
        arena, ship = self.arena, self.ship
        if arena.auto_turn:
            # Rounding up biases every thrust, which slowly drains the orbit.
            ship.angle_deg = float(math.ceil(self.fortress_bearing_deg()) % 360)
        else:
            ship.turn()
        ship.move()
        self.distance_px = length(ship.x - arena.x, ship.y - arena.y)
        if not arena.outer.contains(ship.x, ship.y, self.distance_px):
            self._die("outer_death", events)
        elif arena.inner.contains(ship.x, ship.y, self.distance_px):
            self._die("inner_death", events)

    def _die(self, cause: str, events: list[Event]) -> None:
        self.ship.die(self.tick)
        events.append(Event(self.tick, cause))

    def _aim(self, events: list[Event]) -> None:
        arena = self.arena
        to_ship_deg = bearing_deg(self.ship.x - arena.x, self.ship.y - arena.y)
        sector_deg = math.ceil(to_ship_deg / arena.sector_deg) * arena.sector_deg % 360
        if sector_deg != self.sector_deg:
            self.sector_deg = sector_deg
            self.aim_start_tick = self.tick
        if self.fortress_alive and self.tick - self.aim_start_tick >= arena.aim_ticks:
            self.shells.append(Projectile(arena.x, arena.y, to_ship_deg, arena.shell_speed))
            self.aim_start_tick = self.tick
            events.append(Event(self.tick, "shell"))

    def _shell_flies(self, shell: Projectile, events: list[Event]) -> bool:
        shell.move()
        if self.ship.alive and shell.reaches(self.ship.x, self.ship.y, self.arena.shell_reach_px):
            self._die("shell_death", events)
            return False
        return shell.on_screen()

    def _missile_flies(self, missile: Projectile, events: list[Event]) -> bool:
        missile.move()
        if missile.reaches(self.arena.x, self.arena.y, self.arena.missile_reach_px):
            if self.fortress_alive:
                events.append(self._strike())
            return False
        if missile.on_screen():
            return True
        events.append(Event(self.tick, "miss"))
        return False

    def _strike(self) -> Event:
        arena = self.arena
        gap_ticks = self.tick - self.last_hit_tick
        self.last_hit_tick = self.tick
        if gap_ticks >= arena.hit_gap_ticks:
            self.vulnerability += 1
            return Event(self.tick, "hit", float(self.vulnerability))
        vulnerability, self.vulnerability = self.vulnerability, 0
        if vulnerability < arena.kill_vulnerability:
            return Event(self.tick, "reset", float(vulnerability))
        self.fortress_alive = False
        self.fortress_respawn_tick = self.tick + arena.fortress_respawn_ticks
        self.ship.earn(arena.kill_points)
        return Event(self.tick, "kill")

    def state(self) -> dict[str, float]:
        return {
            **self.ship.state(),
            "fortress_alive": int(self.fortress_alive),
            "vulnerability": self.vulnerability,
            "points": self.points,
            "missiles": len(self.missiles),
            "shells": len(self.shells),
        }

    def scene(self, audience: Audience) -> Scene:
        arena = self.arena
        sprites = ship_sprites(self.ship, self.tick)
        if self.fortress_alive:
            sprites.append(("fortress", arena.x, arena.y, self.sector_deg, 0.0, 0.0, 0))
        else:
            age_ticks = self.tick - self.fortress_respawn_tick + arena.fortress_respawn_ticks
            sprites.append(("burst", arena.x, arena.y, 0.0, 0.0, 0.0, age_ticks))
        for shape, projectiles in (("missile", self.missiles), ("shell", self.shells)):
            for p in projectiles:
                sprites.append((shape, p.x, p.y, p.angle_deg, p.vx, p.vy, 0))
        return sprites, (self.ship.points, self.vulnerability), None

    def motion(self) -> Sequence[object]:
        missiles = [(missile.x, missile.y, missile.angle_deg) for missile in self.missiles]
        return [*self.ship.motion(self.arena.start), missiles]
