"""The mental clock, whose ticks grow longer and noisier (Taatgen, van Rijn and Anderson, 2007)."""

from typing import Final

from simulation.actr.buffers import FULL, Module, Request
from simulation.actr.noise import Noise, whole_ms
from simulation.actr.scheduler import Scheduler

FIRST_TICK_MS: Final = 11.0
TICK_GROWTH: Final = 1.1


class Temporal(Module):
    def __init__(self, scheduler: Scheduler, noise: Noise, clock_noise: float) -> None:
        super().__init__("temporal", scheduler, volatility=2)
        self._noise = noise
        self._clock_noise = clock_noise
        # Drawn once: a lasting difference between one model and another.
        self.first_tick_ms = FIRST_TICK_MS + noise.logistic(5 * clock_noise * FIRST_TICK_MS)
        self._ticks = self.slot("ticks")
        self._count = 0.0
        self._interval_ms = 0.0

    def request(self, request: Request) -> None:
        """Start counting from 0."""
        self.content.write(FULL)
        self._tick(0.0, self.first_tick_ms)

    def act(self) -> None:
        self._tick(self._count + 1, self._interval_ms * TICK_GROWTH)

    def _tick(self, count: float, mean_ms: float) -> None:
        self._count = count
        self._ticks.write(count)
        self._interval_ms = max(1.0, mean_ms + self._noise.logistic(self._clock_noise * mean_ms))
        self.due_ms = self.scheduler.now_ms + whole_ms(self._interval_ms)
