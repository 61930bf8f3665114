"""What a model sees of Space Fortress. The definitions follow the authors' published models."""

from typing import Final

from simulation.actr.perception import Perception, Sense
from simulation.games.contract import TICKS_PER_S
from simulation.games.fortress import Fortress
from simulation.games.geometry import Hexagon, length
from simulation.players.view import View

# A ship that is moving inward is in no danger from the outer hexagon.
INWARD_TIME_S: Final = 10.0
# The speeds, in px a tick, that make a thrust a good one (30 to 50 px a second in the paper).
LEAST_GOOD_SPEED: Final = 1.0
MOST_GOOD_SPEED: Final = 1.7


class FortressView(View):
    def __init__(self, perception: Perception, name: str, game: Fortress) -> None:
        self.game = game
        super().__init__(perception, name, game.ship)
        self._alive_slot = perception.slot("fortress-alive")
        self._vulnerability_slot = perception.slot("vulnerability")
        self._alive = not game.fortress_alive
        self._vulnerability = -1
        self._thrusting = False

    def senses(self) -> dict[str, Sense]:
        return {
            **super().senses(),
            "fortress-bearing": self.game.fortress_bearing_deg,
            "fortress-side": self.fortress_side,
            "outward-speed": self.outward_speed,
            "time-to-outer": self.time_to_outer_s,
            "distance": self.share_of_way_out,
        }

    def look(self) -> None:
        super().look()
        game, ship = self.game, self.ship
        if game.fortress_alive != self._alive or game.vulnerability != self._vulnerability:
            self._alive, self._vulnerability = game.fortress_alive, game.vulnerability
            self._alive_slot.write(1.0 if game.fortress_alive else 0.0)
            self._vulnerability_slot.write(float(game.vulnerability))
        if self._thrusting and ship.alive and not ship.thrust_held:
            good = LEAST_GOOD_SPEED <= self.speed() <= MOST_GOOD_SPEED
            self.judgements.append("good-speed" if good else "bad-speed")
        self._thrusting = ship.thrust_held and ship.alive

    def fortress_side(self) -> float:
        """1 when the fortress is to the right of the course, as in a clockwise orbit; else -1."""
        ship, arena = self.ship, self.game.arena
        return 1.0 if ship.vx * (arena.y - ship.y) >= ship.vy * (arena.x - ship.x) else -1.0

    def outward_speed(self) -> float:
        ship, arena = self.ship, self.game.arena
        dx, dy = ship.x - arena.x, ship.y - arena.y
        return (dx * ship.vx + dy * ship.vy) / max(1.0, length(dx, dy))

    def time_to_outer_s(self) -> float:
        if self.outward_speed() <= 0:
            return INWARD_TIME_S
        ship = self.ship
        least_ticks = INWARD_TIME_S * TICKS_PER_S
        for x, y, dx, dy in self.game.arena.outer.edges:
            closing = dy * ship.vx - dx * ship.vy
            if closing > 0:
                least_ticks = min(least_ticks, (dx * (ship.y - y) - dy * (ship.x - x)) / closing)
        return least_ticks / TICKS_PER_S

    def share_of_way_out(self) -> float:
        """0 at the inner hexagon and 1 at the outer, but 0 for a ship that is moving inward."""
        if self.outward_speed() <= 0:
            return 0.0
        inner_px = self._distance_px(self.game.arena.inner)
        return inner_px / max(1.0, inner_px + self._distance_px(self.game.arena.outer))

    def _distance_px(self, hexagon: Hexagon) -> float:
        least_px = 1e9
        for x, y, dx, dy in hexagon.edges:
            from_x, from_y = self.ship.x - x, self.ship.y - y
            along = min(1.0, max(0.0, (from_x * dx + from_y * dy) / (dx * dx + dy * dy)))
            least_px = min(least_px, length(from_x - along * dx, from_y - along * dy))
        return least_px
