"""The paper's controller of 729 states, whose sonar cutoffs are tuned by reinforcement learning.

The paper gives the count, the split into avoiding and seeking, and the memory of the last action.
The six variables and the rules are ours.
"""

import random
from collections.abc import Iterable
from typing import Final

from simulation.games.minefield import (
    BEARING,
    LAST_SPEED,
    LAST_TURN,
    MOST_SPEED,
    MOST_TURN_DEG,
    SUCCESS,
    Minefield,
)
from simulation.games.navigation import CRUISE_SPEED
from simulation.players.navigation.policy import Action, Policy, sail, sign

CLOSE: Final = 0
FAR: Final = 2

# A reading under the first is close, and one under the second is at middle distance.
Cutoffs = tuple[int, int]
THIRDS: Final = (74, 147)
# Every pair on an even grid over the sonar's scale, so the learner is told nothing of the answer.
CANDIDATES: Final = [(a, b) for a in range(10, 220, 30) for b in range(a + 30, 221, 30)]
TUNING_EPISODES: Final = 1000


def levels(readings: list[int], cutoffs: Cutoffs) -> tuple[int, int, int]:
    """How far the nearest mine is on the left, in the centre and on the right, from 0 to 2."""
    return (
        _level(min(readings[0], readings[1]), cutoffs),
        _level(min(readings[2], min(readings[3], readings[4])), cutoffs),
        _level(min(readings[5], readings[6]), cutoffs),
    )


def _level(reading: int, cutoffs: Cutoffs) -> int:
    return 0 if reading < cutoffs[0] else 1 if reading < cutoffs[1] else 2


class Controller(Policy):
    """Knows three sonar levels, the target's side, the side of its last turn and its last speed."""

    def __init__(self, cutoffs: Cutoffs, seed: int) -> None:
        super().__init__(seed)
        self.cutoffs = cutoffs

    def act(self, readings: list[int]) -> Action:
        left, centre, right = levels(readings, self.cutoffs)
        target = sign(readings[BEARING])
        spin = sign(readings[LAST_TURN]) if readings[LAST_SPEED] == 0 else 0
        if centre == CLOSE:
            side = spin or sign(right - left) or target or 2 * self.below(2) - 1
            return side * MOST_TURN_DEG, 0
        if spin:
            return 0, CRUISE_SPEED
        if target and (right if target > 0 else left) != CLOSE:
            return target * MOST_TURN_DEG, CRUISE_SPEED
        in_the_clear = not target and left == centre == right == FAR
        return 0, MOST_SPEED if in_the_clear else CRUISE_SPEED


def tuned(fields: Iterable[Minefield], seed: int) -> Controller:
    """Learn the cutoffs from each episode's reward of 1 or 0 alone, by Thompson sampling."""
    chance = random.Random(seed)
    controller = Controller(THIRDS, chance.getrandbits(32))
    wins, losses = dict.fromkeys(CANDIDATES, 1), dict.fromkeys(CANDIDATES, 1)
    for field in fields:
        controller.cutoffs = max(CANDIDATES, key=lambda c: chance.betavariate(wins[c], losses[c]))
        tally = wins if sail(controller, field).ending == SUCCESS else losses
        tally[controller.cutoffs] += 1
    controller.cutoffs = max(CANDIDATES, key=lambda c: wins[c] / (wins[c] + losses[c]))
    return controller
