"""The buffers, and the kind of each, which decides how its rules compile."""

from enum import Enum, auto
from typing import Final


class Kind(Enum):
    RETRIEVAL = auto()
    GOAL = auto()
    IMAGINAL = auto()
    MOTOR = auto()
    PERCEPTUAL = auto()


# Retrieval is first, because a retrieved fact can name a slot of another buffer.
KINDS: Final = {
    "retrieval": Kind.RETRIEVAL,
    "goal": Kind.GOAL,
    "imaginal": Kind.IMAGINAL,
    "manual": Kind.MOTOR,
    "temporal": Kind.PERCEPTUAL,
    "game": Kind.PERCEPTUAL,
}

# Strict harvesting: a rule that tests one of these and does not act on it empties it.
HARVESTED: Final = ("retrieval", "imaginal")
