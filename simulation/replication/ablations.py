"""Figure 16: YouTurn with parts of the model taken out. The quoted values are the paper's."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Final

from simulation.analysis.statistics import Array, estimate, mean, ratio, standard_error
from simulation.players.variants import Feedback, Tuning, Variant
from simulation.replication.design import (
    ABLATION_TRAITS,
    DONOR_SEED,
    Condition,
    Groups,
    Reproduction,
    games_of,
)
from simulation.replication.figures import Figure, Panel, by_game, curve
from simulation.replication.findings import Claim, Criterion, Findings, between, under, within

GAMES: Final = 100
END_GAMES: Final = 10

STANDARD: Final = Condition("compiling-tuning", games_of("youturn", GAMES), ABLATION_TRAITS)
COMPILING: Final = {
    "compiled": replace(STANDARD, inherits=True),
    "compiling": STANDARD,
    "no-compiling": replace(STANDARD, compiling=False),
}
TUNING: Final = {"tuned": Tuning.DONE, "tuning": Tuning.ON, "no-tuning": Tuning.OFF}
CHANGES: Final = {
    "instant": Variant(instant=True),
    "points": Variant(feedback=Feedback.POINTS),
    "clipped": Variant(feedback=Feedback.CLIPPED),
}
CONDITIONS: Final = (
    *(
        replace(base, name=f"{compiling}-{tuning}", variant=Variant(tuning=TUNING[tuning]))
        for compiling, base in COMPILING.items()
        for tuning in TUNING
    ),
    *(replace(STANDARD, name=name, variant=variant) for name, variant in CHANGES.items()),
)


def analyse(groups: Groups) -> Findings:
    return Findings(list(_claims(groups)), [_figure(groups)])


def _label(name: str) -> str:
    return name.replace("-", " ").capitalize()


def _claims(groups: Groups) -> Iterator[Claim]:
    def end(name: str, measure: str = "points") -> Array:
        return mean(groups[name][measure][:, -END_GAMES:], axis=1)

    idle = {_label(tuning): f"no-compiling-{tuning}" for tuning in TUNING}
    points = {label: estimate(end(name)) for label, name in idle.items()}
    yield Claim("No compiling", points, under(150), paper="well under 100")
    deaths = {
        label: estimate(end(name, "deaths"), end(name, "kills"), of=ratio)
        for label, name in idle.items()
    }
    yield Claim("No compiling, deaths a kill", deaths, None, paper="4 to 8", decimals=1)
    for measure, name, criterion, paper in (
        ("Compiling, no tuning", "compiling-no-tuning", between(150, 700), "a few hundred"),
        ("Compiled, tuned", "compiled-tuned", within(15, 1760), "about 1,760"),
        ("Compiled, tuning", "compiled-tuning", within(15, 1670), "about 1,670"),
        ("Compiling, tuning (standard)", STANDARD.name, within(15, 1670), "about 1,670"),
    ):
        yield Claim(measure, {"": estimate(end(name))}, criterion, paper=paper)

    def against(name: str, other: str, label: str, criterion: Criterion, paper: str) -> Claim:
        ours = {"points": estimate(end(name)), f"less {label}": estimate(end(name) - end(other))}
        return Claim(_label(name), ours, criterion, paper=paper)

    instant, scored = within(15, 1940), within(20, 1379)
    ahead = Criterion(
        f"{instant.text}; above standard", lambda x, gap: instant.holds(x) and gap > 0
    )
    behind = Criterion(f"{scored.text}; below standard", lambda x, gap: scored.holds(x) and gap < 0)
    worst = Criterion("below Points", lambda _, gap: gap < 0)
    yield against("instant", STANDARD.name, "standard", ahead, "1,940")
    yield against("points", STANDARD.name, "standard", behind, "1,379")
    yield against("clipped", "points", "Points", worst, "very poor")


def _figure(groups: Groups) -> Figure:
    def panel(title: str, names: Mapping[str, str]) -> Panel:
        curves = (curve(_label(k), groups[n]["points"], standard_error) for k, n in names.items())
        return by_game(title, "Points", *curves)

    crossed = [
        panel(f"({letter}) {_label(compiling)}", {t: f"{compiling}-{t}" for t in TUNING})
        for letter, compiling in zip("abc", COMPILING, strict=True)
    ]
    changed = {"standard": STANDARD.name} | {name: name for name in CHANGES}
    return Figure(
        "Figure 16",
        "Variants of the model in YouTurn",
        "Bands are one standard error.",
        [*crossed, panel("(d) Other changes", changed)],
        same_scale=True,
    )


ABLATIONS: Final = Reproduction(
    "ablations",
    "Ablations: what compiling and tuning each contribute",
    "Each variant plays 100 games of YouTurn, with alpha 0.2, temperature 0.5, the time rule and"
    " the uniform policy. Values are means of games 91 to 100. A compiled model starts with the"
    " rules and utilities of its own donor: a standard model, on another seed, after 100 games. A"
    " tuned model holds each control at a value found on other seeds.",
    CONDITIONS,
    analyse,
    donors=replace(STANDARD, name="donors", first_seed=DONOR_SEED),
    logged_runs=2,
    measures=("points", "kills", "deaths"),
)
