"""What every Navigation model is: a way from readings to an action. It never sees the map."""

import random
from typing import Final

from simulation.games.minefield import BEARING, MOST_TURN_DEG, SUCCESS, Minefield, Voyage
from simulation.games.navigation import CRUISE_SPEED
from simulation.games.sonar import SEGMENTS

# A turn in degrees, and a speed.
Action = tuple[int, int]

FOCUS_THRESHOLD: Final = 150
_TIE: Final = 1e-9


class Policy:
    def __init__(self, seed: int) -> None:
        self.draw = random.Random(seed).random

    def act(self, readings: list[int]) -> Action:
        raise NotImplementedError

    def below(self, count: int) -> int:
        share: float = self.draw()
        return int(share * count)


class Chooser(Policy):
    """Goes left, straight or right at cruising speed, whichever it rates best.

    Ties are broken by chance. This class itself rates all three alike, and so plays at random.
    """

    def ratings(self, readings: list[int]) -> tuple[float, float, float]:
        return 0.0, 0.0, 0.0

    def best_turns(self, readings: list[int]) -> list[int]:
        left, straight, right = self.ratings(readings)
        enough = max(left, max(straight, right)) - _TIE
        best: list[int] = []
        if left >= enough:
            best.append(-MOST_TURN_DEG)
        if straight >= enough:
            best.append(0)
        if right >= enough:
            best.append(MOST_TURN_DEG)
        return best

    def act(self, readings: list[int]) -> Action:
        best = self.best_turns(readings)
        return best[self.below(len(best)) if len(best) > 1 else 0], CRUISE_SPEED


class Focus(Chooser):
    """Attends to the mines when they are near, and otherwise to the target.

    The paper's words ask that all seven sonars be under the threshold. That hardly ever happens,
    so one is enough unless `sonars_needed` says otherwise.
    """

    def __init__(self, avoid: Chooser, seek: Chooser, sonars_needed: int, seed: int) -> None:
        super().__init__(seed)
        self.avoid = avoid
        self.seek = seek
        self.sonars_needed = sonars_needed

    def ratings(self, readings: list[int]) -> tuple[float, float, float]:
        near = 0
        for segment in range(SEGMENTS):
            if readings[segment] < FOCUS_THRESHOLD:
                near += 1
        return (self.avoid if near >= self.sonars_needed else self.seek).ratings(readings)


class Beeline(Policy):
    """Heads for the target and ignores the mines."""

    def act(self, readings: list[int]) -> Action:
        return MOST_TURN_DEG * sign(readings[BEARING]), CRUISE_SPEED


class Episode:
    """The readings at each decision and after the last. Each holds the action that led to it."""

    def __init__(self, readings: list[list[int]], ending: str) -> None:
        self.readings = readings
        self.ending = ending


def sail(policy: Policy, field: Minefield) -> Episode:
    voyage = Voyage(field)
    readings = [voyage.readings]
    while not voyage.ending:
        turn, speed = policy.act(voyage.readings)
        voyage.advance(turn, speed)
        readings.append(voyage.readings)
    return Episode(readings, voyage.ending)


def success_percent(policy: Policy, fields: list[Minefield]) -> float:
    return 100 * sum(sail(policy, field).ending == SUCCESS for field in fields) / len(fields)


def sign(value: int) -> int:
    return 1 if value > 0 else -1 if value < 0 else 0
