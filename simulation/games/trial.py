"""Tries a lab's game with random keys, for the faults that would spoil its data without a sign."""

import json
import random
from collections.abc import Iterable

import orjson

from simulation.errors import InputError
from simulation.games.catalogue import add_file
from simulation.games.contract import Input, Rules
from simulation.games.game_file import blaming
from simulation.games.record import Outcome, Run, Setup, new_setup, replay
from simulation.games.scene import Audience

EDGES_PER_TICK = 0.2
# About how often live play throws a copy away when keys arrive late.
COPY_EVERY_TICKS = 7


def load_game(source: str, file_name: str) -> Rules:
    """Run a game's file, add it to the catalogue, and try it."""
    rules = add_file(source, file_name)
    setup = new_setup(rules.name, seed=1, version=rules.version)
    with blaming(file_name):
        _try(setup)
        _try_idly(setup)
    return rules


def check_storable(outcome: Outcome) -> None:
    _plain([outcome.measures, outcome.events], "measures and events")


def _try(setup: Setup) -> None:
    rules, run, chance = setup.rules, Run(setup), random.Random(1)
    game, values = run.game, list(rules.allowed_values().items())
    last_tick = setup.stage(Audience.PLAYER).last_tick
    while not game.finished:
        _expect(game.tick < last_tick, "the game to have finished by its stage's last_tick")
        tick, (control, allowed) = game.tick + 1, chance.choice(values)
        inputs = [Input(tick, control, chance.choice(allowed))] * (chance.random() < EDGES_PER_TICK)
        if tick % COPY_EVERY_TICKS == 1:
            _look(run)
            before, twin = game.state(), game.copy()
            twin.step(inputs)
            _expect(game.state() == before, "a step of a copy() to leave the original alone")
            run.step(inputs)
            _expect(game.state() == twin.state(), "a copy() to go on just as the original does")
        else:
            run.step(inputs)
        _expect(game.tick == tick, "each step() to add 1 to tick")
    outcome = run.outcome()
    _expect(
        replay(run.record()) == outcome,
        "the same seed and keys to give the same game; take all chance from the seed, and keep"
        " nothing outside the game",
    )
    _declared((event.name for event in outcome.events), rules.events, "event")
    measures = [column.name for column in rules.measures]
    _declared([*outcome.measures, *rules.highlights], measures, "measure")
    _expect(outcome.measures.get("points") == game.points >= 0, "measures() to give the points")
    _expect(isinstance(game.points, int), "points to be a whole number")
    json.dumps([outcome.measures, outcome.events], allow_nan=False)
    check_storable(outcome)


def _try_idly(setup: Setup) -> None:
    """A player who presses nothing is the commonest cause of a division by zero."""
    run = Run(setup)
    for _ in run.follow([], setup.stage(Audience.PLAYER).last_tick):
        pass
    _expect(run.game.finished, "the game to have finished by its stage's last_tick")
    check_storable(run.outcome())


def _look(run: Run) -> None:
    for audience in Audience:
        stage, scene = run.setup.stage(audience), run.game.scene(audience)
        json.dumps([scene, run.game.motion()], allow_nan=False)
        _plain([scene, run.game.motion()], "scenes")
        sprites, readings, _camera = scene
        _declared([*stage.scenery, *(sprite[0] for sprite in sprites)], stage.shapes, "shape")
        _expect(all(len(sprite) == 7 for sprite in sprites), "seven values in each sprite")
        _expect(len(readings) == len(stage.readouts), "a scene to have a value for each readout")


def _plain(value: object, what: str) -> None:
    try:
        orjson.dumps(value, default=tuple)
    except TypeError as error:
        raise InputError(
            f"expected plain numbers in {what}; use float() or int(). {error}"
        ) from None


def _declared(used: Iterable[str], declared: Iterable[str], what: str) -> None:
    for name in sorted(set(used) - set(declared)):
        raise InputError(f"expected the {what} {name!r} to be declared")


def _expect(holds: bool, what: str) -> None:
    if not holds:
        raise InputError(f"expected {what}")
