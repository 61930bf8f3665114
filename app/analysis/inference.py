"""The paper's tests, as the cells of a table. All are two-tailed, and none is corrected."""

import math

import numpy as np
from scipy import stats

from app.figure import figure
from simulation.analysis.statistics import Array, mean, standard_error

NONE = "-"


def mean_and_error(values: Array) -> str:
    average, error = figure(float(mean(values))), float(standard_error(values))
    return average if math.isnan(error) else f"{average} ± {figure(error)}"


def against_zero(values: Array) -> dict[str, str]:
    """Student's t for one sample, which is also the paired test of differences."""
    values = _present(values)
    return _t(float(mean(values)), float(standard_error(values)), len(values) - 1)


def between(first: Array, second: Array) -> dict[str, str]:
    """Student's t for two samples, with their variance pooled."""
    first, second = _present(first), _present(second)
    degrees = len(first) + len(second) - 2
    if not (len(first) and len(second) and degrees):
        return _t(math.nan, math.nan, 0)
    pooled = (len(first) * first.var() + len(second) * second.var()) / degrees
    error = math.sqrt(pooled * (1 / len(first) + 1 / len(second)))
    return _t(first.mean() - second.mean(), error, degrees)


def between_shares(first: tuple[int, int], second: tuple[int, int]) -> dict[str, str]:
    """Each is so many out of so many. Pearson's test has no correction for continuity."""
    counts = np.array([[hits, total - hits] for hits, total in (first, second)])
    if not counts.sum(axis=0).all():
        return dict.fromkeys(("χ²(1)", "p", "Fisher's p"), NONE)
    result = stats.chi2_contingency(counts, correction=False)
    exact = stats.fisher_exact(counts).pvalue
    return {"χ²(1)": f"{result.statistic:.2f}", "p": _p(result.pvalue), "Fisher's p": _p(exact)}


def _t(difference: float, error: float, degrees: int) -> dict[str, str]:
    # Equal values leave an error of rounding alone, which would make any difference significant.
    if not error > 1e-9 * max(1, abs(difference)):
        return dict.fromkeys(("t", "df", "p"), NONE)
    t = difference / error
    return {"t": f"{t:z.2f}", "df": str(degrees), "p": _p(2 * stats.t.sf(abs(t), degrees))}


def _p(p: float) -> str:
    return "< 0.0001" if p < 0.0001 else f"{p:.4f}"


def _present(values: Array) -> Array:
    return values[~np.isnan(values)]
