"""What a reproduction found: claims with their verdicts, and figures as data."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from simulation.analysis.statistics import Estimate
from simulation.replication.figures import Figure


class Verdict(StrEnum):
    MET = "met"
    MISSED = "missed"
    # The same two, for a statement that is the paper's own.
    REPRODUCED = "reproduced"
    NOT_REPRODUCED = "not reproduced"
    # There were too few models, or too few events, to give a value.
    NOT_MEASURED = "not measured"
    # The claim has no criterion, or the games were not the paper's.
    NOT_JUDGED = "not judged"


class Criterion(NamedTuple):
    """`holds` is given the claim's values, in order."""

    text: str
    holds: Callable[..., bool]


@dataclass(frozen=True)
class Claim:
    measure: str
    # By label, which is empty for a lone value.
    ours: Mapping[str, Estimate]
    criterion: Criterion | None
    people: str = ""
    paper: str = ""
    decimals: int = 0
    note: str = ""

    @property
    def verdict(self) -> Verdict:
        """The estimate itself is judged. An interval that reaches the band does not count."""
        values = [estimate.value for estimate in self.ours.values()]
        if any(map(math.isnan, values)):
            return Verdict.NOT_MEASURED
        if self.criterion is None:
            return Verdict.NOT_JUDGED
        return Verdict.MET if self.criterion.holds(*values) else Verdict.MISSED


class Comparison(NamedTuple):
    """A row of a table of people beside our models, with a pair for each of its columns."""

    measure: str
    cells: Sequence[tuple[str, Estimate]]
    decimals: int


class ComparisonTable(NamedTuple):
    title: str
    note: str
    columns: Sequence[str]
    rows: Sequence[Comparison]


class Findings(NamedTuple):
    claims: Sequence[Claim]
    figures: Sequence[Figure]
    tables: Sequence[ComparisonTable] = ()


def between(least: float, most: float) -> Criterion:
    return Criterion(f"{least:,g} to {most:,g}", lambda *v: all(least <= x <= most for x in v))


def under(limit: float) -> Criterion:
    return Criterion(f"under {limit:,g}", lambda *values: max(values) < limit)


def above(limit: float) -> Criterion:
    return Criterion(f"above {limit:,g}", lambda *values: min(values) > limit)


def within(percent: float, target: float) -> Criterion:
    band = between(target * (100 - percent) / 100, target * (100 + percent) / 100)
    return Criterion(f"within {percent:g}% of {target:,g}", band.holds)


def best_among(levels: Sequence[float], least: float, most: float, text: str) -> Criterion:
    """The highest value belongs to a level in this range, and no level outside ties with it."""

    def holds(*values: float) -> bool:
        best = [level for level, value in zip(levels, values, strict=True) if value == max(values)]
        return between(least, most).holds(*best)

    return Criterion(text, holds)
