"""Estimates over a sample of models, with 95% intervals."""

from collections.abc import Callable
from typing import Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

# NaN stands for a value that does not exist, such as the mean aim in a game without shots.
Array = NDArray[np.float64]

RESAMPLES: Final = 2000
# A bootstrap of fewer models than this gives an interval that is far too narrow.
LEAST_FOR_AN_INTERVAL: Final = 5


class Estimate(NamedTuple):
    value: float
    low: float = np.nan
    high: float = np.nan


def mean(values: Array, axis: int = 0) -> Array:
    """The mean of the values that exist. Unlike NumPy's, it is silent when there are none."""
    return ratio(np.nansum(values, axis), np.sum(~np.isnan(values), axis))


def standard_deviation(values: Array) -> Array:
    """Between models, which are the rows."""
    squares = np.nansum((values - mean(values)) ** 2, 0)
    return np.sqrt(ratio(squares, np.maximum(np.sum(~np.isnan(values), 0) - 1, 0)))


def standard_error(values: Array) -> Array:
    return ratio(standard_deviation(values), np.sqrt(np.sum(~np.isnan(values), 0)))


def ratio(top: Array | float, bottom: Array | float) -> Array:
    return np.asarray(top / np.where(bottom == 0, np.nan, bottom), dtype=np.float64)


def slopes(values: Array) -> Array:
    """Each row's least-squares gain from one column to the next."""
    centred = np.arange(values.shape[1]) - (values.shape[1] - 1) / 2
    return np.asarray(values @ centred / (centred @ centred), dtype=np.float64)


def correlation(a: Array, b: Array) -> float:
    """Pearson's r; NaN if either side is constant."""
    if np.ptp(a) == 0 or np.ptp(b) == 0:
        return np.nan
    return float(np.corrcoef(a, b)[0, 1])


def rmse(a: Array, b: Array) -> float:
    return float(np.sqrt(np.mean((a - b) ** 2)))


def estimate(*samples: Array, of: Callable[..., Array | float] = float) -> Estimate:
    """A function `of` the samples' means, with a percentile bootstrap over models.

    Row n of every sample is the model with the same traits, so rows are resampled together.
    """
    count = len(samples[0])
    value = float(of(*map(mean, samples)))
    if min(map(_rows_with_values, samples)) < LEAST_FOR_AN_INTERVAL:
        return Estimate(value)
    # How often each model is drawn, in each resample.
    draws = (
        np.random.default_rng(0).multinomial(count, [1 / count] * count, RESAMPLES).astype(float)
    )
    means = (ratio(draws @ np.nan_to_num(sample), draws @ ~np.isnan(sample)) for sample in samples)
    values = np.array([of(*resampled) for resampled in zip(*means, strict=True)])
    values = values[~np.isnan(values)]
    return Estimate(value, *np.percentile(values, (2.5, 97.5))) if len(values) else Estimate(value)


def _rows_with_values(sample: Array) -> int:
    return int(np.sum(~np.isnan(sample.reshape(len(sample), -1)).all(1)))
