"""Gordon and Subramanian's claims, each judged on our runs."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Final, NamedTuple

import numpy as np
from scipy import stats

from simulation.analysis.statistics import Array, Estimate
from simulation.players.navigation.categories import Summary
from simulation.players.navigation.family import (
    M_FOCUS,
    M_FOCUS_DERIV,
    M_FOCUS_FEWCAT,
    M_NOFOCUS,
    M_NOFOCUS_DERIV,
    Q_FOCUS,
    Q_NOFOCUS,
    Member,
)
from simulation.replication.findings import Claim, Criterion, Verdict
from simulation.replication.navigation_people import Person, learning_slopes
from simulation.replication.navigation_protocol import COINLESS, CONTROLLER, TABULA_RASA, Results

ALPHA: Final = 0.05
# The paper gives no numbers for "nearly the same" and "excellent".
NEARLY_POINTS: Final = 5
EXCELLENT_PERCENT: Final = 90
# Its 100% is met by a controller that loses no more than one episode in a hundred.
OPTIMAL_PERCENT: Final = 99

ORDERINGS: Final = (
    (M_FOCUS, M_NOFOCUS),
    (Q_FOCUS, Q_NOFOCUS),
    (M_FOCUS_DERIV, M_FOCUS),
    (M_NOFOCUS_DERIV, M_NOFOCUS),
    (M_FOCUS_DERIV, M_FOCUS_FEWCAT),
)
HYPOTHESES: Final = ((M_FOCUS, M_NOFOCUS), (Q_FOCUS, Q_NOFOCUS))


@dataclass(frozen=True)
class PaperClaim(Claim):
    # Empty where it makes no difference.
    sonar_summary: str = ""

    @property
    def verdict(self) -> Verdict:
        words = {Verdict.MET: Verdict.REPRODUCED, Verdict.MISSED: Verdict.NOT_REPRODUCED}
        return words.get(super().verdict, super().verdict)


class TTest(NamedTuple):
    """A two-tailed t-test of a mean against 0. One value has no test, and its `p` is NaN."""

    mean: Estimate
    p: float

    @property
    def side(self) -> int:
        """The sign of the mean if it is significant, and otherwise 0."""
        return int(np.sign(self.mean.value)) if self.p < ALPHA else 0


class Closeness(NamedTuple):
    """One hypothesis for one player."""

    player_id: str
    player_kind: str
    sonar_summary: str
    hypothesis: int
    up_to_episode: int
    player_slope: float
    focus_slope: float
    nofocus_slope: float
    p: float
    # The label of the model that is significantly closer, if one is.
    closer: str


def t_test(values: Array) -> TTest:
    mean = float(values.mean())
    if len(values) < 2:
        return TTest(Estimate(mean), math.nan)
    if np.ptp(values) < 1e-9:
        return TTest(Estimate(mean, mean, mean), float(abs(mean) < 1e-9))
    result = stats.ttest_1samp(values, 0)
    return TTest(Estimate(mean, *map(float, result.confidence_interval())), float(result.pvalue))


def closenesses(results: Results, person: Person) -> Iterator[Closeness]:
    lengths = results.design.lengths
    reached = len(theirs := person.after(lengths))
    if not reached:
        return
    own = float(learning_slopes(lengths, theirs))
    for summary in Summary:
        for number, pair in enumerate(HYPOTHESES, 1):
            focus, nofocus = (
                learning_slopes(lengths, results.curves(member, summary)[:, :reached])
                for member in pair
            )
            test = t_test(abs(nofocus - own) - abs(focus - own))
            closer = {1: pair[0].label, -1: pair[1].label, 0: ""}[test.side]
            who = person.player_id, person.kind, summary, number, lengths[reached - 1]
            yield Closeness(*who, own, float(focus.mean()), float(nofocus.mean()), test.p, closer)


def claims(results: Results, compared: Sequence[Closeness] = ()) -> list[PaperClaim]:
    by_summary = (
        claim
        for summary in Summary
        for claim in (*_of_models(results, summary), *_of_people(compared, summary))
    )
    return [*_of_baselines(results), *by_summary]


def _of_baselines(results: Results) -> Iterator[PaperClaim]:
    def success(name: str) -> dict[str, Estimate]:
        value, low, high = t_test(results.baseline(name)).mean
        return {"": Estimate(value, *np.clip((low, high), 0, 100).tolist())}

    optimal = Criterion(f"success at least {OPTIMAL_PERCENT}%", lambda x: x >= OPTIMAL_PERCENT)
    yield PaperClaim(
        "A controller of 729 states always wins", success(CONTROLLER), optimal, decimals=1
    )
    yield PaperClaim(
        "So coarse a controller must be stochastic",
        success(COINLESS),
        Criterion(f"with no coin, success under {OPTIMAL_PERCENT}%", lambda x: x < OPTIMAL_PERCENT),
        decimals=1,
    )
    yield PaperClaim(
        "Tabula rasa learning fails",
        success(TABULA_RASA),
        Criterion("success at most 3%", lambda x: x <= 3),
        decimals=1,
    )


def _of_models(results: Results, summary: Summary) -> Iterator[PaperClaim]:
    def gap(first: Member, second: Member) -> TTest:
        return t_test((results.curves(first, summary) - results.curves(second, summary)).mean(1))

    def tested(statement: str, test: TTest, criterion: str, holds: bool) -> PaperClaim:
        untested = math.isnan(test.p)
        return PaperClaim(
            statement,
            {"": test.mean},
            None if untested else Criterion(criterion, lambda _: holds),
            decimals=1,
            note="" if untested else _p_words(test.p),
            sonar_summary=summary,
        )

    for better, worse in ORDERINGS:
        test = gap(better, worse)
        yield tested(
            f"{better.label} beats {worse.label}", test, "gap above 0, p < .05", test.side > 0
        )
    test = gap(M_FOCUS_FEWCAT, M_FOCUS)
    yield tested("M_focus+fewcat does not differ from M_focus", test, "p ≥ .05", test.side == 0)
    test = gap(M_FOCUS_DERIV, M_NOFOCUS_DERIV)
    yield tested(
        "With derivatives, focus hardly matters",
        test,
        f"gap within {NEARLY_POINTS} points",
        abs(test.mean.value) <= NEARLY_POINTS,
    )
    yield PaperClaim(
        "Both derivative models are excellent",
        {
            label: Estimate(float(results.curves(member, summary)[:, -1].mean()))
            for label, member in (("focus", M_FOCUS_DERIV), ("no focus", M_NOFOCUS_DERIV))
        },
        Criterion(
            f"success at least {EXCELLENT_PERCENT}% after the longest training",
            lambda *percents: min(percents) >= EXCELLENT_PERCENT,
        ),
        decimals=1,
        sonar_summary=summary,
    )


def _p_words(p: float) -> str:
    return "p < .001" if p < 0.001 else "p = " + f"{p:.3f}".removeprefix("0")


def _of_people(compared: Sequence[Closeness], summary: Summary) -> Iterator[PaperClaim]:
    """Models and bots are counted only where there are no people, and then judge nothing."""
    people = [one for one in compared if one.player_kind == "human"]
    most = Criterion("for over 50% of people, each with p < .05", lambda percent: percent > 50)
    for number, (focus, nofocus) in enumerate(HYPOTHESES, 1):
        tested = [
            one
            for one in people or compared
            if (one.sonar_summary, one.hypothesis) == (summary, number) and not math.isnan(one.p)
        ]
        count = sum(one.closer == focus.label for one in tested)
        yield PaperClaim(
            f"Hypothesis {number}: {focus.label}'s slope is closer to a person's than"
            f" {nofocus.label}'s",
            {"": Estimate(100 * count / len(tested) if tested else math.nan)},
            None if compared and not people else most,
            note=f"({count} of {len(tested)} {'people' if people else 'simulated'})"
            if tested
            else "",
            sonar_summary=summary,
        )
