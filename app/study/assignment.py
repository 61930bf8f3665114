"""Chooses a newcomer's condition, so that finishers come out even however many drop out."""

import random
from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple


class Cell(NamedTuple):
    target: int | None
    finishers: int = 0
    # People who may yet finish: they are at work, or are due to come back.
    holders: int = 0

    @property
    def taken(self) -> int:
        return self.finishers + self.holders

    @property
    def filled(self) -> bool:
        return self.target is not None and self.finishers >= self.target


def choose(cells: Mapping[str, Cell], chance: random.Random) -> str | None:
    """One of the conditions that are furthest from their targets. None if no place is free."""
    fullness = {
        name: Fraction(cell.taken, cell.target or 1)
        for name, cell in cells.items()
        if cell.target is None or cell.taken < cell.target
    }
    least = min(fullness.values(), default=None)
    emptiest = [name for name, share in fullness.items() if share == least]
    return chance.choice(emptiest) if emptiest else None
