from dataclasses import replace

import pytest

from simulation.actr.settings import Schedule
from simulation.errors import InputError
from simulation.games.record import new_setup
from simulation.players.insight import insight
from simulation.players.pilot import PLAYABLE, Pilot
from simulation.players.population import TYPICAL
from simulation.players.variants import TUNED_VALUES, Feedback, Tuning, Variant


def after_a_game(game="autoturn", ticks=2700, **variant):
    pilot = Pilot(TYPICAL, 1, variant=Variant(**variant))
    return pilot, pilot.play(new_setup(game, {"ticks": ticks}))


def test_without_tuning_values_keep_changing_and_stay_equally_likely():
    seen = insight(after_a_game(tuning="off")[0])
    assert len({sample.setting for sample in seen.samples if sample.control == "delay"}) > 2
    for curve in seen.curves.values():
        assert curve.probabilities == pytest.approx([1 / 21] * 21)


@pytest.mark.parametrize("game", sorted(PLAYABLE))
def test_a_tuned_model_has_nothing_left_to_tune(game):
    pilot, _ = after_a_game(game, 300, tuning=Tuning.DONE)
    assert insight(pilot).curves == {}
    assert pilot.mind.goal.slot("thrust-ms").read() == TUNED_VALUES[game]["thrust-ms"]


def test_a_fixed_value_is_held_while_the_others_are_tuned():
    pilot, _ = after_a_game(fixed={"delay": 15})
    assert pilot.mind.goal.slot("delay").read() == 15
    assert set(insight(pilot).curves) == {"time-to-outer", "thrust-ms"}


def total_feedback(pilot):
    """What each tracker has been told, in finished spells and in the present one."""
    samples = insight(pilot).samples
    return [
        trial.outcome + sum(s.payoff_per_s * s.seconds for s in samples if s.control == trial.slot)
        for trial in pilot.mind.controller.trials
    ]


def test_with_points_as_feedback_every_tracker_is_told_a_tenth_of_the_score():
    pilot, run = after_a_game(feedback=Feedback.POINTS)
    assert run.game.points > 0
    assert total_feedback(pilot) == pytest.approx([run.game.points / 10] * 3)


def test_clipped_feedback_makes_a_winning_game_look_like_a_loss():
    pilot, run = after_a_game(feedback=Feedback.CLIPPED)
    assert run.game.points > 0 > max(total_feedback(pilot))


@pytest.mark.parametrize("game", sorted(PLAYABLE))
def test_an_instant_model_acts_sooner_and_still_reaches_the_end(game):
    instant, standard = (after_a_game(game, 900, instant=flag)[1] for flag in (True, False))
    assert instant.game.finished
    assert instant.inputs[0].tick < standard.inputs[0].tick


def test_a_short_unclipped_interval_gives_many_short_spells():
    pilot, _ = after_a_game(ticks=300, schedule=Schedule(mean_interval_s=0.1, clip_intervals=False))
    assert len(insight(pilot).samples) == pytest.approx(3 * 100, rel=0.2)


def test_a_model_given_a_veterans_rules_starts_fast_and_leaves_the_veteran_alone():
    setup, veteran = new_setup("autoturn"), Pilot(replace(TYPICAL, alpha=0.3), 1)
    for _ in range(3):
        veteran.play(setup)
    utilities = [rule.utility for rule in veteran.rules]
    heir, novice = Pilot(TYPICAL, 2, rules=veteran.rules), Pilot(TYPICAL, 2)
    shots = [pilot.play(setup).outcome().measures["shots"] for pilot in (heir, novice)]
    assert shots[0] > 1.2 * shots[1]
    assert [rule.utility for rule in veteran.rules] == utilities


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: Variant(tuning="of"), "unknown tuning 'of'; choose from on, off, done"),
        (lambda: Variant(fixed={"luck": 1}), "unknown control value 'luck'"),
        (lambda: Variant(fixed={"aim": float("nan")}), "finite"),
        (lambda: Schedule(halving_s=0), "above 0"),
        (lambda: Schedule(decay="power", decay_rate=1), "between 0 and 1"),
    ],
)
def test_a_mistaken_variant_is_refused_with_the_cause(make, cause):
    with pytest.raises(InputError, match=cause):
        make()
