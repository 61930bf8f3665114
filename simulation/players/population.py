"""The ways in which the paper's simulated people differ."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Final

from simulation.actr.settings import member
from simulation.errors import InputError


class Strategy(StrEnum):
    """When to thrust in Space Fortress.

    A model goes by the time or by the distance to the outer hexagon. An eager one also thrusts
    whenever it is moving outward while the fortress is dead.
    """

    TIME_UNIFORM = "time-uniform"
    TIME_EAGER = "time-eager"
    DISTANCE_UNIFORM = "distance-uniform"
    DISTANCE_EAGER = "distance-eager"

    @property
    def by_time(self) -> bool:
        return self in (Strategy.TIME_UNIFORM, Strategy.TIME_EAGER)

    @property
    def eager(self) -> bool:
        return self in (Strategy.TIME_EAGER, Strategy.DISTANCE_EAGER)


@dataclass(frozen=True)
class Traits:
    strategy: Strategy
    # The rate of utility learning, and so of taking up compiled rules.
    alpha: float
    # The Controller's initial temperature.
    temperature: float

    def __post_init__(self) -> None:
        object.__setattr__(self, "strategy", member(Strategy, self.strategy))
        if not 0 <= self.alpha <= 1:
            raise InputError(f"alpha must be from 0 to 1, not {self.alpha:g}")
        if not self.temperature > 0:
            raise InputError(f"temperature must be above 0, not {self.temperature:g}")


# The paper's levels, with the middle first and then each side in turn.
ALPHAS: Final = (0.1, 0.05, 0.2, 0.025, 0.3)
TEMPERATURES: Final = (0.5, 1.0, 0.25, 2.0, 0.1)
STRATEGIES: Final = (
    Strategy.TIME_UNIFORM,
    Strategy.DISTANCE_EAGER,
    Strategy.TIME_EAGER,
    Strategy.DISTANCE_UNIFORM,
)

TYPICAL: Final = Traits(Strategy.TIME_UNIFORM, alpha=0.1, temperature=0.5)


def population(count: int) -> list[Traits]:
    """Each 100 are the paper's full crossing. In any count, levels differ in number by at most 1.

    A smaller population is the start of a larger one.
    """
    if count < 0:
        raise InputError(f"a population cannot have {count} models")
    # Each 20 cross strategy with alpha, and each 25 cross alpha with temperature.
    return [
        Traits(STRATEGIES[n % 4], ALPHAS[n % 5], TEMPERATURES[(n + n // 5) % 5])
        for n in range(count)
    ]
