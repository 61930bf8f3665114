"""The M models: trees predict what each turn will do to the sensors, and the best turn is taken."""

from typing import Final

from simulation.games.minefield import LAST_SPEED, LAST_TURN, MOST_TURN_DEG
from simulation.games.navigation import CRUISE_SPEED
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
from simulation.players.navigation.policy import Chooser
from simulation.players.navigation.tree import Grower, Node

# A tree's inputs are the readings up to the last turn, and then the action: its turn and speed.
# Only people vary their speed.
_TURN: Final = LAST_TURN + 1


class Forecast:
    """A tree, and the worth of each category that it can predict."""

    def __init__(self, tree: Node, worths: list[float], weight: float = 1.0) -> None:
        self.tree = tree
        self.worths = [weight * worth for worth in worths]


class Lookahead(Chooser):
    def __init__(self, forecasts: list[Forecast], seed: int) -> None:
        super().__init__(seed)
        self.forecasts = forecasts

    def ratings(self, readings: list[int]) -> tuple[float, float, float]:
        inputs = readings.copy()
        inputs.append(CRUISE_SPEED)
        return (
            self._worth(inputs, -MOST_TURN_DEG),
            self._worth(inputs, 0),
            self._worth(inputs, MOST_TURN_DEG),
        )

    def _worth(self, inputs: list[int], turn: int) -> float:
        inputs[_TURN] = turn
        worth = 0.0
        for forecast in self.forecasts:
            worth += forecast.worths[forecast.tree.predict(inputs)]
        return worth


class ActionModels:
    """The trees learned from one set of steps. Each is grown once, when a model first needs it."""

    def __init__(self, steps: list[Step]) -> None:
        self._steps = steps
        self._grower = Grower(
            [[*before[:_TURN], after[LAST_TURN], after[LAST_SPEED]] for before, after in steps]
        )
        self._trees: dict[bytes, Node] = {}

    def sonar(self, kind: Prediction, summary: Summary, weight: float = 1.0) -> list[Forecast]:
        labellings = sonar_categories(self._steps, kind, summary)
        share = weight / len(labellings)
        return [Forecast(self._tree(labels), SONAR_WORTHS[kind], share) for labels in labellings]

    def bearing(self, kind: Prediction, weight: float = 1.0) -> list[Forecast]:
        tree = self._tree(bearing_categories(self._steps, kind))
        return [Forecast(tree, BEARING_WORTHS[kind], weight)]

    def both(self, kind: Prediction, summary: Summary) -> list[Forecast]:
        """One tree predicts the pair of categories, unless each segment has its own."""
        if summary is Summary.SEGMENT:
            return self.sonar(kind, summary, SONAR_WEIGHT) + self.bearing(kind, 1 - SONAR_WEIGHT)
        sonars = sonar_categories(self._steps, kind, summary)[0]
        bearings = bearing_categories(self._steps, kind)
        count = len(BEARING_WORTHS[kind])
        pairs = [sonar * count + bearing for sonar, bearing in zip(sonars, bearings, strict=True)]
        worths = [
            SONAR_WEIGHT * sonar + (1 - SONAR_WEIGHT) * bearing
            for sonar in SONAR_WORTHS[kind]
            for bearing in BEARING_WORTHS[kind]
        ]
        return [Forecast(self._tree(pairs), worths)]

    def _tree(self, labels: list[int]) -> Node:
        key = bytes(labels)
        if key not in self._trees:
            self._trees[key] = self._grower.tree(labels)
        return self._trees[key]
