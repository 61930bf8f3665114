import pytest

from simulation.games.contract import Input
from simulation.games.record import Record, Run, new_setup, replay
from tests.support.strategies import tap

# A ship at rest that the fortress leaves alone, so that every missile takes 5 ticks.
PARKED = {"start_vx": 0, "start_vy": 0, "aim_ticks": 10_000}


def play(inputs, ticks=150, game="youturn", **parameters):
    setup = new_setup(game, {"ticks": ticks, **parameters})
    return replay(Record(setup, sorted(inputs, key=lambda edge: edge.tick)))


def shots(*ticks):
    return [edge for tick in ticks for edge in tap("fire", tick, 0)]


def named(outcome, *names):
    return [(event.tick, event.name) for event in outcome.events if event.name in names]


@pytest.mark.parametrize(("gap", "second"), [(7, "reset"), (8, "hit")])
def test_hits_8_ticks_apart_count_and_7_apart_reset(gap, second):
    outcome = play(shots(1, 1 + gap), **PARKED)
    assert named(outcome, "hit", "reset") == [(5, "hit"), (5 + gap, second)]


@pytest.mark.parametrize(("slow_shots", "kills"), [(10, 0), (11, 1), (14, 1)])
def test_a_fast_hit_kills_only_from_vulnerability_11(slow_shots, kills):
    ticks = range(1, 1 + 8 * slow_shots, 8)
    measures = play(shots(*ticks, ticks[-1] + 2), **PARKED).measures
    assert (measures["kills"], measures["resets"]) == (kills, 1 - kills)
    assert measures["points"] == 100 * kills, "the floor applies after each shot"
    assert measures["raw_points"] == 100 * kills - 2 * (slow_shots + 1)
    assert measures["first_kill_s"] == ((ticks[-1] + 6) / 30 if kills else None)


def test_holding_fire_does_not_repeat():
    assert play([Input(1, "fire", 1), Input(20, "fire", 1)], **PARKED).measures["shots"] == 1


def test_a_parked_ship_is_shelled_cannot_fire_while_dead_and_returns_30_ticks_later():
    outcome = play(shots(60, 78, 79), ticks=79, start_vx=0, start_vy=0, start_y=314)
    assert named(outcome, "shell", "shell_death", "shot") == [
        (31, "shell"),
        (48, "shell_death"),
        (79, "shot"),
    ]


def test_autoturn_records_the_turn_keys_and_ignores_them():
    inputs = tap("left", 1, 20)
    run = Run(new_setup("autoturn", {"ticks": 50}))
    list(run.follow(inputs))
    assert run.inputs == inputs
    assert run.outcome().digest == play([], ticks=50, game="autoturn").digest


def test_a_mean_over_nothing_is_empty():
    measures = play([], ticks=10).measures
    empty = {name for name, value in measures.items() if value is None}
    assert empty == {
        "aim_deg",
        "intershot_ms",
        "thrust_distance_px",
        "thrust_angle_deg",
        "thrust_ms",
        "first_kill_s",
    }


def test_intershot_time_leaves_out_double_shots_and_intervals_with_another_press():
    inputs = shots(1, 10, 22, 24, 60) + tap("left", 40, 0)
    assert play(inputs, **PARKED).measures["intershot_ms"] == pytest.approx((300 + 400) / 2)


def test_aim_is_the_angle_off_the_fortress_as_the_shot_leaves():
    measures = play(tap("left", 1, 5) + shots(1, 20), **PARKED).measures
    assert (measures["aim_deg"], measures["misses"]) == (pytest.approx(15), 1)


def test_thrust_is_measured_after_its_first_tick():
    # From (235, 315), moving straight up at 0.3 and facing right. A tap within a tick is nothing.
    inputs = tap("thrust", 1, 3) + tap("thrust", 5, 0)
    measures = play(inputs, ticks=6, start_vx=0, start_vy=-0.3).measures
    assert measures["thrust_ms"] == pytest.approx(100)
    assert measures["thrust_angle_deg"] == pytest.approx(45)
    assert measures["thrust_distance_px"] == pytest.approx((119.7**2 + 0.3**2) ** 0.5)


def test_distance_and_speed_count_only_living_ticks():
    measures = play([], ticks=20, start_vx=-20, start_vy=0).measures
    assert measures["outer_deaths"] == 1
    assert measures["distance_px"] == (140 + 160 + 180 + 200) / 4, "a corner is inside"
    assert measures["speed_px_per_tick"] == 20
