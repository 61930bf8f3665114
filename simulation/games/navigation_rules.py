"""Navigation as the contract sees it, with its measures and its trace."""

from collections.abc import Mapping, Sequence
from typing import Final, cast

from simulation.games import minefield, navigation, navigation_look
from simulation.games.contract import (
    POINTS,
    Column,
    Event,
    Game,
    Input,
    Measures,
    Meter,
    Rules,
    Sliding,
    Trace,
)
from simulation.games.geometry import length
from simulation.games.minefield import (
    LAST_SPEED,
    LAST_TURN,
    MINE_HIT,
    OUT_OF_FUEL,
    SUCCESS,
    Minefield,
    Voyage,
)
from simulation.games.navigation import Helm, Navigation
from simulation.games.sonar import CLEAR, SEGMENTS

EVENTS: Final = {
    SUCCESS: "The vehicle reached the target",
    MINE_HIT: "The vehicle touched a mine",
    OUT_OF_FUEL: "The fuel ran out",
}
COLUMNS: Final = (
    POINTS,
    *(Column(name, "integer", "0 or 1", meaning) for name, meaning in EVENTS.items()),
    Column("cycles", "integer", "count", "Decision cycles, each of which used one unit of fuel"),
    Column("path_length", "number", "units", "How far the vehicle travelled"),
    Column("final_range", "number", "units", "True distance to the target's centre at the end"),
    Column("least_sonar", "integer", "units", "The lowest sonar reading at any decision"),
    Column("turn_size_deg", "number", "degrees", "Mean unsigned turn in a decision cycle"),
)
SUCCESS_RATE: Final = Sliding(
    Column("success_last_10", "number", "share", "Success in this episode and the nine before it"),
    SUCCESS,
    10,
)
TRACE_COLUMNS: Final = (
    Column("cycle", "integer", "count", "From 1. The sensors are those shown before its action"),
    *(
        Column(f"sonar_{n}", "integer", "units", f"Wedge {n}, where 0 is leftmost; 220 is clear")
        for n in range(SEGMENTS)
    ),
    Column("bearing", "integer", "hours", "To the target, from -5 to 6; 0 is ahead, 3 is right"),
    Column("range", "integer", "units", "To the target's centre"),
    Column("fuel", "integer", "cycles", "Fuel left"),
    Column("last_turn_deg", "integer", "degrees", "The turn in the cycle before"),
    Column("last_speed", "integer", "units/cycle", "The speed in the cycle before"),
    Column("turn_deg", "integer", "degrees", "The turn chosen; positive is to the right"),
    Column("speed", "integer", "units/cycle", "The speed chosen"),
    Column("x", "number", "units", "Before the action, from the field's left side. Not shown"),
    Column("y", "number", "units", "Before the action, from the field's near side. Not shown"),
    Column("heading_deg", "integer", "degrees", "Before the action, clockwise from y. Not shown"),
)


class NavigationMeter:
    def __init__(self, game: Navigation) -> None:
        self.game = game
        self.path_length = 0.0
        self.least_sonar = CLEAR
        self.turned_deg = 0

    def observe(self, inputs: Sequence[Input], events: Sequence[Event]) -> None:
        if self.game.just_decided:
            before, after = self.game.before, self.game.voyage
            self.path_length += length(after.x - before.x, after.y - before.y)
            self.least_sonar = min(self.least_sonar, *before.readings[:SEGMENTS])
            self.turned_deg += abs(after.readings[LAST_TURN])

    def measures(self) -> Measures:
        voyage = self.game.voyage
        return {
            "points": self.game.points,
            **{name: int(voyage.ending == name) for name in EVENTS},
            "cycles": voyage.cycle,
            "path_length": self.path_length,
            "final_range": voyage.distance_left(),
            "least_sonar": self.least_sonar,
            "turn_size_deg": self.turned_deg / voyage.cycle if voyage.cycle else None,
        }


def _start(parameters: Mapping[str, float], seed: int) -> tuple[Game, Meter]:
    game = Navigation(Voyage(Minefield(parameters, seed)), Helm())
    return game, NavigationMeter(game)


def _trace_row(game: Game) -> Sequence[float] | None:
    episode = cast(Navigation, game)
    if not episode.just_decided:
        return None
    before, after = episode.before, episode.voyage
    action = after.readings[LAST_TURN], after.readings[LAST_SPEED]
    pose = round(before.x, 2), round(before.y, 2), before.heading_deg
    return (after.cycle, *before.readings, *action, *pose)


NAVIGATION: Final = Rules(
    name="navigation",
    version=1,
    title="NRL Navigation",
    controls=navigation.CONTROLS,
    parameters=minefield.PARAMETERS,
    events=EVENTS,
    measures=COLUMNS,
    highlights={"cycles": "Fuel used"},
    start=_start,
    stage=navigation_look.stage,
    axes=(navigation.TURN, navigation.SPEED),
    trace=Trace(TRACE_COLUMNS, _trace_row),
    sliding=(SUCCESS_RATE,),
    episodic=True,
)
