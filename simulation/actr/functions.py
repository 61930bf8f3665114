"""The side-effect-free functions of two numbers that a rule may use.

A slot test other than equality makes a rule uncompilable, so rules compare numbers with these.
"""

import operator
from collections.abc import Callable
from typing import Final


def turn_deg(from_deg: float, to_deg: float) -> float:
    """The shorter turn. Half a circle is positive from either end, so one way always serves."""
    return 180 - (from_deg - to_deg + 180) % 360


def gap_deg(from_deg: float, to_deg: float) -> float:
    return abs(turn_deg(from_deg, to_deg))


PREDICATES: Final[dict[str, Callable[[float, float], bool]]] = {
    "above": operator.gt,
    "at-least": operator.ge,
    "at-most": operator.le,
    "below": operator.lt,
}

FUNCTIONS: Final[dict[str, Callable[[float, float], float]]] = {
    "plus": operator.add,
    "minus": operator.sub,
    "times": operator.mul,
    "turn": turn_deg,
    "gap": gap_deg,
}
