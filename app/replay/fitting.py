"""Finds the model whose learning curve is nearest to a person's."""

import heapq
import math
import statistics
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict
from functools import partial
from itertools import product
from typing import NamedTuple

from simulation.games.record import Setup
from simulation.players.instructions import instructions
from simulation.players.pilot import Pilot
from simulation.players.population import ALPHAS, STRATEGIES, TEMPERATURES, Traits
from simulation.players.roster import ACT_R, Learner, models_for


class Candidate(NamedTuple):
    label: str
    traits: Mapping[str, object]
    # Takes a seed.
    start: Callable[[int], Learner]


def candidates(setups: Sequence[Setup]) -> list[Candidate]:
    """The paper's population or, for a game that ACT-R does not play, the game's own models."""
    models = models_for(setups[0].game)
    if ACT_R not in models:
        return [Candidate(m.label, m.traits, m.start) for m in models if not m.needs_person]
    names = sorted({setup.game for setup in setups})
    told = [[instructions(strategy)[name] for name in names] for strategy in STRATEGIES]
    # Space Track cannot tell the strategies apart.
    distinct = [strategy for n, strategy in enumerate(STRATEGIES) if told[n] not in told[:n]]
    crossing = (Traits(*levels) for levels in product(distinct, ALPHAS, TEMPERATURES))
    return [Candidate(ACT_R.label, asdict(traits), partial(Pilot, traits)) for traits in crossing]


def window_games(setups: Sequence[Setup]) -> int:
    """One win or loss says little, so a game that declares a sliding mean is fitted by it."""
    return max((sliding.games for sliding in setups[0].rules.sliding), default=1)


def curve(points: Iterable[float], setups: Sequence[Setup]) -> Iterator[float]:
    recent: deque[float] = deque(maxlen=window_games(setups))
    for one in points:
        recent.append(one)
        yield statistics.fmean(recent)


def curve_of(learner: Learner, setups: Sequence[Setup]) -> Iterator[float]:
    """Each game is played when its value is asked for."""
    return curve((learner.play(setup).game.points for setup in setups), setups)


def nearest(
    curves: Sequence[Iterator[float]], target: Sequence[float], report: Callable[[float], None]
) -> int:
    """The place of the curve with the least squared error, just as if all were read to the end.

    The curve with the least error so far is read next. Error only grows, so the first to be in
    front at its end has won, and the others need not finish.
    """
    queue = [(0.0, place, 0) for place in range(len(curves))]
    turns = 0
    while queue[0][2] < len(target):
        error, place, done = queue[0]
        error += (next(curves[place]) - target[done]) ** 2
        heapq.heapreplace(queue, (error, place, done + 1))
        turns += 1
        report(turns / (len(curves) * len(target)))
    return queue[0][1]


def agreement(target: Sequence[float], values: Sequence[float]) -> dict[str, object]:
    varies = len(target) > 2 and len(set(target)) > 1 and len(set(values)) > 1
    return {
        "curve": values,
        "rmse": math.dist(target, values) / math.sqrt(len(target)),
        "r": statistics.correlation(target, values) if varies else None,
    }
