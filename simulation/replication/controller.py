"""Figure 24: the Controller's settings, varied one at a time."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Final

from simulation.actr.settings import Decay, Schedule
from simulation.analysis.statistics import Estimate, estimate, mean
from simulation.players.variants import Variant
from simulation.replication.design import ABLATION_TRAITS, Condition, Groups, Reproduction, games_of
from simulation.replication.figures import Figure, Panel, by_game, curve
from simulation.replication.findings import Claim, Criterion, Findings, best_among

STANDARD: Final = Condition("standard", games_of("youturn"), ABLATION_TRAITS)
TEMPERATURES: Final = (0.05, 0.1, 0.25, 0.5, 1, 2, 5)
HALVINGS_S: Final = (1.8, 18, 180, 1800, 18000)
INTERVALS_S: Final = (0.1, 1, 10, 100, 1000)


def _condition(
    name: str, schedule: Schedule, temperature: float = ABLATION_TRAITS.temperature
) -> Condition:
    """The standard model is a level of several sweeps, and is run once for all of them."""
    traits = replace(ABLATION_TRAITS, temperature=temperature)
    changed = replace(STANDARD, traits=traits, variant=Variant(schedule=schedule))
    return STANDARD if changed == STANDARD else replace(changed, name=name)


BY_TEMPERATURE: Final = {
    f"{x:g}": _condition(f"temperature-{x:g}", Schedule(), x) for x in TEMPERATURES
}
BY_HALVING: Final = {
    f"{s:,g} s": _condition(f"halving-{s:g}", Schedule(halving_s=s)) for s in HALVINGS_S
}
BY_INTERVAL: Final = {
    f"{s:,g} s": _condition(f"interval-{s:g}", Schedule(mean_interval_s=s, clip_intervals=False))
    for s in INTERVALS_S
}
BY_WEIGHTING: Final = {
    "Equal": STANDARD,
    "Exponential": _condition("exponential", Schedule(decay=Decay.EXPONENTIAL, decay_rate=0.999)),
    "Power": _condition("power", Schedule(decay=Decay.POWER, decay_rate=0.5)),
}
SWEEPS: Final = (BY_TEMPERATURE, BY_HALVING, BY_INTERVAL, BY_WEIGHTING)


def analyse(groups: Groups) -> Findings:
    def panel(title: str, sweep: Mapping[str, Condition]) -> Panel:
        curves = (curve(label, groups[c.name]["points"], None) for label, c in sweep.items())
        return by_game(title, "Points", *curves, ordered=sweep is not BY_WEIGHTING)

    titles = ("(a) Initial temperature", "(b) Halving time", "(c) Mean interval", "(d) Weighting")
    figure = Figure(
        "Figure 24",
        "Learning under other settings of the Controller",
        "Means over the models. The table has the intervals.",
        list(map(panel, titles, SWEEPS)),
        same_scale=True,
    )
    return Findings(list(_claims(groups)), [figure])


def _alike(*points: float) -> bool:
    return min(points) >= 0.8 * max(points)


def _claims(groups: Groups) -> Iterator[Claim]:
    def points(sweep: Mapping[str, Condition]) -> dict[str, Estimate]:
        return {k: estimate(mean(groups[c.name]["points"], axis=1)) for k, c in sweep.items()}

    yield Claim(
        "Points by initial temperature",
        points(BY_TEMPERATURE),
        best_among(TEMPERATURES, 0.25, 1, "best at 0.25 to 1"),
        paper="best near 0.5",
    )
    yield Claim(
        "Points by halving time",
        points(BY_HALVING),
        best_among(HALVINGS_S, 180, 180, "best at 180 s"),
        paper="best at 180 s",
    )
    yield Claim(
        "Points by mean interval",
        points(BY_INTERVAL),
        Criterion(
            "1 to 100 s within 20% of their best; 0.1 and 1,000 s below all three",
            lambda *x: _alike(*x[1:-1]) and max(x[0], x[-1]) < min(x[1:-1]),
        ),
        paper="1 to 100 s alike; 0.1 and 1,000 s worse",
    )
    alike = Criterion("all within 20% of the best", _alike)
    yield Claim("Points by weighting of the past", points(BY_WEIGHTING), alike, paper="alike")


CONTROLLER: Final = Reproduction(
    "controller",
    "The Controller: temperature, cooling, intervals and forgetting",
    "Each setting plays 20 games of YouTurn, with alpha 0.2, the time rule and the uniform policy."
    " Values are mean points over all 20. The paper's text does not name the game, the measure or"
    " every level, so those are our choices. The limit of 1 to 60 s on an interval is lifted in the"
    " sweep of intervals. Exponential weighting is 0.999^t and power weighting t^-0.5, in seconds.",
    list({c.name: c for sweep in SWEEPS for c in sweep.values()}.values()),
    analyse,
    logged_runs=2,
    measures=("points",),
)
