"""The paper's findings in small: each test fails if one of the ways of learning is broken."""

from statistics import fmean

import pytest

from simulation.games.record import new_setup
from simulation.players.insight import insight
from simulation.players.pilot import Pilot
from simulation.players.population import Strategy, Traits
from simulation.players.variants import Variant

QUICK = Traits(Strategy.TIME_UNIFORM, alpha=0.3, temperature=0.5)
SEEDS = range(3)


def scores(pilot, game, count, measure="points"):
    runs = (pilot.play(new_setup(game, seed=seed)) for seed in range(count))
    return [run.outcome().measures[measure] for run in runs]


def late_youturn_points(seeds=SEEDS, **changes):
    return fmean(fmean(scores(Pilot(QUICK, seed, **changes), "youturn", 9)[-3:]) for seed in seeds)


@pytest.fixture(scope="module")
def standard_points():
    return late_youturn_points()


def test_youturn_is_mastered_with_compiling_and_not_without(standard_points):
    assert late_youturn_points(seeds=[0], compiling=False) < 150
    assert standard_points > 700


def test_tuning_more_than_doubles_the_score_in_youturn(standard_points):
    assert standard_points > 2 * late_youturn_points(variant=Variant(tuning="off"))


@pytest.mark.parametrize("game", ["autoturn", "track"])
def test_models_score_more_with_practice(game):
    curves = [scores(Pilot(QUICK, seed), game, 8, "raw_points") for seed in SEEDS]
    assert fmean(fmean(curve[-3:]) - curve[0] for curve in curves) > 300


def test_without_compiling_no_rule_is_learned():
    pilot = Pilot(QUICK, 0, compiling=False)
    scores(pilot, "youturn", 1)
    assert not any(rule.learned_in for rule in pilot.rules)


def test_rules_transfer_from_the_track_to_youturn_but_skill_does_not(standard_points):
    pilot = Pilot(QUICK, 1)
    scores(pilot, "track", 5)
    [points] = scores(pilot, "youturn", 1)
    firings = insight(pilot).firings
    assert 0.1 < firings.transferred / sum(firings) < 0.35
    assert points < standard_points / 2


def test_control_values_restart_with_a_new_game_but_not_with_a_new_parameter():
    pilot = Pilot(QUICK, 1)

    def experience_s(game, **parameters):
        pilot.play(new_setup(game, {"ticks": 2700, **parameters}))
        return max(trial.tracker.active_s for trial in pilot.mind.controller.trials)

    assert experience_s("track") <= 90 < experience_s("track", thrust=0.6)
    assert experience_s("youturn") <= 90
