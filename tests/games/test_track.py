import math
from itertools import pairwise

import pytest

from simulation.games.geometry import turn_deg
from simulation.games.record import Run, new_setup
from simulation.games.scene import Audience
from simulation.games.track import Course


def course(seed):
    return Course(new_setup("track").parameters, seed)


def test_segments_join_and_turn_30_to_150_degrees_to_either_side():
    track = course(1)
    pairs = list(pairwise(track.rectangle(index) for index in range(500)))
    turns = [turn_deg(a.direction_deg, b.direction_deg) for a, b in pairs]
    assert [math.dist((a.x, a.y), (b.x, b.y)) for a, b in pairs] == pytest.approx([363] * 499)
    assert 30 <= min(map(abs, turns)) < 33 and 147 < max(map(abs, turns)) <= 150
    assert 200 < sum(turn > 0 for turn in turns) < 300
    assert course(2).rectangle(0).direction_deg != track.rectangle(0).direction_deg


def test_flying_on_past_a_corner_dies_and_starts_the_rectangle_again():
    square = {"ticks": 90, "start_speed": 7, "least_turn_deg": 90, "most_turn_deg": 90}
    run = Run(new_setup("track", square, seed=3))
    list(run.follow([]))
    # The far wall is 363 + 55 px away.
    assert [(event.tick, event.name) for event in run.events] == [(60, "death")]
    state = run.game.state()
    assert math.hypot(state["ship_x"], state["ship_y"]) == pytest.approx(7)
    assert run.outcome().measures["raw_points"] == -100


def test_leaving_a_rectangle_inside_the_next_clears_it():
    straight = {"ticks": 120, "start_speed": 7, "least_turn_deg": 0, "most_turn_deg": 0}
    run = Run(new_setup("track", straight))
    list(run.follow([]))
    assert [event.tick for event in run.events] == [60, 112]
    measures = run.outcome().measures
    assert (measures["rectangles"], measures["points"], measures["deaths"]) == (2, 50, 0)


@pytest.mark.parametrize("seed", range(5))
def test_the_view_moves_smoothly_and_keeps_the_ship_in_sight(seed):
    run = Run(new_setup("track", {"ticks": 3000}, seed))
    game, ship = run.game, run.game.ship
    while not game.finished:
        # Steered by hand towards the middle of the next segment, by way of the corner.
        corner = game.next
        near = math.dist((ship.x, ship.y), (corner.x, corner.y)) < 4
        if near or game.tick == 0:
            heading = corner if near else game.current
            ship.vx, ship.vy = 4 * heading.along_x, 4 * heading.along_y
        run.step()
        x, y, vx, vy = game.scene(Audience.PLAYER)[2]
        assert 18 < ship.x - x < 710 - 18 and 18 < ship.y - y < 626 - 18
        assert math.hypot(vx, vy) < 15
    assert game.cleared > 25
