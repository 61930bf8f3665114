"""The paper's two rules for leaving someone out. They only ever set flags."""

import math
from collections.abc import Sequence
from statistics import correlation, fmean, linear_regression
from typing import NamedTuple

# Experiment 1. The paper does not say how many tails; its other tests have two.
LEARNING_P = 0.1
LEAST_GAMES_FOR_A_SLOPE = 3
# Experiment 2.
LEAST_MEAN_POINTS = 25


class Score(NamedTuple):
    """A finished game. The rules are not for episodes or for practice."""

    session: int
    game: str
    points: float


class Verdict(NamedTuple):
    """Named as in the export. None where there are too few games to say."""

    learning_slope: float | None = None
    learning_p: float | None = None
    fails_learning_rule: bool | None = None
    fails_score_rule: bool | None = None


def judge(scores: Sequence[Score]) -> Verdict:
    if not scores:
        return Verdict()
    too_low = fmean([score.points for score in scores]) < LEAST_MEAN_POINTS
    # A slope across two games would measure which of them gives more points.
    first = scores[0]
    points = [s.points for s in scores if s.session == first.session and s.game == first.game]
    if len(points) < LEAST_GAMES_FOR_A_SLOPE:
        return Verdict(fails_score_rule=too_low)
    numbers = range(len(points))
    slope = linear_regression(numbers, points).slope
    p = _p_of_r(correlation(numbers, points), len(points) - 2) if slope else 1.0
    return Verdict(slope, p, not (slope > 0 and p < LEARNING_P), too_low)


def _p_of_r(r: float, degrees: int) -> float:
    """Two-tailed, by the finite series for Student's t with whole degrees of freedom.

    SciPy would double the start-up of the server and of every process that plays a model.
    """
    angle = math.asin(min(1.0, abs(r)))
    odd, cosine = degrees % 2, math.cos(angle)
    term, total = cosine**odd, 0.0
    for power in range(odd, degrees - 1, 2):
        total += term
        term *= cosine**2 * (power + 1) / (power + 2)
    within = math.sin(angle) * total
    return max(0.0, 1 - (2 / math.pi * (angle + within) if odd else within))
