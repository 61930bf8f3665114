"""One control value, learned by trying settings and fitting their payoff with a parabola."""

import math
from typing import Final

from simulation.actr.noise import Noise
from simulation.actr.settings import Decay, Schedule

CHOICES: Final = 21
# Each choice starts as one second of no payoff. The paper gives 20 s for all; ACT-R has 21.
PRIOR_S: Final = 1.0
LEAST_INTERVAL_S: Final = 1.0
MOST_INTERVAL_S: Final = 60.0


def _centred(choice: int) -> float:
    """The fit is made from -1 to 1, where its sums stay well conditioned."""
    return 2 * choice / (CHOICES - 1) - 1


def draw_interval_s(noise: Noise, schedule: Schedule) -> float:
    interval_s = noise.exponential(schedule.mean_interval_s)
    if schedule.clip_intervals:
        return min(max(interval_s, LEAST_INTERVAL_S), MOST_INTERVAL_S)
    return interval_s


class Tracker:
    def __init__(self, least: float, most: float, temperature: float, schedule: Schedule) -> None:
        # Rounded, so that a setting that should be a whole number of clock ticks is one.
        self.settings = [
            round(least + (most - least) * choice / (CHOICES - 1), 9) for choice in range(CHOICES)
        ]
        self.first_temperature = temperature
        self.schedule = schedule
        self.active_s = 0.0
        # The weighted sums of x**0 to x**4, and then of y, xy and x*x*y.
        self.sums = [0.0] * 8
        # The payoff in events a second is fit[0] + fit[1] * x + fit[2] * x * x, for centred x.
        self.fit = [0.0] * 3
        for choice in range(CHOICES):
            self._add(_centred(choice), 0.0, PRIOR_S)

    def setting(self, choice: int) -> float:
        return self.settings[choice]

    def payoff(self, choice: int) -> float:
        x = _centred(choice)
        return self.fit[0] + (self.fit[1] + self.fit[2] * x) * x

    def temperature(self) -> float:
        """Equation 2b of the paper."""
        return self.first_temperature / (1 + self.active_s / self.schedule.halving_s)

    def probabilities(self) -> list[float]:
        """Equation 2a of the paper."""
        payoffs = [self.payoff(choice) for choice in range(CHOICES)]
        best: float = max(payoffs)
        temperature = self.temperature()
        weights = [math.exp((payoff - best) / temperature) for payoff in payoffs]
        total = 0.0
        for weight in weights:  # Not sum(), whose last bit depends on the Python version.
            total += weight
        return [weight / total for weight in weights]

    def choose(self, noise: Noise) -> int:
        left = noise.uniform()
        for choice, probability in enumerate(self.probabilities()):
            left -= probability
            if left < 0:
                return choice
        return CHOICES - 1

    def observe(self, choice: int, seconds: float, outcome: float) -> None:
        """Learn that this long at a choice gave this many more good events than bad."""
        self.active_s += seconds
        kept = self._share_kept(seconds)
        self.sums = [total * kept for total in self.sums]
        self._add(_centred(choice), outcome / seconds, seconds)
        self._refit()

    def _share_kept(self, seconds: float) -> float:
        decay, rate = self.schedule.decay, self.schedule.decay_rate
        if decay is Decay.NONE:
            return 1.0
        if decay is Decay.EXPONENTIAL:
            return math.pow(rate, seconds)
        # ACT-R's running approximation to weighting each second by a power of its age.
        life_s = CHOICES * PRIOR_S + self.active_s
        spread = math.pow(life_s, 1 - rate) - math.pow(seconds, 1 - rate)
        past = life_s * spread / ((1 - rate) * (life_s - seconds))
        return past / (past + math.pow(seconds, rate))

    def _add(self, x: float, y: float, weight: float) -> None:
        term = weight
        for power in range(5):
            self.sums[power] += term
            if power < 3:
                self.sums[5 + power] += term * y
            term *= x

    def _refit(self) -> None:
        """Weighted least squares, by the inverse of the normal equations. Not forced concave."""
        s0, s1, s2, s3, s4, t0, t1, t2 = self.sums
        a, b, c = s2 * s4 - s3 * s3, s2 * s3 - s1 * s4, s1 * s3 - s2 * s2
        d, e, f = s0 * s4 - s2 * s2, s1 * s2 - s0 * s3, s0 * s2 - s1 * s1
        determinant = s0 * a + s1 * b + s2 * c
        # Decay can leave too few distinct settings to fix a parabola; the old fit then stays.
        if determinant > 1e-12 * s0 * s0 * s0:
            self.fit = [
                (a * t0 + b * t1 + c * t2) / determinant,
                (b * t0 + d * t1 + e * t2) / determinant,
                (c * t0 + e * t1 + f * t2) / determinant,
            ]
