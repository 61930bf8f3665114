"""What a model sees of any flight game."""

from simulation.actr.perception import Perception, Sense
from simulation.games.flight import Ship
from simulation.games.geometry import bearing_deg, length


class View:
    """Fills the game-state buffer. Quantities that change smoothly are sensed only on demand."""

    def __init__(self, perception: Perception, name: str, ship: Ship) -> None:
        self.perception = perception
        self.ship = ship
        perception.face(self.senses())
        perception.slot("name").write(name)
        self._ship_slot = perception.slot("ship")
        # Outcomes that the model judges for itself, since the game does not announce them.
        self.judgements: list[str] = []

    def senses(self) -> dict[str, Sense]:
        return {"heading": self.heading_deg, "course": self.course_deg, "speed": self.speed}

    def look(self) -> None:
        """Take in a new frame."""
        self._ship_slot.write("alive" if self.ship.alive else "dead")
        self.perception.next_frame()

    def heading_deg(self) -> float:
        return self.ship.angle_deg

    def course_deg(self) -> float:
        return bearing_deg(self.ship.vx, self.ship.vy)

    def speed(self) -> float:
        return length(self.ship.vx, self.ship.vy)
