"""Navigation's sonar: seven equal wedges over the 90 degrees ahead, numbered from the left."""

import math
from typing import Final

from simulation.games.geometry import RADIANS_PER_DEG, length

SEGMENTS: Final = 7
# The reading of a wedge that holds no mine.
CLEAR: Final = 220
MINE_RADIUS: Final = 30.0
# No mine whose centre is farther than this can show.
REACH: Final = CLEAR + MINE_RADIUS

_DIAGONAL_RADIUS: Final = MINE_RADIUS * math.sqrt(2)


class Edge:
    """The direction of a line between two wedges."""

    def __init__(self, index: int) -> None:
        radians = (90 * index / SEGMENTS - 45) * RADIANS_PER_DEG
        self.right = math.sin(radians)
        self.ahead = math.cos(radians)


EDGES: Final = [Edge(index) for index in range(SEGMENTS + 1)]


def echo(readings: list[int], right: float, ahead: float) -> None:
    """Lower each wedge's reading to the nearest point in it of a mine that is centred here."""
    if ahead + _DIAGONAL_RADIUS < abs(right):
        return
    right_of_last = False
    for index in range(SEGMENTS + 1):
        edge = EDGES[index]
        along = right * edge.right + ahead * edge.ahead
        aside = right * edge.ahead - ahead * edge.right
        # The nearest point is toward the centre in the wedge that holds it, and else on an edge.
        if right_of_last and aside < 0:
            _lower(readings, index - 1, length(right, ahead) - MINE_RADIUS)
        right_of_last = aside >= 0
        if along > 0 and abs(aside) <= MINE_RADIUS:
            distance = along - math.sqrt(MINE_RADIUS * MINE_RADIUS - aside * aside)
            if index > 0:
                _lower(readings, index - 1, distance)
            if index < SEGMENTS:
                _lower(readings, index, distance)


def _lower(readings: list[int], segment: int, distance: float) -> None:
    reading = int(distance)
    if reading < readings[segment]:
        readings[segment] = reading
