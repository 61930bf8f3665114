"""The Q models. The paper leaves their design to an earlier one, so this is ours.

They have the M models' three actions, training steps and worths.
"""

import math
from typing import Final

import numpy as np

from simulation.games.minefield import BEARING, LAST_TURN, MINE_HIT, SUCCESS
from simulation.players.navigation.categories import (
    BEARING_WORTHS,
    SONAR_WEIGHT,
    SONAR_WORTHS,
    Prediction,
    Step,
    Summary,
    bearing_categories,
    sonar_categories,
)
from simulation.players.navigation.controller import THIRDS, levels
from simulation.players.navigation.policy import Chooser, sign

PASSES: Final = 10
DISCOUNT: Final = 0.5
STEP_SIZE_POWER: Final = -0.6
# A reward is a worth less 1, so 0 is the best return, and this is the worst.
MINE_HIT_RETURN: Final = -1 / (1 - DISCOUNT)

_SONAR_STATES: Final = 27
_HOURS: Final = 12


class Cell:
    def __init__(self) -> None:
        self.value = 0.0
        self.updates = 0


class State:
    def __init__(self) -> None:
        self.left = Cell()
        self.straight = Cell()
        self.right = Cell()


class Lesson:
    """A step as a table sees it. With no `following` state, the reward is the whole return."""

    def __init__(self, cell: Cell, reward: float, following: State | None) -> None:
        self.cell = cell
        self.reward = reward
        self.following = following


class QTable(Chooser):
    """Attends to the sonars, the bearing or both."""

    def __init__(self, sonar: bool, bearing: bool, seed: int) -> None:
        super().__init__(seed)
        self._sonar = sonar
        self._bearing = bearing
        self._seed = seed
        self._states = [State() for _ in range(_SONAR_STATES * _HOURS)]

    def ratings(self, readings: list[int]) -> tuple[float, float, float]:
        state = self._state(readings)
        return state.left.value, state.straight.value, state.right.value

    def learn(self, steps: list[Step], endings: list[str], summary: Summary) -> "QTable":
        """`endings` says for each step how it ended its episode, if it did."""
        worths = self._worths(steps, summary)
        lessons = [self._lesson(steps[n], endings[n], worths[n]) for n in range(len(steps))]
        chance = np.random.default_rng(self._seed)
        for _ in range(PASSES):
            order: list[int] = chance.permutation(len(lessons)).tolist()
            for index in order:
                lesson = lessons[index]
                cell, state, target = lesson.cell, lesson.following, lesson.reward
                if state is not None:
                    best = max(state.left.value, max(state.straight.value, state.right.value))
                    target += DISCOUNT * best
                cell.updates += 1
                cell.value += math.pow(float(cell.updates), STEP_SIZE_POWER) * (target - cell.value)
        return self

    def _worths(self, steps: list[Step], summary: Summary) -> list[float]:
        kind = Prediction.MAGNITUDE
        sonar = np.take(SONAR_WORTHS[kind], np.array(sonar_categories(steps, kind, summary), int))
        bearing = np.take(BEARING_WORTHS[kind], np.array(bearing_categories(steps, kind), int))
        weight = SONAR_WEIGHT if self._sonar and self._bearing else float(self._sonar)
        worths: list[float] = (weight * sonar.mean(axis=0) + (1 - weight) * bearing).tolist()
        return worths

    def _lesson(self, step: Step, ending: str, worth: float) -> Lesson:
        before, after = step
        state = self._state(before)
        side = sign(after[LAST_TURN])
        cell = state.left if side < 0 else state.right if side > 0 else state.straight
        if ending == SUCCESS:
            return Lesson(cell, 0.0, None)
        if ending == MINE_HIT and self._sonar:
            return Lesson(cell, MINE_HIT_RETURN, None)
        return Lesson(cell, worth - 1, self._state(after))

    def _state(self, readings: list[int]) -> State:
        index = readings[BEARING] + 5 if self._bearing else 0
        if self._sonar:
            left, centre, right = levels(readings, THIRDS)
            index += _HOURS * (9 * left + 3 * centre + right)
        return self._states[index]
