"""Space Track as the contract sees it, with its measures, look and sound."""

from collections.abc import Mapping, Sequence
from typing import Final

from simulation.games import flight, flight_look, track
from simulation.games.contract import Column, Event, Game, Input, Measures, Meter, Rules
from simulation.games.flight_measures import FLIGHT_COLUMNS, SCORE_COLUMNS, FlightMeter
from simulation.games.scene import Audience, Predictor, Readout, Shape, Sound, Stage
from simulation.games.track import Course, Track

COLUMNS: Final = (
    *SCORE_COLUMNS,
    Column("rectangles", "integer", "count", "Rectangles cleared"),
    *FLIGHT_COLUMNS,
)


class TrackMeter:
    def __init__(self, game: Track) -> None:
        self.game = game
        self.flight = FlightMeter(game.ship)

    def observe(self, inputs: Sequence[Input], events: Sequence[Event]) -> None:
        self.flight.observe(self.game.tick, events)

    def measures(self) -> Measures:
        measures: Measures = {**self.flight.measures(), "rectangles": self.game.cleared}
        return {column.name: measures[column.name] for column in COLUMNS}


def _start(parameters: Mapping[str, float], seed: int) -> tuple[Game, Meter]:
    game = Track(Course(parameters, seed))
    return game, TrackMeter(game)


def _stage(parameters: Mapping[str, float], audience: Audience = Audience.PLAYER) -> Stage:
    handling = flight.Handling(parameters)
    half = parameters["width_px"] / 2
    far = parameters["segment_px"] + half
    outline = (((-half, -half), (far, -half), (far, half), (-half, half), (-half, -half)),)
    return Stage(
        width_px=flight.SCREEN_WIDTH_PX,
        height_px=flight.SCREEN_HEIGHT_PX,
        last_tick=handling.last_tick,
        shapes={
            **flight_look.SHAPES,
            "current": Shape(flight_look.GREEN, outline),
            "next": Shape("#1f8a45", outline),
        },
        scenery=(),
        readouts=(Readout("Points", 355, 568),),
        sounds={
            "rectangle": Sound("triangle", 520, 1040, 140, 0.3),
            "death": flight_look.EXPLOSION,
        },
        predictor=Predictor("flight", {**handling.constants(), "faces": None, "gun": None}),
    )


TRACK: Final = Rules(
    name="track",
    version=1,
    title="Space Track",
    controls=flight.controls(turns=True, fires=False),
    parameters=track.PARAMETERS,
    events=track.EVENTS,
    measures=COLUMNS,
    highlights={"rectangles": "Rectangles", "deaths": "Ships lost"},
    start=_start,
    stage=_stage,
)
