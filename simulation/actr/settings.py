"""The architecture's parameters. The defaults are those of Lisp ACT-R 7.27."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import TypeVar

from simulation.errors import InputError

Choice = TypeVar("Choice", bound=StrEnum)


def member(choices: type[Choice], name: str) -> Choice:
    """A setting may be given by its name, and a wrong name must not pass for the default."""
    if name not in list(choices):
        kind = choices.__name__.lower()
        raise InputError(f"unknown {kind} {name!r}; choose from {', '.join(choices)}")
    return choices(name)


class Decay(StrEnum):
    """How a tracker weights old experience (Figure 24 of the paper)."""

    NONE = "none"
    EXPONENTIAL = "exponential"
    POWER = "power"


@dataclass(frozen=True)
class Schedule:
    """When trackers try a new value, how they cool and how they forget."""

    # The temperature is halved after this long: 1/B in the paper's Equation 2b.
    halving_s: float = 180.0
    mean_interval_s: float = 10.0
    # ACT-R keeps every interval from 1 to 60 s, which a sweep of the mean has to lift.
    clip_intervals: bool = True
    decay: Decay = Decay.NONE
    # Exponential decay weights by rate ** seconds, and power decay by seconds ** -rate.
    decay_rate: float = 0.5

    def __post_init__(self) -> None:
        object.__setattr__(self, "decay", member(Decay, self.decay))
        if not (self.halving_s > 0 and self.mean_interval_s > 0):
            raise InputError("halving_s and mean_interval_s must be above 0")
        if not 0 < self.decay_rate < 1:
            raise InputError(f"decay_rate must be between 0 and 1, not {self.decay_rate:g}")


@dataclass(frozen=True)
class MotorTimes:
    feature_ms: int = 50
    initiation_ms: int = 50
    burst_ms: int = 50
    key_closure_ms: int = 10
    key_release_ms: int = 40
    stage_per_hand: bool = False
    # Preparation and a tap's length vary by up to one part in this many; 0 is no variation.
    randomisation: int = 0


@dataclass(frozen=True)
class Settings:
    rule_ms: int = 50
    compiling: bool = False
    alpha: float = 0.2
    utility_noise: float = 0.0
    latency_factor_s: float = 1.0
    activation_noise: float = 0.0
    retrieval_threshold: float = 0.0
    imaginal_ms: int = 200
    clock_noise: float = 0.015
    motor: MotorTimes = field(default_factory=MotorTimes)
    temperature: float = 1.0
    schedule: Schedule = field(default_factory=Schedule)
