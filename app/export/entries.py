"""What goes into an export. People from the database and simulated models both take this form."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from app.play_log import Cause, Edge
from simulation.games.record import Outcome, Setup


class Pause(NamedTuple):
    after_tick: int
    cause: Cause
    # Up to the end of the next countdown. None if play has not resumed.
    duration_s: float | None


@dataclass(frozen=True)
class GameEntry:
    game_id: str
    game_number: int
    setup: Setup
    ticks: int
    edges: Sequence[Edge]
    # None until the game is finished.
    outcome: Outcome | None
    pauses: Sequence[Pause] = ()
    # Further columns of games.csv, by name.
    details: Mapping[str, object] = field(default_factory=dict)


@dataclass(frozen=True)
class PlayerEntry:
    player_id: str
    kind: str
    games: Iterable[GameEntry]
    # Further columns of participants.csv, by name.
    details: Mapping[str, object]
    # Their rows in the tables that only people have, by the table's name.
    journey: Mapping[str, Sequence[Mapping[str, object]]] = field(default_factory=dict)
