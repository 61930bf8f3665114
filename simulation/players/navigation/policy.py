"""What every Navigation model is: a way from readings to an action. It never sees the map."""

import random
from typing import Final

from simulation.games.minefield import BEARING, MOST_TURN_DEG, SUCCESS, Minefield, Voyage
from simulation.games.navigation import CRUISE_SPEED

# A turn in degrees, and a speed.
Action = tuple[int, int]

# The three actions of the M and Q models are these turns, at cruising speed.
TURNS: Final = (-MOST_TURN_DEG, 0, MOST_TURN_DEG)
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
    """Takes the turn that it rates best, and breaks ties by chance. This one rates all alike."""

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
