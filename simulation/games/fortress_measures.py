"""The measures of a Space Fortress game. The paper names them; the definitions are ours."""

from collections.abc import Sequence
from typing import Final

from simulation.games.contract import TICK_MS, TICKS_PER_S, Column, Event, Input, Measures
from simulation.games.flight_measures import FLIGHT_COLUMNS, SCORE_COLUMNS, FlightMeter, Mean
from simulation.games.fortress import Fortress

COLUMNS: Final = (
    *SCORE_COLUMNS,
    Column("kills", "integer", "count", "Fortresses destroyed"),
    Column("outer_deaths", "integer", "count", "Deaths at the outer hexagon"),
    Column("inner_deaths", "integer", "count", "Deaths at the inner hexagon"),
    Column("shell_deaths", "integer", "count", "Deaths by a shell"),
    Column("shots", "integer", "count", "Missiles launched; a press while dead is not a shot"),
    Column("resets", "integer", "count", "Hits that came too soon and reset the vulnerability"),
    Column("misses", "integer", "count", "Missiles that left the screen"),
    Column(
        "aim_deg",
        "number",
        "degrees",
        "Mean absolute angle between the ship's heading and the fortress as a shot leaves",
    ),
    Column(
        "intershot_ms",
        "number",
        "ms",
        "Mean time between consecutive shots with no other key press, death or kill between them,"
        " leaving out double shots: pairs closer than the hit gap (250 ms)",
    ),
    Column("distance_px", "number", "px", "Mean distance to the fortress while the ship is alive"),
    Column(
        "thrust_distance_px",
        "number",
        "px",
        "Mean distance to the fortress after a thrust's first tick",
    ),
    *FLIGHT_COLUMNS,
    Column("first_kill_s", "number", "s", "Time of the first kill in this game"),
)

COUNTED_EVENTS: Final = {
    "kills": "kill",
    "outer_deaths": "outer_death",
    "inner_deaths": "inner_death",
    "shell_deaths": "shell_death",
    "shots": "shot",
    "resets": "reset",
    "misses": "miss",
}


class FortressMeter:
    def __init__(self, game: Fortress) -> None:
        self.game = game
        self.flight = FlightMeter(game.ship)
        self.aim_deg = Mean()
        self.intershot_ms = Mean()
        self.distance_px = Mean()
        self.thrust_distance_px = Mean()
        self.first_kill_s: float | None = None
        # The last shot, while nothing has come after it that would spoil an interval.
        self.last_shot_tick: int | None = None

    def observe(self, inputs: Sequence[Input], events: Sequence[Event]) -> None:
        game = self.game
        if self.flight.observe(game.tick, events):
            self.thrust_distance_px.add(game.distance_px)
        if game.ship.alive:
            self.distance_px.add(game.distance_px)
        if inputs or events:
            self._observe_shooting(inputs, events)

    def _observe_shooting(self, inputs: Sequence[Input], events: Sequence[Event]) -> None:
        # Shots come first among a tick's events, in the order of the presses that made them.
        shots = [event.value for event in events if event.name == "shot"]
        for edge in inputs:
            if edge.value and edge.control != "fire":
                self.last_shot_tick = None
            elif edge.value and shots:
                self._count_shot(shots.pop(0) or 0.0)
        for event in events:
            if event.name == "kill":
                self.last_shot_tick = None
                if self.first_kill_s is None:
                    self.first_kill_s = event.tick / TICKS_PER_S
        if not self.game.ship.alive:
            self.last_shot_tick = None

    def _count_shot(self, aim_error_deg: float) -> None:
        game = self.game
        self.aim_deg.add(aim_error_deg)
        if self.last_shot_tick is not None:
            gap_ticks = game.tick - self.last_shot_tick
            if gap_ticks >= game.arena.hit_gap_ticks:
                self.intershot_ms.add(gap_ticks * TICK_MS)
        self.last_shot_tick = game.tick

    def measures(self) -> Measures:
        counts = self.flight.event_counts
        measures: Measures = {
            **self.flight.measures(),
            **{column: counts[event] for column, event in COUNTED_EVENTS.items()},
            "aim_deg": self.aim_deg.value(),
            "intershot_ms": self.intershot_ms.value(),
            "distance_px": self.distance_px.value(),
            "thrust_distance_px": self.thrust_distance_px.value(),
            "first_kill_s": self.first_kill_s,
        }
        return {column.name: measures[column.name] for column in COLUMNS}
