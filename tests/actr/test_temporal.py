from bisect import bisect_right
from statistics import fmean, stdev

import pytest

from simulation.actr.noise import Noise
from simulation.actr.scheduler import Scheduler
from simulation.actr.temporal import Temporal


def tick_times_ms(clock, count):
    clock.scheduler.now_ms = 0
    clock.request({})
    times = []
    for _ in range(count):
        clock.scheduler.now_ms = clock.due_ms
        times.append(clock.due_ms)
        clock.act()
    return times


def test_ticks_grow_by_a_tenth_and_a_request_starts_the_count_again(new_mind):
    mind = new_mind(clock_noise=0.0)
    ticks = mind.temporal.slot("ticks")
    mind.temporal.request({})
    mind.run_until(50)
    assert ticks.read() == 3
    mind.run_until(51)
    assert ticks.read() == 4
    mind.temporal.request({})
    assert ticks.read() == 0


def test_noise_free_ticks_fall_when_lisp_act_rs_do(reference):
    expected = reference["temporal"]["noise_free_tick_times_ms"]
    assert tick_times_ms(Temporal(Scheduler(), Noise("0"), 0.0), len(expected)) == expected


@pytest.mark.parametrize("scope", ["across_models", "within_model"])
@pytest.mark.parametrize("clock_noise", [0.015, 0.005])
def test_noisy_ticks_are_spread_as_lisp_act_rs_are(reference, clock_noise, scope):
    expected = reference["temporal"][f"noise_{clock_noise}"][scope]
    noise, starts = Noise("0"), []
    for _ in range(3000):
        clock = Temporal(Scheduler(), noise, clock_noise)
        if scope == "within_model":
            clock.first_tick_ms = 11.0
        starts.append(tick_times_ms(clock, 55))
    for ticks, seconds in expected["seconds_to_reach_ticks"].items():
        ours = [times[int(ticks) - 1] / 1000 for times in starts]
        assert fmean(ours) == pytest.approx(seconds["mean"], rel=0.015)
        assert stdev(ours) == pytest.approx(seconds["sd"], rel=0.1)
    for seconds, ticks in expected["ticks_at_seconds"].items():
        ours = [bisect_right(times, float(seconds) * 1000) for times in starts]
        assert fmean(ours) == pytest.approx(ticks["mean"], rel=0.015)
        if ticks["sd"] >= 0.1:
            assert stdev(ours) == pytest.approx(ticks["sd"], rel=0.1)
