"""What is kept of a game besides its record: when each edge happened, and how play went."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from simulation.games.contract import Input


class Edge(NamedTuple):
    """An input with its evidence. Times count from the start of the game, without its pauses."""

    tick: int
    control: str
    value: int
    browser_ms: float | None = None
    arrival_ms: float | None = None
    # "moved": its own tick was not open, so it took the next open one. "forced": a pause let go.
    flag: str = ""

    def input(self) -> Input:
        return Input(self.tick, self.control, self.value)


@dataclass(slots=True)
class Evidence:
    """How well the browser, the network and the server kept up over a span of play."""

    round_trips_ms: list[float] = field(default_factory=list)
    late_edges: int = 0
    drawn_frames: int = 0
    drawn_ms: float = 0
    longest_frame_ms: float = 0
    server_overruns: int = 0

    @classmethod
    def over(cls, spans: Sequence["Evidence"]) -> "Evidence":
        return cls(
            [ms for span in spans for ms in span.round_trips_ms],
            sum(span.late_edges for span in spans),
            sum(span.drawn_frames for span in spans),
            sum(span.drawn_ms for span in spans),
            max((span.longest_frame_ms for span in spans), default=0),
            sum(span.server_overruns for span in spans),
        )


class Cause(StrEnum):
    """Why a stretch of play ended."""

    FINISHED = "finished"
    # The player's doing.
    REQUESTED = "requested"
    HIDDEN = "hidden"
    BLUR = "blur"
    RELOAD = "reload"
    # Not the player's doing.
    NETWORK = "network"
    FROZEN = "frozen"
    SHUTDOWN = "shutdown"
    STORAGE = "storage"
    FAULT = "fault"

    @property
    def voluntary(self) -> bool:
        return self in (Cause.REQUESTED, Cause.HIDDEN, Cause.BLUR, Cause.RELOAD)
