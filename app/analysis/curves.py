"""Learning curves: each measure's mean and spread at each game number, by condition."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from app.analysis.sample import Person
from simulation.games.contract import POINTS, Column, Measures, Rules


class Point(NamedTuple):
    game_number: int
    players: int
    mean: float
    # Between players. None where there is only one.
    deviation: float | None

    @property
    def standard_error(self) -> float | None:
        return self.deviation and self.deviation / math.sqrt(self.players)


# By measure, then condition.
Curves = dict[str, dict[str, list[Point]]]


def columns_of(rules: Rules) -> dict[str, Column]:
    """A sliding mean comes first, since it is how such a game is judged."""
    return {c.name: c for c in (*(one.column for one in rules.sliding), *rules.measures)}


def main_column(rules: Rules, curves: Curves) -> Column:
    """A sliding mean has no value until its window is full."""
    return next((c for c in columns_of(rules).values() if curves[c.name]), POINTS)


def games_of(people: Iterable[Person]) -> dict[str, Rules]:
    return {played.rules.name: played.rules for one in people for played in one.games}


def curves_of(
    people: Iterable[Person], rules: Rules, paced: Callable[..., Iterable[Any]] = iter
) -> Curves:
    """In one game. `paced` wraps the long loops, for a caller that has other work to let in."""
    cells: dict[tuple[str, int], list[Measures]] = defaultdict(list)
    for one in paced(people):
        for played in one.games:
            if played.rules.name == rules.name:
                cells[one.condition, played.number].append(played.measures)
    curves: Curves = {name: {} for name in columns_of(rules)}
    for (condition, number), name in paced((at, each) for at in sorted(cells) for each in curves):
        rows = cells[condition, number]
        if values := [value for row in rows if (value := row.get(name)) is not None]:
            curves[name].setdefault(condition, []).append(_point(number, values))
    return curves


def _point(number: int, values: list[float]) -> Point:
    count = len(values)
    mean = math.fsum(values) / count
    spread = math.dist(values, [mean] * count)
    return Point(number, count, mean, spread / math.sqrt(count - 1) if count > 1 else None)
