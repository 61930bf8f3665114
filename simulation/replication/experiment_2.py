"""Experiment 2: transfer between YouTurn and Space Track. The quoted values are the paper's."""

from collections.abc import Iterator
from typing import Final

from simulation.actr.rule import Rule
from simulation.analysis.statistics import Array, Estimate, estimate, mean, ratio, slopes
from simulation.players.interpreter import innate_rules
from simulation.replication import experiment_2_figures
from simulation.replication.design import Groups, Reproduction
from simulation.replication.experiment_1 import late
from simulation.replication.figures import TITLES
from simulation.replication.findings import Claim, Criterion, Findings, above, between
from simulation.replication.sessions import CONDITIONS, OTHER_GAME, sessions

# The goal's states between one pass through the instructions and the next.
BETWEEN_PASSES: Final = ("start", "shot")


def analyse(groups: Groups) -> Findings:
    claims = [claim for game in OTHER_GAME for claim in _learning(groups, game)]
    return Findings([*claims, *_rules(groups)], experiment_2_figures.figures(groups))


def _overall(values: Array) -> Array:
    return mean(values, axis=1)


def _learning(groups: Groups, game: str) -> Iterator[Claim]:
    title, points = TITLES[game], sessions(groups, game, "points")
    curves = {"session 1": points.first, "continued": points.continued, "transfer": points.transfer}
    yield Claim(
        f"{title}: slope of each curve, points a game",
        {label: estimate(slopes(values)) for label, values in curves.items()},
        above(0),
        "all rise",
        decimals=1,
    )
    yield Claim(
        f"{title}: end of session 2 less end of session 1, points",
        {"": estimate(late(points.continued) - late(points.stayers))},
        above(0),
        "higher",
    )
    same = _overall(points.continued - points.first)
    other = _overall(points.transfer - points.first)
    yield Claim(
        f"{title}: gain over session 1, points",
        {
            "after the same game": estimate(same),
            "after the other": estimate(other),
            "other over same, %": estimate(other, same, of=lambda a, b: 100 * ratio(a, b)),
        },
        Criterion(
            "the other's is under 25% of the same game's",
            lambda same, _, percent: same > 0 and percent < 25,
        ),
        "no transfer",
        "little or none",
    )
    firings = [
        _overall(sessions(groups, game, measure).transfer)
        for measure in ("transferred_firings", "firings")
    ]
    yield Claim(
        f"{title}: firings by rules from the other game, %",
        {"": estimate(*firings, of=lambda part, all: 100 * ratio(part, all))},
        between(10, 35),
        paper="about 20",
        decimals=1,
    )


def _rules(groups: Groups) -> Iterator[Claim]:
    youturn, track = (_overall(sessions(groups, game, "firings").first) for game in OTHER_GAME)
    yield Claim(
        "Firings in YouTurn over firings in Space Track, session 1",
        {"": estimate(youturn, track, of=ratio)},
        between(1.5, 3),
        paper="2",
        decimals=2,
    )
    rules = innate_rules()
    yield Claim(
        "Starting rules",
        {
            "all": Estimate(len(rules)),
            "whole strategies": Estimate(sum(map(is_whole_strategy, rules))),
        },
        Criterion("none is a whole strategy", lambda _, whole: whole == 0),
        paper="39, of which 31 interpret instructions",
        note="A whole strategy is a rule that goes from the start of a pass to moving a finger."
        " The emergency thrust, a reflex that interrupts a pass, is not counted as one.",
    )


def is_whole_strategy(rule: Rule) -> bool:
    moves = any(request.buffer == "manual" for request in rule.production.requests)
    return moves and rule.goal_state in BETWEEN_PASSES


EXPERIMENT_2: Final = Reproduction(
    "experiment-2",
    "Experiment 2: transfer between YouTurn and Space Track",
    "Each model of Experiment 1's population plays two sessions of 20 games, in one of the four"
    " orders of the two games. Session 1 pools the models that went on with a game and those that"
    " switched. The end of a session is its last five games; gains and firings cover all 20.",
    CONDITIONS,
    analyse,
)
