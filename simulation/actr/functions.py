"""The side-effect-free functions of two numbers that a rule may use.

A slot test other than equality makes a rule uncompilable, so rules compare numbers with these.
They are called by number, which compiles to far faster code than a table of functions does.
"""

from typing import Final

ABOVE: Final = 0
AT_LEAST: Final = 1
AT_MOST: Final = 2
BELOW: Final = 3
PREDICATES: Final = {"above": ABOVE, "at-least": AT_LEAST, "at-most": AT_MOST, "below": BELOW}

PLUS: Final = 0
MINUS: Final = 1
TIMES: Final = 2
TURN: Final = 3
GAP: Final = 4
FUNCTIONS: Final = {"plus": PLUS, "minus": MINUS, "times": TIMES, "turn": TURN, "gap": GAP}


def compare(predicate: int, left: float, right: float) -> bool:
    if predicate == ABOVE:
        return left > right
    if predicate == AT_LEAST:
        return left >= right
    return left <= right if predicate == AT_MOST else left < right


def calculate(function: int, left: float, right: float) -> float:
    if function == PLUS:
        return left + right
    if function == MINUS:
        return left - right
    if function == TIMES:
        return left * right
    # The shorter turn, in degrees. Half a circle is positive from either end, so one way serves.
    turn_deg = 180 - (left - right + 180) % 360
    return turn_deg if function == TURN else abs(turn_deg)
