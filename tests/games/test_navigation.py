import math
import random
import statistics

import pytest

from simulation.games.contract import Input
from simulation.games.minefield import BEARING, FUEL, RANGE, Mine, Minefield, Voyage
from simulation.games.record import Record, Run, new_setup, replay, trace_of
from simulation.games.scene import Audience
from simulation.games.sonar import echo
from tests.support.strategies import tap


def field(seed=0, **parameters):
    return Minefield(new_setup("navigation", parameters).parameters, seed)


def voyage_among(*mines, target=(0, 800), **parameters):
    """The vehicle heads along y, and the places are given from it."""
    world = field(mines=len(mines), **parameters)
    world.start_x, world.target_x, world.target_y = 0.0, float(target[0]), target[1] - 100.0
    world.mines = [Mine(x, y - 100, *(velocity or (0, 0))) for x, y, *velocity in mines]
    return Voyage(world)


@pytest.mark.parametrize(
    ("mine", "sonars"),
    [
        ((0, 100.5), [220, 220, 72, 70, 72, 220, 220]),
        ((60, 100), [220, 220, 220, 220, 95, 86, 86]),
        ((0, 251), [220] * 7),
        ((-100, 20), [220] * 7),
    ],
)
def test_the_sonars_read_the_nearest_point_in_each_wedge(mine, sonars):
    assert voyage_among(mine).readings[:7] == sonars


def test_the_sonars_agree_with_the_formula_in_angles():
    chance = random.Random(1)
    for _ in range(3000):
        distance, degrees = chance.uniform(30.01, 260), chance.uniform(-180, 180)
        expected = []
        for wedge in range(7):
            outside = math.radians(max(0, abs(degrees - (wedge - 3) * 90 / 7) - 45 / 7))
            aside = distance * math.sin(outside)
            shows = outside < math.pi / 2 and aside <= 30
            near = distance * math.cos(outside) - math.sqrt(900 - aside**2) if shows else 220
            expected.append(min(220, math.floor(near)))
        readings, radians = [220] * 7, math.radians(degrees)
        echo(readings, distance * math.sin(radians), distance * math.cos(radians))
        assert readings == expected


def test_the_sonars_and_the_bearing_turn_with_the_vehicle():
    voyage = voyage_among((100.5, 0), target=(0, 500.5))
    for turn in (32, 32, 26):
        voyage.advance(turn, 0)
    assert voyage.readings == [220, 220, 72, 70, 72, 220, 220, -3, 500, 197, 26, 0]


@pytest.mark.parametrize(
    ("degrees", "hour"), [(14, 0), (16, 1), (-16, -1), (-164, -5), (-166, 6), (180, 6)]
)
def test_the_bearing_is_the_nearest_hour(degrees, hour):
    target = 500 * math.sin(math.radians(degrees)), 500 * math.cos(math.radians(degrees))
    assert voyage_among(target=target).readings[BEARING] == hour


@pytest.mark.parametrize(
    ("mines", "target", "ending"),
    [
        ([(29, 20)], (0, 800), "mine_hit"),  # Both ends of the move are outside the mine.
        ([(31, 20)], (0, 800), "out_of_fuel"),
        ([(50, 20, -40, 0)], (0, 800), "mine_hit"),
        ([(0, 60)], (0, 55), "success"),
        ([(0, 55)], (0, 60), "mine_hit"),
        ([(0, 60)], (0, 60), "mine_hit"),
    ],
)
def test_the_first_contact_along_the_move_ends_the_episode(mines, target, ending):
    voyage = voyage_among(*mines, target=target, fuel=1)
    voyage.advance(0, 40)
    assert (voyage.ending, voyage.readings[FUEL]) == (ending, 0)


@pytest.mark.parametrize(("share", "ending"), [(0, "out_of_fuel"), (1, "mine_hit")])
def test_only_a_seeking_mine_finds_a_vehicle_that_waits(share, ending):
    voyage = voyage_among((-100, -100), seeking_share=share)
    untouched = voyage.copy()
    while not voyage.ending:
        voyage.advance(0, 0)
    assert voyage.ending == ending
    assert untouched.mines is voyage.field.mines
    assert (untouched.mines[0].x, untouched.mines[0].vx) == (-100, 0)


def test_noise_has_the_stated_spread_and_leaves_the_world_and_clear_wedges_alone():
    voyage = voyage_among((0, 130.5), sonar_noise=10, range_noise=20, fuel=2000)
    rows = []
    while not voyage.ending:
        voyage.advance(0, 0)
        rows.append(voyage.readings)
    assert statistics.mean(row[3] for row in rows) == pytest.approx(100, abs=1)
    assert statistics.stdev(row[3] for row in rows) == pytest.approx(10, rel=0.1)
    assert statistics.stdev(row[RANGE] for row in rows) == pytest.approx(20, rel=0.1)
    assert {row[0] for row in rows} == {220}
    assert [m.x for m in field(sonar_noise=9).mines] == [m.x for m in field().mines]


def actions(*inputs):
    setup = new_setup("navigation", {"fuel": 6, "mines": 0})
    names = ["tick", *(column.name for column in setup.rules.trace.columns)]
    rows = [dict(zip(names, row, strict=True)) for row in trace_of(Record(setup, sorted(inputs)))]
    return [row["turn_deg"] for row in rows], [row["speed"] for row in rows]


def test_a_held_key_turns_faster_each_cycle_and_a_new_press_starts_again():
    assert actions(*tap("left", 1, 31))[0] == [-8, -16, -24, -32, -32, 0]
    assert actions(*tap("right", 1, 13), *tap("left", 15, 10))[0] == [8, 16, -8, -16, 0, 0]
    assert actions(*tap("right", 2), *tap("right", 8))[0] == [8, 8, 0, 0, 0, 0]
    assert actions(*tap("right", 1, 24), *tap("left", 7, 6))[0] == [8, 0, 8, 16, 0, 0]


def test_the_keys_set_the_speed_and_override_the_axes():
    keys = [*tap("forward", 7, 12), *tap("fast", 13, 12), *tap("left", 7)]
    assert actions(*keys)[1] == [0, 20, 40, 0, 0, 0]
    stick = [Input(1, "turn", 12), Input(1, "speed", 5), Input(31, "speed", 0)]
    assert actions(*keys, *stick) == ([12, -8, 12, 12, 12, 12], [5, 20, 40, 5, 5, 0])


def test_the_measures_describe_the_episode():
    setup = new_setup("navigation", {"fuel": 4, "mines": 0, "ticks_per_cycle": 12})
    outcome = replay(Record(setup, [Input(1, "speed", 10), *tap("left", 13)]))
    assert (outcome.ticks, [event.name for event in outcome.events]) == (48, ["out_of_fuel"])
    expected = {"points": 0, "out_of_fuel": 1, "cycles": 4, "path_length": 40, "turn_size_deg": 2}
    assert {name: outcome.measures[name] for name in expected} == pytest.approx(expected)


def test_a_players_scene_tells_nothing_but_the_readings():
    run = Run(new_setup("navigation", seed=3))
    for _ in run.follow([Input(1, "forward", 1)]):
        readings = list(run.game.voyage.readings)
        bearing = readings.pop(BEARING)
        sprites, values, camera = run.game.scene(Audience.PLAYER)
        assert (list(values), camera, run.game.motion()) == (readings, None, ())
        assert sprites[0] == ("hand", 355, 140, 30 * bearing, 0, 0, 0)
        assert len(sprites) == 1 + run.game.finished
    assert [sprite[0] for sprite in run.game.scene(Audience.REVIEWER)[0]].count("mine") == 25
