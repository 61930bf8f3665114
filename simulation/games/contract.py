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
    name: str
    label: str
    # Physical keys, as the browser's `KeyboardEvent.code` names them.
    key_code: str
    # Games of one family share a keyboard: a key that has no effect is still recorded.
    has_effect: bool = True


class Column(NamedTuple):
    """One column of data, declared once. The codebook is made from these."""

    name: str
    type: str
    unit: str
    meaning: str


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
    stage: Callable[[Mapping[str, float]], Stage]
