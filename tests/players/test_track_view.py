import pytest

from simulation.actr.perception import Perception
from simulation.actr.scheduler import Scheduler
from simulation.games.record import Run, new_setup
from simulation.players.track_view import TrackView


def angle_between(a_deg, b_deg):
    return abs((a_deg - b_deg + 180) % 360 - 180)


@pytest.mark.parametrize("seed", range(4))
def test_a_hard_turn_is_aimed_to_bisect_the_corner_even_when_the_ship_drifts(seed):
    game = Run(new_setup("track", seed=seed)).game
    game.ship.vx += 0.3
    game.ship.vy -= 0.2
    aim_deg = TrackView(Perception(Scheduler()), "track", game).next_correction_deg()
    from_next_deg = angle_between(aim_deg, game.next.direction_deg)
    assert from_next_deg < 90
    assert angle_between(aim_deg, game.current.direction_deg + 180) == pytest.approx(from_next_deg)
