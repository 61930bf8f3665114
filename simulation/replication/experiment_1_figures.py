"""The paper's Figures 7 to 15, from our models."""

from typing import Final

import numpy as np

from simulation.analysis.history import MILESTONES, Group
from simulation.analysis.statistics import Array, mean, ratio, standard_deviation
from simulation.games.contract import TICKS_PER_S
from simulation.replication.figures import (
    CONTROL_LABELS,
    Figure,
    Mark,
    Panel,
    Series,
    by_game,
    choice_panel,
    curve,
)

CAUSES: Final = {
    "Shell": "shell_deaths",
    "Outer hexagon": "outer_deaths",
    "Inner hexagon": "inner_deaths",
}
BANDS: Final = "Bands are one standard deviation between models."
CHOICES: Final = f"{BANDS} Probabilities are averaged over the models that tune the value."
PAYOFF: Final = "Hits less resets, a second"


def figures(autoturn: Group, youturn: Group) -> list[Figure]:
    return [*_one_run(autoturn), *_scores(autoturn, youturn), *_controls(autoturn, youturn)]


def _panel(title: str, y_label: str, values: Array) -> Panel:
    return by_game(title, y_label, curve("", values))


def _one_run(autoturn: Group) -> list[Figure]:
    history, delay = autoturn.first, CONTROL_LABELS["delay"]
    which = (
        f"The first AutoTurn model, with alpha {history.traits.alpha:g} and temperature"
        f" {history.traits.temperature:g}."
    )
    payoffs, probabilities = [], []
    for game in MILESTONES:
        seen = history.curves[game]["delay"]
        label, settings = f"Game {game}", np.array(seen.settings)
        payoffs.append(Series(label, settings, np.array(seen.payoffs_per_s)))
        probabilities.append(Series(label, settings, np.array(seen.probabilities)))
    tried, paid = np.array(history.delay_trials).reshape(-1, 2).T
    first = [payoffs[0]._replace(label="Fit"), Series("Trials", tried, paid, mark=Mark.DOTS)]
    return [
        Figure(
            "Figure 7",
            "A payoff curve after one game",
            f"{which} The fit weights each trial by its length, and includes a prior of no payoff.",
            [Panel("", delay, PAYOFF, first)],
        ),
        Figure(
            "Figure 8",
            "One model settles on a shot delay",
            which,
            [
                Panel("(a) Estimated payoff", delay, PAYOFF, payoffs, ordered=True),
                Panel("(b) Choice", delay, "Probability", probabilities, ordered=True),
            ],
        ),
    ]


def _scores(autoturn: Group, youturn: Group) -> list[Figure]:
    def causes(title: str, group: Group) -> Panel:
        deaths = np.array([mean(group[measure], axis=1) for measure in CAUSES.values()]).T
        bars = Series("", list(CAUSES), mean(deaths), standard_deviation(deaths), Mark.BARS)
        return Panel(title, "", "Deaths a game", [bars])

    points = [curve("AutoTurn", autoturn["points"]), curve("YouTurn", youturn["points"])]
    return [
        Figure("Figure 9", "Points", BANDS, [by_game("", "Points", *points)]),
        Figure(
            "Figure 10",
            "Kills and deaths",
            "Bands and whiskers are one standard deviation between models.",
            [
                _panel("(a) AutoTurn", "Kills", autoturn["kills"]),
                _panel("(c) AutoTurn", "Deaths", autoturn["deaths"]),
                causes("(e) AutoTurn", autoturn),
                _panel("(b) YouTurn", "Kills", youturn["kills"]),
                _panel("(d) YouTurn", "Deaths", youturn["deaths"]),
                causes("(f) YouTurn", youturn),
            ],
        ),
    ]


def _controls(autoturn: Group, youturn: Group) -> list[Figure]:
    timing = [
        _panel("(a) Time between shots", "ms", autoturn["intershot_ms"]),
        _panel("(b) Resets", "Resets", autoturn["resets"]),
        choice_panel("(c) Choice", autoturn, "delay"),
    ]
    aiming = [
        _panel("(a) Offset at a shot", "Degrees", youturn["aim_deg"]),
        _panel("(b) Misses", "Share of shots", ratio(youturn["misses"], youturn["shots"])),
        choice_panel("(c) Choice", youturn, "aim"),
    ]
    distance = [
        _panel("(a) Distance at a thrust", "px from the fortress", autoturn["thrust_distance_px"]),
        choice_panel("(b) Models that go by time", autoturn, "time-to-outer"),
        choice_panel("(c) Models that go by distance", autoturn, "distance"),
    ]
    duration = [
        _panel("(a) AutoTurn", "Mean thrust (ms)", autoturn["thrust_ms"]),
        _panel("(b) YouTurn", "Mean thrust (ms)", youturn["thrust_ms"]),
        choice_panel("(c) AutoTurn", autoturn, "thrust-ms"),
        choice_panel("(d) YouTurn", youturn, "thrust-ms"),
    ]
    angle = [
        _panel("(a) Angle at a thrust", "Degrees", youturn["thrust_angle_deg"]),
        _panel("(b) Speed", "px a second", youturn["speed_px_per_tick"] * TICKS_PER_S),
        choice_panel("(c) Choice", youturn, "thrust-angle"),
    ]
    return [
        Figure("Figure 11", "Shot timing in AutoTurn", CHOICES, timing),
        Figure("Figure 12", "Aiming in YouTurn", CHOICES, aiming),
        Figure("Figure 13", "When to thrust in AutoTurn", CHOICES, distance),
        Figure("Figure 14", "Thrust duration", CHOICES, duration),
        Figure("Figure 15", "Thrust angle in YouTurn", CHOICES, angle),
    ]
