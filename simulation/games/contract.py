"""What a game must provide. The loop, store, export and renderers know games only through this."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Final, NamedTuple, Protocol

from simulation.games.parameters import Parameter
from simulation.games.scene import Audience, Scene, Stage

TICKS_PER_S: Final = 30
TICK_MS: Final = 1000 / TICKS_PER_S

Measures = dict[str, float | None]


class Input(NamedTuple):
    """A control takes a value at the start of a tick. For a key, 1 is down and 0 is up."""

    tick: int
    control: str
    value: int


class Event(NamedTuple):
    tick: int
    name: str
    value: float | None = None


class Control(NamedTuple):
    """A key."""

    name: str
    label: str
    # Physical keys, as the browser's `KeyboardEvent.code` names them.
    key_code: str
    # Games of one family share a keyboard: a key that has no effect is still recorded.
    has_effect: bool = True
    # A second key that does the same.
    other_key_code: str | None = None


class Axis(NamedTuple):
    """A control that holds a whole number, which a gamepad or a model sets. At rest it is 0."""

    name: str
    label: str
    least: int
    most: int
    step: int
    # Its place among a standard gamepad's axes, and the sign of the side that gives `most`.
    gamepad_axis: int
    gamepad_sign: int = 1

    def positions(self) -> range:
        return range(self.least, self.most + 1, self.step)


class Column(NamedTuple):
    """One column of data, declared once. The codebook is made from these."""

    name: str
    type: str
    unit: str
    meaning: str


# Every game has this measure.
POINTS: Final = Column("points", "integer", "points", "The score, which never goes below 0")


class Sliding(NamedTuple):
    """The mean of a measure over a player's last so many finished games."""

    column: Column
    measure: str
    games: int


class Game(Protocol):
    """A game in progress. Its course depends on parameters, seed and inputs alone."""

    @property
    def tick(self) -> int:
        """The last tick that has run; 0 before the first."""

    @property
    def finished(self) -> bool: ...

    @property
    def points(self) -> int: ...

    def step(self, inputs: Sequence[Input]) -> Sequence[Event]:
        """Run the next tick with its inputs, in order, and return what happened in it."""

    def copy(self) -> "Game":
        """An independent copy. Live play makes several a second, so it must be cheap."""

    def state(self) -> dict[str, float]:
        """The state as one row of numbers, for per-tick tables and the digest."""

    def scene(self, audience: Audience) -> Scene: ...

    def motion(self) -> Sequence[object]:
        """What the stage's predictor starts from; empty in a game without prediction."""


class Meter(Protocol):
    """Watches one game, tick by tick, and takes its measures."""

    def observe(self, inputs: Sequence[Input], events: Sequence[Event]) -> None: ...

    def measures(self) -> Measures:
        """A mean over no events is None."""


class Staging(Protocol):
    def __call__(
        self, parameters: Mapping[str, float], audience: Audience = Audience.PLAYER
    ) -> Stage:
        """The stage for this audience's scenes. A reviewer's may be laid out differently."""


class Trace(NamedTuple):
    """What a player sensed and did in each decision cycle, for a game that has such cycles."""

    columns: tuple[Column, ...]
    # The row for the tick that has just run, or None if it ended no cycle.
    row: Callable[[Game], Sequence[float] | None]


@dataclass(frozen=True)
class Rules:
    """Everything that a game declares. A released `version` never changes its behaviour."""

    name: str
    version: int
    title: str
    controls: tuple[Control, ...]
    parameters: tuple[Parameter, ...]
    events: Mapping[str, str]
    measures: tuple[Column, ...]
    # The measures on the score screen besides points, with the label for each.
    highlights: Mapping[str, str]
    start: Callable[[Mapping[str, float], int], tuple[Game, Meter]]
    stage: Staging
    axes: tuple[Axis, ...] = ()
    trace: Trace | None = None
    sliding: tuple[Sliding, ...] = ()
    # Games that last seconds are played by the hundred, so each leads straight on to the next.
    episodic: bool = False

    def allowed_values(self) -> dict[str, range]:
        """What an input may set each key and axis to."""
        keys = {control.name: range(2) for control in self.controls}
        return keys | {axis.name: axis.positions() for axis in self.axes}
