"""Q-learning with nothing given: raw readings, all 153 actions and only the final reward."""

from typing import Final

from simulation.games.minefield import LAST_SPEED, LAST_TURN, SUCCESS, Minefield
from simulation.games.navigation import SPEED, TURN
from simulation.players.navigation.policy import Action, Episode, Policy, sail

ACTIONS: Final[list[Action]] = [
    (turn, speed)
    for turn in range(TURN.least, TURN.most + 1, TURN.step)
    for speed in range(SPEED.least, SPEED.most + 1, SPEED.step)
]
# The paper's length of training. The other settings are ours.
TRAINING_EPISODES: Final = 10_000
EXPLORATION: Final = 0.1
STEP_SIZE: Final = 0.1
DISCOUNT: Final = 0.95


class TabulaRasa(Policy):
    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self.exploration = EXPLORATION
        # Only values above 0 are kept. Nearly all stay at 0, since a state hardly ever recurs.
        self.values: dict[tuple[int, ...], dict[Action, float]] = {}

    def act(self, readings: list[int]) -> Action:
        known = self.values.get(tuple(readings))
        if known is None or self.draw() < self.exploration:
            return ACTIONS[self.below(len(ACTIONS))]
        return max(known, key=known.__getitem__)

    def practise(self, field: Minefield) -> Episode:
        """No state recurs within an episode, as the fuel falls, so updates can wait for its end."""
        episode = sail(self, field)
        readings = episode.readings
        before = self.values.get(tuple(readings[0]))
        for cycle in range(1, len(readings)):
            after = self.values.get(tuple(readings[cycle]))
            if cycle == len(readings) - 1:
                target = float(episode.ending == SUCCESS)
            else:
                target = DISCOUNT * max(after.values()) if after else 0.0
            action = readings[cycle][LAST_TURN], readings[cycle][LAST_SPEED]
            value = before.get(action, 0.0) if before else 0.0
            if target > 0 or value > 0:
                known = self.values.setdefault(tuple(readings[cycle - 1]), {})
                known[action] = value + STEP_SIZE * (target - value)
            before = after
        return episode
