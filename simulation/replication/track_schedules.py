"""The model against people's mean scores in Space Track, under schedules of thrust."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Final, NamedTuple

import numpy as np

from simulation.analysis.statistics import Array, correlation, estimate, rmse, standard_error
from simulation.games.record import new_setup
from simulation.replication.design import Condition, Groups, Reproduction
from simulation.replication.figures import Figure, Mark, Panel, Series, by_game, curve
from simulation.replication.findings import Claim, Criterion, Findings

# A later Lisp version of the paper's model, on four of Roderick Seow's schedules.
LISP_R: Final = 0.71
LISP_RMSE: Final = 257
BENCHMARK: Final = (
    "The criterion is what a later Lisp version of the paper's model reached on four schedules of"
    " Roderick Seow's study. With any other file it is a yardstick, not a like-for-like test."
)


class GameMean(NamedTuple):
    thrust: float
    # NaN if the game was played but has no mean.
    raw_points: float


# By condition, in the order of play.
Schedules = Mapping[str, Sequence[GameMean]]


def track_schedules(people: Schedules) -> Reproduction:
    return Reproduction(
        "track-schedules",
        "Space Track: the model beside people's means",
        "Experiment 1's population plays each schedule of thrust in the file. No parameter is"
        " fitted here, and none differs between schedules. The fit is over the mean raw points of"
        " every game in every schedule. Its intervals cover chance in the models, not in people.",
        [
            Condition(name, tuple(new_setup("track", {"thrust": game.thrust}) for game in games))
            for name, games in people.items()
        ],
        partial(analyse, people),
        measures=("raw_points",),
    )


def analyse(people: Schedules, groups: Groups) -> Findings:
    means = {name: np.array([game.raw_points for game in games]) for name, games in people.items()}
    observed = np.concatenate(list(means.values()))
    known = ~np.isnan(observed)
    models = np.hstack([groups[name]["raw_points"] for name in people])[:, known]
    observed = observed[known]
    claims = [
        Claim(
            f"Correlation over {len(observed)} means",
            {"": estimate(models, of=partial(correlation, observed))},
            Criterion(f"at least {LISP_R}", lambda r: r >= LISP_R),
            decimals=3,
            note=BENCHMARK,
        ),
        Claim(
            "RMSE, raw points",
            {"": estimate(models, of=partial(rmse, observed))},
            Criterion(f"at most {LISP_RMSE}", lambda error: error <= LISP_RMSE),
        ),
        Claim(
            "Mean raw points",
            {"": estimate(models.mean(axis=1))},
            None,
            people=f"{observed.mean():,.0f}",
        ),
    ]
    figure = Figure(
        "Figure 1",
        "Raw points under each schedule",
        "Dots are people's means, from the file. Lines are our models, with one standard error.",
        [_panel(name, people[name], means[name], groups[name]["raw_points"]) for name in people],
        same_scale=True,
    )
    return Findings(claims, [figure])


def _panel(name: str, games: Sequence[GameMean], people: Array, models: Array) -> Panel:
    ours = curve("Our models", models, standard_error)
    thrusts = [g.thrust for n, g in enumerate(games) if n == 0 or g.thrust != games[n - 1].thrust]
    schedule = ", ".join(f"{thrust:g}" for thrust in thrusts[:5]) + "…" * (len(thrusts) > 5)
    dots = Series("People", ours.x, people, mark=Mark.DOTS)
    return by_game(f"{name}: thrust {schedule}", "Raw points", ours, dots)
