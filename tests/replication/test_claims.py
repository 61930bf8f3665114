"""Made-up groups, whose true values are known, check that each claim reads the right numbers."""

import numpy as np
import pytest
from scipy import stats

from simulation.analysis.history import KEPT_GAMES, Group, History
from simulation.analysis.statistics import estimate
from simulation.games.record import new_setup
from simulation.players.insight import Curve
from simulation.players.pilot import Pilot
from simulation.players.population import population
from simulation.replication import experiment_1
from simulation.replication.catalogue import REPRODUCTIONS
from simulation.replication.design import ABLATION_TRAITS
from simulation.replication.experiment_2 import is_whole_strategy
from simulation.replication.figures import CONTROL_LABELS
from simulation.replication.table_b1 import PEOPLE
from simulation.replication.track_schedules import GameMean, analyse

SETTINGS = tuple(range(201))
OTHERS = dict.fromkeys([*PEOPLE, "thrust_distance_px", "thrust_ms", "rectangles"], 1)


def peaked_at(setting):
    chances = [float(each == setting) for each in SETTINGS]
    return Curve(SETTINGS, chances, chances, 1)


def group(games, measures, runs=1, peaks=()):
    """`measures` is given the traits and the game's number."""
    made, curves = Group(), {name: peaked_at(dict(peaks).get(name, 0)) for name in CONTROL_LABELS}
    for traits in population(runs):
        played = [OTHERS | measures(traits, number) for number in range(1, games + 1)]
        made.add(History(traits, played, dict.fromkeys(KEPT_GAMES, curves)))
    return made


def missed(claims):
    assert "not measured" not in [claim.verdict for claim in claims]
    return [claim.measure for claim in claims if claim.verdict == "missed"]


def like_experiment_1(game, changes):
    def measures(traits, number):
        by_alpha = experiment_1.PAPER_BY_ALPHA[game][
            [0.025, 0.05, 0.1, 0.2, 0.3].index(traits.alpha)
        ]
        usual = {
            "points": by_alpha + {0.5: 20, 2: -20}.get(traits.temperature, 0),
            "ticks": 5400,
            "intershot_ms": {1: 600, 20: 400}.get(number, 0),
            "shots": {1: 250, 20: 450}.get(number, 1),
            "resets": 2 if number > 15 else 50,
            "thrust_angle_deg": 101 if number > 15 else 0,
            "speed_px_per_tick": 4 / 3 if number > 15 else 0,
            "first_kill_s": 81 if number == 1 else 5,
            **{"shell_deaths": 2, "outer_deaths": 1, "inner_deaths": 0},
            **{"firings": 100, "learned_firings": 80 * (number > 15), "direct_shot_share": 0.6},
        }
        return usual | {k: f(usual[k], traits, number) for k, f in changes.items() if k in usual}

    return group(20, measures, 100, {"delay": 13, "aim": 9, "thrust-ms": 120} | changes)


@pytest.fixture(autouse=True)
def few_resamples(monkeypatch):
    monkeypatch.setattr("simulation.analysis.statistics.RESAMPLES", 20)


@pytest.mark.parametrize(
    ("game", "changes", "rows"),
    [
        ("youturn", {}, []),
        ("youturn", {"points": lambda x, *_: x + 100}, ["mean points"]),
        ("autoturn", {"points": lambda x, t, _: x - 40 * (t.alpha == 0.3)}, ["by alpha"]),
        ("youturn", {"points": lambda x, t, _: x + 201 * (t.alpha == 0.3)}, ["by alpha"]),
        ("youturn", {"points": lambda x, t, _: x + 41 * (t.temperature == 2)}, ["by temperature"]),
        ("youturn", {"points": lambda x, t, _: x + 110 * t.strategy.by_time}, ["thrust rule"]),
        ("autoturn", {"intershot_ms": lambda x, *_: x + 31}, ["intershot"]),
        ("autoturn", {"shots": lambda x, *_: x - 51, "resets": lambda *_: 7}, ["resets", "shots"]),
        ("autoturn", {"delay": 16, "outer_deaths": lambda *_: 3}, ["delay", "by cause"]),
        ("youturn", {"aim": 14, "thrust-ms": 94}, ["aim", "thrust time"]),
        ("youturn", {"thrust_angle_deg": lambda *_: 91}, ["thrust angle"]),
        ("youturn", {"speed_px_per_tick": lambda *_: 1.6}, ["speed"]),
        ("youturn", {"first_kill_s": lambda _, __, n: 60 if n > 1 else None}, ["first kill"]),
        ("youturn", {"learned_firings": lambda *_: 49}, ["learned rules"]),
    ],
)
def test_experiment_1_misses_just_the_rows_that_leave_the_papers_values(game, changes, rows):
    groups = {g: like_experiment_1(g, changes if g == game else {}) for g in experiment_1.GAMES}
    found = missed(REPRODUCTIONS["experiment-1"].analyse(groups).claims)
    assert len(found) == len(rows) and all(map(str.__contains__, found, rows)), found


def test_time_to_the_first_kill_runs_on_across_games():
    kills = np.array([[30, 5], [np.nan, 5], [np.nan, np.nan]])
    seconds = experiment_1.seconds_to_first_kill(kills, np.full((3, 2), 5400.0))
    assert seconds.tolist() == [30, 185, 360]


ABLATED = {
    **{f"no-compiling-{tuning}": 50 for tuning in ("tuned", "tuning", "no-tuning")},
    **{"compiled-tuned": 1760, "compiled-tuning": 1670, "compiled-no-tuning": 400},
    **{"compiling-tuned": 1700, "compiling-tuning": 1670, "compiling-no-tuning": 300},
    **{"instant": 1940, "points": 1379, "clipped": 100},
}


@pytest.mark.parametrize(
    ("changes", "rows"),
    [
        ({}, []),
        ({"no-compiling-tuned": 150}, ["No compiling"]),
        ({"compiling-no-tuning": 701}, ["Compiling, no tuning"]),
        (
            {"compiled-tuned": 1495, "compiled-tuning": 1921},
            ["Compiled, tuned", "Compiled, tuning"],
        ),
        ({"compiling-tuning": 1419}, ["Compiling, tuning (standard)"]),
        ({"instant": 1660}, ["Instant"]),
        ({"points": 1100, "clipped": 1101}, ["Points", "Clipped"]),
        ({"points": 1600, "compiling-tuning": 1590}, ["Points"]),
    ],
)
def test_ablations_are_judged_by_their_last_ten_games(changes, rows):
    groups = {
        name: group(100, lambda _, number, end=end: {"points": end * (number > 90)})
        for name, end in (ABLATED | changes).items()
    }
    assert missed(REPRODUCTIONS["ablations"].analyse(groups).claims) == rows


@pytest.mark.parametrize(
    ("changes", "rows"),
    [
        ({}, []),
        ({"temperature-2": 1001}, ["initial temperature"]),
        ({"halving-1800": 1001}, ["halving time"]),
        ({"interval-1": 700}, ["mean interval"]),
        ({"interval-1000": 950}, ["mean interval"]),
        ({"power": 799}, ["weighting of the past"]),
    ],
)
def test_the_controllers_orderings(changes, rows):
    usual = {"standard": 1000, "interval-0.1": 500, "interval-1000": 500} | changes
    groups = {
        c.name: group(20, lambda *_, name=c.name: {"points": usual.get(name, 900)})
        for c in REPRODUCTIONS["controller"].conditions
    }
    found = missed(REPRODUCTIONS["controller"].analyse(groups).claims)
    assert found == [f"Points by {row}" for row in rows]


@pytest.mark.parametrize(
    ("changes", "rows"),
    [
        ({}, []),
        ({"head_start": 51}, 2 * ["gain over session 1"]),
        ({"slope": -10}, 2 * ["slope", "end of session 2", "gain over session 1"]),
        ({"transferred": 0.36}, 2 * ["from the other game"]),
        ({"youturn": 310}, ["over firings in Space Track"]),
    ],
)
def test_experiment_2_tells_transfer_from_practice(changes, rows):
    truth = {"head_start": 49, "slope": 10, "transferred": 0.2, "youturn": 200, "track": 100}
    truth |= changes

    def order(first, second):
        def measures(_, number):
            switched, firings = number > 20 and first != second, truth[(first, second)[number > 20]]
            practice = number - 20 * switched
            return {
                "points": 500 + truth["slope"] * practice + truth["head_start"] * switched,
                "transferred_firings": truth["transferred"] * firings * switched,
                **{"firings": firings, "initial_firings": 1, "learned_firings": 1},
            }

        return group(40, measures)

    names = [condition.name for condition in REPRODUCTIONS["experiment-2"].conditions]
    groups = {name: order(*name.split("-then-")) for name in names}
    found = missed(REPRODUCTIONS["experiment-2"].analyse(groups).claims)
    assert len(found) == len(rows) and all(map(str.__contains__, found, rows)), found


def test_whole_strategies_are_found_among_a_veterans_rules_and_all_were_learned():
    pilot = Pilot(ABLATION_TRAITS, seed=1)
    for seed in range(5):
        pilot.play(new_setup("autoturn", seed=seed))
    assert {rule.learned_in for rule in pilot.rules if is_whole_strategy(rule)} == {"autoturn"}


def test_the_fit_to_people_pairs_each_game_and_skips_missing_means():
    people = {"a": [100, np.nan, 400], "b": [250, 900, 700]}
    schedules = {name: [GameMean(0.2, x) for x in means] for name, means in people.items()}
    groups = {
        name: group(3, lambda _, number, gain=gain: {"raw_points": gain * number})
        for name, gain in (("b", 300), ("a", 100))
    }
    r, error, _ = (claim.ours[""].value for claim in analyse(schedules, groups).claims)
    assert r == pytest.approx(stats.pearsonr([100, 400, 250, 900, 700], [1, 3, 3, 6, 9])[0])
    assert error == pytest.approx(((100**2 + 50**2 + 300**2 + 200**2) / 5) ** 0.5)


def test_an_interval_agrees_with_students(monkeypatch):
    monkeypatch.undo()
    sample = np.random.default_rng(1).normal(1000, 300, 100)
    student = stats.ttest_1samp(sample, 0).confidence_interval()
    assert estimate(sample)[1:] == pytest.approx(student, abs=6)
    assert np.isnan(estimate(sample[:4]).low)
