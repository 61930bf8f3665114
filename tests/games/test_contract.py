"""What must hold for every game."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from simulation.errors import InputError
from simulation.games.catalogue import GAME_NAMES, rules_for
from simulation.games.contract import Input
from simulation.games.record import Record, Run, new_setup, replay
from simulation.games.scene import Audience
from tests.support.strategies import KEYS, key_logs

TICKS = 300
pytestmark = pytest.mark.parametrize("game", GAME_NAMES)


def short_setup(game, seed=0):
    return new_setup(game, {"fuel": TICKS // 6} if game == "navigation" else {"ticks": TICKS}, seed)


def keys_of(game):
    return [control.name for control in rules_for(game).controls]


def for_game(game, inputs):
    names = dict(zip(KEYS, keys_of(game), strict=True))
    return [edge._replace(control=names[edge.control]) for edge in inputs]


@settings(max_examples=30)
@given(inputs=key_logs(TICKS), seed=st.integers(0, 2**31), fork=st.integers(0, TICKS - 1))
def test_a_copy_goes_on_as_the_original_would_and_leaves_it_alone(game, inputs, seed, fork):
    setup, inputs = short_setup(game, seed), for_game(game, inputs)
    run = Run(setup)
    list(run.follow(inputs, until_tick=fork))
    twin, stray = run.game.copy(), run.game.copy()
    while not stray.finished:
        stray.step([Input(stray.tick + 1, key, stray.tick % 2) for key in keys_of(game)])
    for tick in run.follow(inputs):
        twin.step([edge for edge in inputs if edge.tick == tick])
        assert twin.state() == run.game.state()
        assert twin.scene(Audience.PLAYER) == run.game.scene(Audience.PLAYER)
    assert run.outcome() == replay(Record(setup, inputs))


@settings(max_examples=30)
@given(inputs=key_logs(TICKS))
def test_a_game_shows_and_reports_only_what_it_declares(game, inputs):
    setup, inputs = short_setup(game), for_game(game, inputs)
    rules, stage = setup.rules, setup.stage(Audience.REVIEWER)
    run = Run(setup)
    for _ in run.follow(inputs):
        sprites, values, _camera = run.game.scene(Audience.REVIEWER)
        assert {sprite[0] for sprite in sprites} <= stage.shapes.keys()
        assert len(values) == len(stage.readouts)
        assert run.game.points >= 0
    outcome = run.outcome()
    assert outcome.ticks <= stage.last_tick if rules.episodic else outcome.ticks == stage.last_tick
    assert {event.name for event in outcome.events} | stage.sounds.keys() <= rules.events.keys()
    assert list(outcome.measures) == [column.name for column in rules.measures]
    assert rules.highlights.keys() <= outcome.measures.keys()
    assert outcome.measures.get("deaths", 0) == sum("death" in e.name for e in outcome.events)


RELEASED_DIGESTS = {
    "autoturn": "38820411a8cca333",
    "youturn": "36b462ef0b0647f3",
    "track": "40f27355b2327d15",
    "navigation": "ac54aa01813f2039",
}


def test_version_1_of_the_rules_never_changes(game):
    chance = random.Random(1)
    inputs = [
        Input(tick, key, int(chance.random() < 0.3))
        for tick in range(1, 5401, 3)
        for key in keys_of(game)
        if chance.random() < 0.5
    ]
    setup = new_setup(game, seed=7)
    assert (setup.rules_version, replay(Record(setup, inputs)).digest) == (
        1,
        RELEASED_DIGESTS[game],
    )


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"thrsut": 1}, "unknown parameter 'thrsut'"),
        ({"thrust": -1}, "thrust must be a number from 0 to 5"),
        ({"thrust": float("nan")}, "thrust must be a number"),
        ({"ticks": 1.5}, "ticks must be a whole number"),
        ({"ticks": float("inf")}, "ticks must be a whole number"),
    ],
)
def test_a_bad_parameter_is_named(game, parameters, message):
    if game == "navigation":
        names = {"thrust": "drift", "ticks": "fuel"}
        parameters = {names.get(name, name): value for name, value in parameters.items()}
        message = message.replace("thrust", "drift").replace("ticks", "fuel").replace("5", "40")
    with pytest.raises(InputError, match=message):
        new_setup(game, parameters)


def test_rules_from_a_later_release_are_refused(game):
    with pytest.raises(InputError, match="version 99"):
        rules_for(game, 99)
