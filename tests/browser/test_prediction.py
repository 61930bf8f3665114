import math
import random

import pytest

from app.bots.swarm import random_taps
from app.replay.reel import describe_stage
from simulation.games.record import Run, new_setup
from simulation.games.scene import Audience
from tests.support.prediction import PredictionWatch
from tests.support.proxy import Proxy

PREDICT = """async ([constants, edges, cases]) => {
  const { default: Predictor } = await import("/static/js/predictors/flight.js");
  const predictor = new Predictor(constants);
  return cases.map(([tick, motion, time]) =>
    predictor.predict({ tick, motion }, edges, [], time - 1e-9).sprites);
}"""


@pytest.mark.parametrize("game", ["autoturn", "youturn", "track"])
def test_the_browser_flies_the_ship_as_the_engine_does(person, server, game):
    random.seed(game)
    setup = new_setup(game, {"ticks": 1500, "thrust": 0.25, "turn_deg": 7, "respawn_ticks": 20})
    controls = [control.name for control in setup.rules.controls]
    # Two scripts at once, so that keys overlap.
    inputs = sorted(
        random_taps(controls, 1500) + random_taps(controls, 1500), key=lambda edge: edge.tick
    )
    run = Run(setup)
    states = {
        tick: (run.game.motion(), run.game.scene(Audience.PLAYER)[0]) for tick in run.follow(inputs)
    }
    # Deaths and new rectangles are the server's to announce.
    news = [e.tick for e in run.events if "death" in e.name or e.name == "rectangle"]
    spans = [(tick, tick + random.randint(1, 25)) for tick in range(1, 1470, 3)]
    spans = [(start, end) for start, end in spans if not any(start < t <= end for t in news)]
    assert sum(states[a][0][2] in range(a + 1, b + 1) for a, b in spans) > 3, "no respawns tried"

    person.page.goto(server.url)
    predicted = person.page.evaluate(
        PREDICT,
        [
            describe_stage(setup)["predictor"]["constants"],
            [list(edge) for edge in inputs],
            [[start, states[start][0], end] for start, end in spans],
        ],
    )
    for (_, end), sprites in zip(spans, predicted, strict=True):
        assert own_sprites(sprites) == pytest.approx(own_sprites(states[end][1]), abs=1e-5)


def own_sprites(sprites):
    return [
        number
        for name in ("ship", "flame", "missile")
        for shape, x, y, deg, *_ in sprites
        if shape == name and 0 <= x <= 710 and 0 <= y <= 626
        for number in (len(name), x, y, math.cos(math.radians(deg)), math.sin(math.radians(deg)))
    ]


def test_behind_a_slow_network_keys_show_at_once_and_the_ship_is_where_it_settles(
    person, server, study_name
):
    with Proxy(server.port, round_trip_ms=200) as proxy:
        person.reach_game(f"{proxy.url}/s/{server.publish(study_name, ticks=360)}")
        watch = PredictionWatch(person)
        watch.play()
    figures = watch.figures(server, study_name)
    assert figures["turns_timed"] >= 5
    assert figures["most_frames_to_show_a_turn"] <= 2
    assert figures["frames_compared"] > 200
    assert figures["share_within_1_px"] >= 0.99
    assert float(server.export(study_name)["games"][0]["round_trip_median_ms"]) >= 195
