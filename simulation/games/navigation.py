"""One episode of Navigation at 30 ticks a second: keys or axes become a decision each cycle."""

from collections.abc import Sequence
from typing import Final

from simulation.games import navigation_look
from simulation.games.contract import Axis, Control, Event, Input
from simulation.games.minefield import MOST_SPEED, MOST_TURN_DEG, READING_NAMES, SUCCESS, Voyage
from simulation.games.scene import Audience, Scene

CONTROLS: Final = (
    Control("left", "Turn left", "KeyA", other_key_code="ArrowLeft"),
    Control("forward", "Forward", "KeyW", other_key_code="ArrowUp"),
    Control("right", "Turn right", "KeyD", other_key_code="ArrowRight"),
    Control("fast", "Faster", "Space"),
)
TURN: Final = Axis("turn", "Turn", -MOST_TURN_DEG, MOST_TURN_DEG, 4, gamepad_axis=0)
SPEED: Final = Axis("speed", "Speed", 0, MOST_SPEED, 5, gamepad_axis=1, gamepad_sign=-1)

# A held key turns by this much more in each cycle.
KEY_TURN_STEP_DEG: Final = 8
CRUISE_SPEED: Final = 20


class Helm:
    """The controls between two decisions. A key that is in use overrides its axis."""

    def __init__(self) -> None:
        self.values: dict[str, int] = {}
        # The keys that went down since the last decision, so that a short tap counts.
        self.pressed: set[str] = set()
        self.key_turn_deg = 0

    def copy(self) -> "Helm":
        twin = Helm()
        twin.values = self.values.copy()
        twin.pressed = self.pressed.copy()
        twin.key_turn_deg = self.key_turn_deg
        return twin

    def take(self, entry: Input) -> None:
        if entry.value and not self.values.get(entry.control):
            self.pressed.add(entry.control)
        self.values[entry.control] = entry.value

    def decide(self) -> tuple[int, int]:
        """The turn and the speed for the cycle that ends now."""
        left, right = self._active("left"), self._active("right")
        side = int(right) - int(left)
        fresh = ("right" if right else "left") in self.pressed
        so_far_deg = 0 if fresh else max(0, side * self.key_turn_deg)
        self.key_turn_deg = side * min(MOST_TURN_DEG, so_far_deg + KEY_TURN_STEP_DEG)
        turn = self.key_turn_deg if left or right else self.values.get(TURN.name, 0)
        speed = self.values.get(SPEED.name, 0)
        if self._active("forward"):
            speed = MOST_SPEED if self._active("fast") else CRUISE_SPEED
        self.pressed.clear()
        return turn, speed

    def _active(self, key: str) -> bool:
        return key in self.pressed or self.values.get(key, 0) != 0


class Navigation:
    def __init__(self, voyage: Voyage, helm: Helm) -> None:
        self.voyage = voyage
        self.helm = helm
        self.tick = 0
        # The voyage as the player saw it when making the last decision.
        self.before = voyage

    @property
    def finished(self) -> bool:
        return self.voyage.ending != ""

    @property
    def points(self) -> int:
        return int(self.voyage.ending == SUCCESS)

    @property
    def just_decided(self) -> bool:
        return self.tick > 0 and self.tick % self.voyage.field.ticks_per_cycle == 0

    def copy(self) -> "Navigation":
        # A voyage is copied before it is advanced, so twins can share one.
        twin = Navigation(self.voyage, self.helm.copy())
        twin.tick = self.tick
        twin.before = self.before
        return twin

    def step(self, inputs: Sequence[Input]) -> Sequence[Event]:
        self.tick += 1
        for entry in inputs:
            self.helm.take(entry)
        if not self.just_decided:
            return ()
        self.before, self.voyage = self.voyage, self.voyage.copy()
        self.voyage.advance(*self.helm.decide())
        return [Event(self.tick, self.voyage.ending)] if self.finished else ()

    def state(self) -> dict[str, float]:
        voyage = self.voyage
        pose = {"x": voyage.x, "y": voyage.y, "heading_deg": voyage.heading_deg}
        return {**pose, **dict(zip(READING_NAMES, voyage.readings, strict=True))}

    def scene(self, audience: Audience) -> Scene:
        return navigation_look.scene(self.voyage, audience)

    def motion(self) -> Sequence[object]:
        return ()
