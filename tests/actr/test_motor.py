from dataclasses import replace
from statistics import fmean, stdev

import pytest

from simulation.actr.settings import MotorTimes
from simulation.errors import InputError

GAME = MotorTimes(feature_ms=20, initiation_ms=20, stage_per_hand=True)
TIMES = {"default": MotorTimes(), "game": GAME}


def move(command, finger=None, ms=None):
    return {"command": command, "finger": finger, "ms": ms}


FIRE = move("punch", "right-index")
SEQUENCE = [
    FIRE,
    FIRE,
    move("punch", "right-middle"),
    move("punch", "left-middle"),
    move("hold", "left-middle"),
    move("release", "left-middle"),
    move("tap", "left-middle", 90.0),
    move("tap", "left-index", 90.0),
    move("tap", "right-index", 90.0),
]
# What is done first, and then the requests by their time.
OVERLAPS = {
    "jam": ({}, {0: FIRE, 30: move("punch", "left-middle")}),
    "double_punch": ({0: FIRE}, {0: FIRE, 50: FIRE}),
    "double_timed_tap": ({0: FIRE}, dict.fromkeys((0, 50), move("tap", "right-index", 90.0))),
    "two_hands": (
        {0: FIRE},
        {0: move("tap", "right-index", 150.0), 50: move("tap", "left-middle", 90.0)},
    ),
    "tap_while_held": ({0: move("hold", "left-middle")}, {0: move("tap", "left-middle", 90.0)}),
}


def second_of(mind, requests):
    """The motor events of the next second, by their time within it."""
    start_ms = mind.scheduler.now_ms
    mind.scheduler.trace = []
    for ms, request in requests.items():
        mind.run_until(start_ms + ms)
        mind.motor.request(request)
    mind.run_until(start_ms + 1000)
    return [(line.time_ms - start_ms, line.event) for line in mind.scheduler.trace]


def step_times(mind, request):
    return {event.split()[0]: ms for ms, event in second_of(mind, {0: request})}


@pytest.mark.parametrize("times", TIMES)
def test_single_movements_take_as_long_as_in_lisp_act_r(reference, new_mind, times):
    mind = new_mind(motor=TIMES[times])
    for request, expected in zip(SEQUENCE, reference["motor"][times]["sequence"], strict=True):
        assert {**step_times(mind, request), "action": expected["action"]} == expected


@pytest.mark.parametrize("scenario", OVERLAPS)
@pytest.mark.parametrize("times", TIMES)
def test_overlapping_movements_unfold_as_in_lisp_act_r(reference, new_mind, times, scenario):
    mind = new_mind(motor=TIMES[times])
    before, requests = OVERLAPS[scenario]
    second_of(mind, before)
    ours = [step for step in second_of(mind, requests) if step[1] != "jammed"]
    assert ours == [
        (step["ms"], f"{step['event']} {step.get('finger', '').replace(' ', '-')}".strip())
        for step in reference["motor"][times][scenario]
    ]


def test_randomised_taps_vary_as_in_lisp_act_r(reference, new_mind):
    mind = new_mind(motor=replace(GAME, randomisation=3))
    fingers = ["left-index", "right-index"] * 2000
    taps = [step_times(mind, move("tap", finger, 90.0)) for finger in fingers][1:]
    spans = {
        "request_to_down": [tap["down"] for tap in taps],
        "down_to_up": [tap["up"] - tap["down"] for tap in taps],
        "down_to_finished": [tap["finished"] - tap["down"] for tap in taps],
    }
    for name, ours in spans.items():
        expected = reference["motor"]["game_randomised"][name]
        assert (min(ours), max(ours)) == (expected["min"], expected["max"])
        assert fmean(ours) == pytest.approx(expected["mean"], rel=0.015)
        assert stdev(ours) == pytest.approx(expected["sd"], rel=0.05)


def test_preparation_then_processor_then_state_come_free(new_mind):
    mind = new_mind(motor=GAME)
    mind.motor.request(FIRE)
    busy = {}
    for ms in (59, 60, 80, 180):
        mind.run_until(ms)
        busy[ms] = {name for name, slot in mind.motor.queries.items() if slot.read() == "busy"}
    assert busy == {
        59: {"preparation", "processor", "state"},
        60: {"processor", "state"},
        80: {"state"},
        180: set(),
    }


def test_releasing_all_fingers_lifts_those_that_are_down(new_mind):
    mind = new_mind(motor=GAME)
    second_of(mind, {0: move("hold", "left-ring"), 200: move("hold", "right-index")})
    mind.motor.strokes.clear()
    second_of(mind, {0: move("release-all")})
    assert mind.motor.strokes == [("left-ring", 0), ("right-index", 0)]


def test_releasing_a_finger_that_is_up_does_nothing(new_mind):
    assert second_of(new_mind(), {0: move("release", "left-ring")}) == []


@pytest.mark.parametrize("request_", [move("wave", "left-ring"), move("tap", "left-toe")])
def test_an_unknown_command_or_finger_is_named(new_mind, request_):
    with pytest.raises(InputError, match=r"'wave'|'left-toe'"):
        new_mind().motor.request(request_)
