"""A model's own source of chance."""

import math
import random
from typing import Final

# ACT-R clips the uniform draw behind its logistic noise.
LEAST_PROBABILITY: Final = 0.0001


class Noise:
    def __init__(self, seed: str) -> None:
        self._generator = random.Random(seed)
        # Only random() is used: it alone is promised to stay the same in every Python version.
        self._random = self._generator.random

    def reseed(self, seed: str) -> None:
        self._generator.seed(seed)

    def uniform(self) -> float:
        return self._random()

    def logistic(self, scale: float) -> float:
        """What ACT-R calls noise s. Its standard deviation is 1.81 s."""
        if scale == 0:
            return 0.0
        p = min(max(self.uniform(), LEAST_PROBABILITY), 1 - LEAST_PROBABILITY)
        return scale * math.log((1 - p) / p)

    def exponential(self, mean: float) -> float:
        return -mean * math.log(1 - self.uniform())

    def randomised(self, time_ms: float, parts: int) -> float:
        """A uniform draw within one of `parts` parts of a time; the time itself for 0 parts."""
        if parts == 0 or time_ms == 0:
            return time_ms
        return time_ms + (2 * self.uniform() - 1) * time_ms / parts


def whole_ms(time_ms: float) -> int:
    """ACT-R keeps time in whole milliseconds."""
    return int(time_ms + 0.5)
