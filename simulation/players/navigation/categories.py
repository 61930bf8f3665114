"""What a model predicts about the next readings, and what each prediction is worth (the paper's P).

The numbers of categories are the paper's. Their boundaries and worths are ours.
"""

from enum import StrEnum
from typing import Final

from simulation.games.minefield import BEARING
from simulation.games.sonar import SEGMENTS


class Prediction(StrEnum):
    MAGNITUDE = "magnitude"
    DERIVATIVE = "derivative"
    FEW = "few categories"


class Summary(StrEnum):
    """The paper gives the seven sonars one category, and does not say how it is formed."""

    LEAST = "least"
    MEAN = "mean"
    SEGMENT = "per segment"


# The sonar's share of the worth, in a model without focus.
SONAR_WEIGHT: Final = 0.75

SONAR_WORTHS: Final = {
    Prediction.MAGNITUDE: [0.0, 0.25, 0.5, 0.75, 1.0],
    Prediction.DERIVATIVE: [0.0, 0.5, 1.0],
    Prediction.FEW: [0.0, 0.5, 1.0],
}
BEARING_WORTHS: Final = {
    Prediction.MAGNITUDE: [1 - abs(hour) / 6 for hour in range(-5, 7)],
    Prediction.DERIVATIVE: [0.0, 0.5, 1.0],
    # Ahead, right, left and behind.
    Prediction.FEW: [1.0, 0.5, 0.5, 0.0],
}

# The readings before and after one action.
Step = tuple[list[int], list[int]]


def sonar_categories(steps: list[Step], kind: Prediction, summary: Summary) -> list[list[int]]:
    """A category for each step, for each thing that the summary predicts: one, or seven."""
    befores = _summarised([before for before, _ in steps], summary)
    afters = _summarised([after for _, after in steps], summary)
    if kind is Prediction.MAGNITUDE:
        return [[min(4, int(m / 44)) for m in after] for after in afters]
    if kind is Prediction.FEW:
        return [[int(m >= 74) + int(m >= 147) for m in after] for after in afters]
    return [_rises(before, after) for before, after in zip(befores, afters, strict=True)]


def bearing_categories(steps: list[Step], kind: Prediction) -> list[int]:
    hours = [after[BEARING] for _, after in steps]
    if kind is Prediction.MAGNITUDE:
        return [hour + 5 for hour in hours]
    if kind is Prediction.FEW:
        return [0 if abs(h) <= 1 else 3 if abs(h) >= 5 else 1 if h > 0 else 2 for h in hours]
    errors = [float(abs(before[BEARING])) for before, _ in steps]
    return _rises([float(abs(hour)) for hour in hours], errors)


def _summarised(readings: list[list[int]], summary: Summary) -> list[list[float]]:
    if summary is Summary.LEAST:
        return [[float(min(row[:SEGMENTS])) for row in readings]]
    if summary is Summary.MEAN:
        return [[sum(row[:SEGMENTS]) / SEGMENTS for row in readings]]
    return [[float(row[segment]) for row in readings] for segment in range(SEGMENTS)]


def _rises(first: list[float], second: list[float]) -> list[int]:
    """0 for a fall, 1 for no change and 2 for a rise."""
    return [int(b >= a) + int(b > a) for a, b in zip(first, second, strict=True)]
