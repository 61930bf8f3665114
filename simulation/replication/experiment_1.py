"""Experiment 1: twenty games of AutoTurn or of YouTurn. The quoted values are the paper's."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Final

import numpy as np

from simulation.analysis.history import Group
from simulation.analysis.statistics import Array, Estimate, estimate, mean, ratio
from simulation.games.contract import TICKS_PER_S
from simulation.players.population import ALPHAS, TEMPERATURES
from simulation.replication import experiment_1_figures, table_b1
from simulation.replication.design import SESSION_GAMES, Condition, Groups, Reproduction, games_of
from simulation.replication.figures import TITLES
from simulation.replication.findings import (
    Claim,
    Criterion,
    Findings,
    above,
    best_among,
    between,
    under,
    within,
)

GAMES: Final = ("autoturn", "youturn")
LATE_GAMES: Final = 5

PEOPLE_POINTS: Final = {"autoturn": 2086, "youturn": 672}
PAPER_POINTS: Final = {"autoturn": 1936, "youturn": 683}
PAPER_BY_ALPHA: Final = {
    "autoturn": (1748, 1850, 1958, 2043, 2069),
    "youturn": (277, 553, 702, 893, 990),
}
PAPER_BY_TEMPERATURE: Final = {
    "autoturn": (1862, 1974, 2020, 1971, 1851),
    "youturn": (569, 743, 871, 737, 596),
}
PAPER_BY_RULE: Final = {"autoturn": (1951, 1920), "youturn": (707, 658)}


def analyse(groups: Groups) -> Findings:
    autoturn, youturn = groups["autoturn"], groups["youturn"]
    claims = [
        *(claim for game in GAMES for claim in _points(game, groups[game])),
        *_shooting(autoturn),
        *_preferences(autoturn, youturn),
        *_flying(autoturn, youturn),
        *_rules(groups),
    ]
    figures = experiment_1_figures.figures(autoturn, youturn)
    return Findings(claims, figures, [table_b1.beside(groups)])


def late(values: Array) -> Array:
    return mean(values[:, -LATE_GAMES:], axis=1)


def _points(game: str, group: Group) -> Iterator[Claim]:
    title, points = TITLES[game], mean(group["points"], axis=1)
    people, paper = PEOPLE_POINTS[game], PAPER_POINTS[game]
    ours = {"": estimate(points)}
    nearer = abs(ours[""].value - people) < abs(paper - people)
    note = f"{'Nearer to' if nearer else 'Further from'} people than the paper's model."
    yield Claim(
        f"{title} mean points", ours, within(15, people), f"{people:,}", f"{paper:,}", note=note
    )

    def by(trait: str, levels: Sequence[float]) -> dict[str, Estimate]:
        held = np.array([getattr(traits, trait) for traits in group.traits])
        return {f"{x:g}": estimate(np.where(held == x, points, np.nan)) for x in sorted(levels)}

    yield Claim(
        f"{title} points by alpha",
        by("alpha", ALPHAS),
        _rises_with_alpha(game),
        paper=_listed(PAPER_BY_ALPHA[game]),
    )
    yield Claim(
        f"{title} points by temperature",
        by("temperature", TEMPERATURES),
        best_among(sorted(TEMPERATURES), 0.25, 1, "best at 0.25 to 1"),
        paper=_listed(PAPER_BY_TEMPERATURE[game]),
    )
    by_time = group.having(lambda traits: traits.strategy.by_time, points)
    by_distance = group.having(lambda traits: not traits.strategy.by_time, points)
    gap = estimate(by_time, by_distance, of=lambda a, b: 100 * ratio(abs(a - b), min(a, b)))
    yield Claim(
        f"{title} points by thrust rule",
        {"time": estimate(by_time), "distance": estimate(by_distance), "gap, %": gap},
        Criterion("gap under 15% of the lower", lambda _, __, gap: under(15).holds(gap)),
        paper=_listed(PAPER_BY_RULE[game]),
    )


def _rises_with_alpha(game: str) -> Criterion:
    paper = PAPER_BY_ALPHA[game]
    if game == "autoturn":
        text, bands = "within 15%", [within(15, points) for points in paper]
    else:
        text, bands = "within 200", [between(points - 200, points + 200) for points in paper]
    return Criterion(
        f"rises; each {text} of the paper's",
        lambda *ours: (
            all(lower < higher for lower, higher in pairwise(ours))
            and all(band.holds(points) for band, points in zip(bands, ours, strict=True))
        ),
    )


def _shooting(autoturn: Group) -> Iterator[Claim]:
    def change(measure: str) -> dict[str, Estimate]:
        return {f"game {game}": estimate(autoturn[measure][:, game - 1]) for game in (1, 20)}

    def from_to(first: Criterion, last: Criterion) -> Criterion:
        text = f"{first.text}, then {last.text}"
        return Criterion(text, lambda a, b: first.holds(a) and last.holds(b))

    yield Claim(
        "AutoTurn intershot time, ms",
        change("intershot_ms"),
        from_to(between(500, 700), between(330, 430)),
        "650\n350",
        "600\n400",
    )
    resets = {"": estimate(late(autoturn["resets"]))}
    yield Claim("AutoTurn resets, late", resets, between(1, 6), "about 4", "about 2", 1)
    shots = from_to(between(200, 330), between(380, 480))
    yield Claim("AutoTurn shots", change("shots"), shots, "250\n450")


def _preferences(autoturn: Group, youturn: Group) -> Iterator[Claim]:
    for measure, group, control, band, paper in (
        ("AutoTurn preferred shot delay, ticks", autoturn, "delay", between(12, 15), "13 to 14"),
        ("YouTurn preferred aim, degrees", youturn, "aim", between(7, 13), "9 to 10"),
        ("YouTurn preferred thrust time, ms", youturn, "thrust-ms", between(95, 145), "about 120"),
    ):
        ours, note = {"": preferred(group, control)}, _own_preferences(group, control)
        yield Claim(measure, ours, band, paper=paper, decimals=1, note=note)


def preferred(group: Group, control: str) -> Estimate:
    """The peak of the last curve in Figures 11c to 15c."""
    settings, probabilities = group.choices(SESSION_GAMES, control)
    return estimate(probabilities, of=lambda curve: settings[np.argmax(curve)])


def _own_preferences(group: Group, control: str) -> str:
    """A few models that are stuck at an end of the range can outweigh a broad peak inside it."""
    settings, probabilities = group.choices(SESSION_GAMES, control)
    best = settings[np.argmax(probabilities, axis=1)]
    stuck = np.isin(best, settings[[0, -1]]).mean()
    return (
        f"The median model prefers {np.median(best):.1f}; {stuck:.0%} prefer an end of the range."
    )


def _flying(autoturn: Group, youturn: Group) -> Iterator[Claim]:
    yield Claim(
        "YouTurn thrust angle, late, degrees",
        {"": estimate(late(youturn["thrust_angle_deg"]))},
        between(92, 112),
        "about 100",
        "just over 100",
        decimals=1,
        note=f"The preferred setting is {preferred(youturn, 'thrust-angle').value:g}; the paper's"
        " is over 110.",
    )
    speed = {"": estimate(late(youturn["speed_px_per_tick"]) * TICKS_PER_S)}
    yield Claim("YouTurn speed, late, px/s", speed, between(35, 47), "about 40", "about 40", 1)
    never = np.isnan(youturn["first_kill_s"]).all(axis=1).sum()
    yield Claim(
        "YouTurn time to first kill, s",
        {"": estimate(seconds_to_first_kill(youturn["first_kill_s"], youturn["ticks"]))},
        between(50, 150),
        "100",
        "81",
        note=f"Counted on across games. Models with no kill, counted at full time: {never}.",
    )
    yield Claim(
        "AutoTurn deaths a game, by cause",
        {
            label: estimate(mean(autoturn[measure], axis=1))
            for label, measure in experiment_1_figures.CAUSES.items()
        },
        Criterion("shells are the main cause", lambda shell, *hexagons: shell > max(hexagons)),
        "shells",
        "shells",
        decimals=2,
    )


def seconds_to_first_kill(first_kill_s: Array, ticks: Array) -> Array:
    ends_s = np.cumsum(ticks, axis=1) / TICKS_PER_S
    since_start = first_kill_s + ends_s - ticks / TICKS_PER_S
    return np.asarray(np.where(np.isnan(since_start), ends_s[:, -1:], since_start).min(axis=1))


def _rules(groups: Groups) -> Iterator[Claim]:
    learned, direct = {}, {}
    for game in GAMES:
        group = groups[game]
        firings = late(group["learned_firings"]), late(group["firings"])
        learned[TITLES[game]] = estimate(*firings, of=lambda part, all: 100 * ratio(part, all))
        direct[TITLES[game]] = estimate(100 * late(group["direct_shot_share"]))
    yield Claim("Firings by learned rules, late, %", learned, above(50))
    yield Claim("Shots by a direct-action rule, late, %", direct, None, paper="they take over")


def _listed(values: Sequence[int]) -> str:
    return "\n".join(f"{value:,}" for value in values)


EXPERIMENT_1: Final = Reproduction(
    "experiment-1",
    "Experiment 1: learning AutoTurn and YouTurn",
    "Each model plays 20 games of AutoTurn or of YouTurn. Every 100 models cross four strategies,"
    " five learning rates (alpha) and five initial temperatures. Late means games 16 to 20. A"
    " preferred value is the setting that is likeliest after game 20, on average over the models.",
    [Condition(game, games_of(game)) for game in GAMES],
    analyse,
)
