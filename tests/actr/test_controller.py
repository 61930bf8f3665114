from statistics import fmean, stdev

import numpy as np
import pytest

from simulation.actr.controller import Control
from simulation.actr.noise import Noise
from simulation.actr.settings import Decay, Schedule
from simulation.actr.tracker import CHOICES, Tracker, draw_interval_s

SCHEDULES = {
    "shot_timing": Schedule(),
    "shot_timing_exponential_decay_0.995": Schedule(decay=Decay.EXPONENTIAL, decay_rate=0.995),
    "shot_timing_power_decay_0.5": Schedule(decay=Decay.POWER, decay_rate=0.5),
    "thrust_duration": Schedule(),
}
LEVEL = Control("level", 0, 10, "good", "bad")


@pytest.mark.parametrize("scenario", SCHEDULES)
def test_a_tracker_fits_and_chooses_as_lisp_act_rs_does(reference, scenario):
    expected = reference["tracker"][scenario]
    choices = expected["choices"]
    tracker = Tracker(choices[0], choices[-1], 0.5, SCHEDULES[scenario])
    assert [tracker.setting(choice) for choice in range(CHOICES)] == choices
    for seen, after in zip(
        expected["observations"], expected["after_each_observation"], strict=True
    ):
        outcome = seen["good_events"] - seen["bad_events"]
        tracker.observe(choices.index(seen["setting"]), seen["seconds"], outcome)
        payoffs = [tracker.payoff(choice) for choice in range(CHOICES)]
        raw_fit = np.polynomial.polynomial.polyfit(choices, payoffs, 2)
        assert raw_fit == pytest.approx(after["c0_c1_c2"], rel=0.005)
        assert tracker.temperature() == pytest.approx(after["temperature"], abs=1e-6)
    assert tracker.probabilities() == pytest.approx(expected["final_probabilities"], abs=0.001)


def test_update_intervals_are_spread_as_lisp_act_rs_are(reference):
    expected, noise = reference["tracker"]["update_interval"], Noise("0")
    intervals = [draw_interval_s(noise, Schedule()) for _ in range(100_000)]
    assert fmean(intervals) == pytest.approx(expected["mean"], rel=0.015)
    assert stdev(intervals) == pytest.approx(expected["sd"], rel=0.015)
    assert intervals.count(1) / 100_000 == pytest.approx(expected["share_at_1_s"], abs=0.004)
    assert intervals.count(60) / 100_000 == pytest.approx(expected["share_at_60_s"], abs=0.001)


def test_choices_are_drawn_with_their_probabilities():
    tracker, noise = Tracker(0, 1, 0.5, Schedule()), Noise("0")
    tracker.observe(5, 20, 30)
    draws = [tracker.choose(noise) for _ in range(5000)]
    shares = [draws.count(choice) / 5000 for choice in range(CHOICES)]
    assert shares == pytest.approx(tracker.probabilities(), abs=0.015)


def test_the_old_fit_stays_when_decay_leaves_a_single_setting():
    tracker = Tracker(0, 1, 0.5, Schedule(decay=Decay.EXPONENTIAL, decay_rate=0.01))
    tracker.observe(3, 1, 2)
    fit = tracker.fit
    tracker.observe(3, 60, 0)
    assert tracker.fit == fit != [0, 0, 0]


def test_the_controller_settles_on_the_value_that_pays_best(new_mind):
    mind = new_mind(temperature=0.5)
    mind.controller.track([LEVEL])
    level = mind.goal.slot("level")
    for second in range(1, 3000):
        mind.notice("good", 3)
        mind.notice("bad", abs(level.read() - 7))
        mind.run_until(second * 1000)
    late = [sample.setting for sample in mind.controller.samples[-50:]]
    assert fmean(late) == pytest.approx(7, abs=0.7)


def test_tracking_again_starts_from_the_prior_and_the_full_temperature(new_mind):
    mind = new_mind(temperature=0.5)
    mind.controller.track([LEVEL])
    mind.notice("good", 100)
    mind.run_until(200_000)
    mind.controller.track([LEVEL])
    tracker = mind.controller.trials[0].tracker
    assert (tracker.temperature(), tracker.fit) == (0.5, [0, 0, 0])
