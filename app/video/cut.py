"""Which part of the games a video shows, and how large."""

import math
from dataclasses import dataclass

from simulation.errors import InputError
from simulation.games.contract import TICKS_PER_S

LEAST_SCALE, MOST_SCALE = 0.5, 2


@dataclass(frozen=True)
class Cut:
    from_s: float = 0
    # The default is the end of the longest game.
    to_s: float | None = None
    scale: float = 1

    def __post_init__(self) -> None:
        if not LEAST_SCALE <= self.scale <= MOST_SCALE:
            raise InputError(f"the scale must be from {LEAST_SCALE} to {MOST_SCALE}")
        if not all(0 <= seconds < math.inf for seconds in (self.from_s, self.to_s or 0)):
            raise InputError("a video's start and end are seconds into the game, from 0 up")

    def ticks(self, last_tick: int) -> range:
        """One frame is shown for each."""
        length_s = last_tick / TICKS_PER_S
        to_s = length_s if self.to_s is None else min(self.to_s, length_s)
        first, last = (round(s * TICKS_PER_S) for s in (min(self.from_s, length_s), to_s))
        if first >= last:
            raise InputError(
                f"there is nothing to show from {self.from_s:g} s to {to_s:g} s;"
                f" play lasts {length_s:g} s"
            )
        return range(first + 1, last + 1)
