"""The paper's changes to the standard model (its Figures 16 and 24)."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Final

from simulation.actr.settings import MotorTimes, Schedule, Settings, member
from simulation.errors import InputError
from simulation.players.population import Traits

# docs/calibration.md says how these were found.
TUNED_VALUES: Final = {
    "autoturn": {"delay": 13.0, "time-to-outer": 2.6, "distance": 0.18, "thrust-ms": 77.0},
    "youturn": {
        "delay": 13.0,
        "time-to-outer": 3.4,
        "distance": 0.34,
        "thrust-ms": 92.0,
        "aim": 8.6,
        "thrust-angle": 118.0,
    },
    "track": {"aim": 12.3, "speed": 4.0, "press-point": 8.8, "stop-angle": 12.0, "thrust-ms": 67.0},
}
CONTROL_NAMES: Final = sorted({name for values in TUNED_VALUES.values() for name in values})


class Tuning(StrEnum):
    ON = "on"
    # Control values keep changing, but every choice stays equally likely.
    OFF = "off"
    # Each control value is fixed at a good one.
    DONE = "done"


class Feedback(StrEnum):
    """What the Controller judges its values by."""

    # Each value by the outcomes that bear on it, such as hits and misses for aim.
    FEATURES = "features"
    # Every value by the change in score, divided by 10.
    POINTS = "points"
    # Every value by the sign of each change in score.
    CLIPPED = "clipped"


@dataclass(frozen=True)
class Variant:
    tuning: Tuning = Tuning.ON
    feedback: Feedback = Feedback.FEATURES
    # No time is taken by rules, retrievals or the preparation of a movement.
    instant: bool = False
    schedule: Schedule = field(default_factory=Schedule)
    # Control values to hold still, by name, whatever the tuning.
    fixed: Mapping[str, float] = field(default_factory=dict)

    def __post_init__(self) -> None:
        object.__setattr__(self, "tuning", member(Tuning, self.tuning))
        object.__setattr__(self, "feedback", member(Feedback, self.feedback))
        for name, value in self.fixed.items():
            if name not in CONTROL_NAMES:
                names = ", ".join(CONTROL_NAMES)
                raise InputError(f"unknown control value {name!r}; choose from {names}")
            if not math.isfinite(value):
                raise InputError(f"{name} must be a finite number, not {value}")


STANDARD: Final = Variant()


def settings_for(traits: Traits, compiling: bool, variant: Variant) -> Settings:
    """The architecture's settings in the authors' game models, which the paper leaves out."""
    timed = not variant.instant
    return Settings(
        rule_ms=50 * timed,
        compiling=compiling,
        alpha=traits.alpha,
        utility_noise=0.05,
        latency_factor_s=0.1 * timed,
        activation_noise=0.01,
        retrieval_threshold=-1.0,
        clock_noise=0.005,
        motor=MotorTimes(
            feature_ms=20 * timed, initiation_ms=20 * timed, stage_per_hand=True, randomisation=3
        ),
        temperature=traits.temperature,
        schedule=variant.schedule,
    )
