"""AutoTurn and YouTurn as the contract sees them, with their look and sound."""

from collections.abc import Mapping
from functools import partial
from typing import Final

from simulation.games import flight, flight_look, fortress, fortress_measures
from simulation.games.contract import Game, Meter, Rules
from simulation.games.flight_look import EXPLOSION, GREEN, YELLOW
from simulation.games.fortress import Arena, Fortress
from simulation.games.geometry import Hexagon
from simulation.games.scene import Audience, Bar, Predictor, Readout, Shape, Sound, Stage

SHAPES: Final = {
    **flight_look.SHAPES,
    "fortress": Shape(
        YELLOW,
        (
            ((0, 0), (36, 0)),
            ((0, -18), (18, -18), (18, 18), (0, 18)),
        ),
    ),
    "burst": flight_look.burst(YELLOW),
    "missile": Shape("#ffffff", (((-20, 0), (5, 0)), ((0, 4), (5, 0), (0, -4)))),
    "shell": Shape("#ff4d4d", (((-8, 0), (0, -5), (12, 0), (0, 5), (-8, 0)),), fill="#5c1414"),
}

SOUNDS: Final = {
    "shot": Sound("square", 880, 320, 70, 0.08),
    "hit": Sound("triangle", 520, 780, 70, 0.3),
    "reset": Sound("sawtooth", 220, 90, 220, 0.2),
    "shell": Sound("sawtooth", 160, 420, 160, 0.15),
    "kill": Sound("noise", 3200, 160, 550, 0.5),
    "outer_death": EXPLOSION,
    "inner_death": EXPLOSION,
    "shell_death": EXPLOSION,
}


def _start(auto_turn: bool, parameters: Mapping[str, float], seed: int) -> tuple[Game, Meter]:
    game = Fortress(Arena(parameters, auto_turn))
    return game, fortress_measures.FortressMeter(game)


def _outline(hexagon: Hexagon) -> Shape:
    return Shape(GREEN, ((*hexagon.corners, hexagon.corners[0]),))


def _stage(
    auto_turn: bool, parameters: Mapping[str, float], audience: Audience = Audience.PLAYER
) -> Stage:
    arena = Arena(parameters, auto_turn)
    gun = {
        "target": (arena.x, arena.y),
        "reach_px": arena.missile_reach_px,
        "missile_speed": arena.missile_speed,
    }
    full = max(1, arena.kill_vulnerability - 1)
    return Stage(
        width_px=flight.SCREEN_WIDTH_PX,
        height_px=flight.SCREEN_HEIGHT_PX,
        last_tick=arena.handling.last_tick,
        shapes={**SHAPES, "outer": _outline(arena.outer), "inner": _outline(arena.inner)},
        scenery=("outer", "inner"),
        readouts=(
            Readout("Points", 275, 548),
            Readout("Vulnerability", 435, 548, Bar(380, 591, 110, 5, full, alert=(full, 10**9))),
        ),
        sounds=SOUNDS,
        predictor=Predictor(
            "flight",
            {
                **arena.handling.constants(),
                "faces": (arena.x, arena.y) if auto_turn else None,
                "gun": gun,
            },
        ),
    )


def _rules(name: str, title: str, auto_turn: bool) -> Rules:
    return Rules(
        name=name,
        version=1,
        title=title,
        controls=flight.controls(turns=not auto_turn, fires=True),
        parameters=fortress.PARAMETERS,
        events=fortress.EVENTS,
        measures=fortress_measures.COLUMNS,
        highlights={"kills": "Fortresses", "deaths": "Ships lost", "shots": "Shots"},
        start=partial(_start, auto_turn),
        stage=partial(_stage, auto_turn),
    )


AUTOTURN: Final = _rules("autoturn", "Space Fortress: AutoTurn", auto_turn=True)
YOUTURN: Final = _rules("youturn", "Space Fortress: YouTurn", auto_turn=False)
