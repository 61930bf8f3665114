"""How a game describes its picture. Renderers draw this and know no game.

Units are px, ticks and degrees. y grows downward and angles grow clockwise.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum

Point = tuple[float, float]


class Audience(Enum):
    PLAYER = "player"
    REVIEWER = "reviewer"


@dataclass(frozen=True)
class Text:
    """Words in a monospaced font, centred on x, with their baseline at y."""

    words: str
    x: float
    y: float
    size_px: float = 13


@dataclass(frozen=True)
class Shape:
    """Lines around an origin. A sprite's age makes a shape grow and fade, as a burst does.

    Its `texts` move and fade with it, but neither turn nor grow.
    """

    colour: str
    lines: tuple[tuple[Point, ...], ...]
    width_px: float = 2.0
    fill: str | None = None
    growth_per_tick: float = 0.0
    fade_ticks: int | None = None
    texts: tuple[Text, ...] = ()


@dataclass(frozen=True)
class Bar:
    """A box that fills in proportion to a value: from the left or, if `upright`, from below."""

    left: float
    top: float
    width_px: float
    height_px: float
    full_at: float
    upright: bool = False
    # From the first of these values to the second, the bar and its number turn yellow.
    alert: tuple[float, float] | None = None


@dataclass(frozen=True)
class Readout:
    """A value, fixed on the screen: a label with a number under it, or a bar, or both."""

    label: str
    x: float
    y: float
    bar: Bar | None = None
    # Whether the label and the number are drawn.
    printed: bool = True


@dataclass(frozen=True)
class Sound:
    """A tone that slides in pitch. `wave` is sine, square, sawtooth, triangle or noise."""

    wave: str
    from_hz: float
    to_hz: float
    duration_ms: float
    volume: float


@dataclass(frozen=True)
class Predictor:
    """Names a module in static/js/predictors, and gives it the engine's constants."""

    name: str
    constants: Mapping[str, object]


@dataclass(frozen=True)
class Stage:
    """What a game declares once for an audience. `sounds` are by event; `scenery` never moves."""

    width_px: int
    height_px: int
    # A game may finish sooner.
    last_tick: int
    shapes: Mapping[str, Shape]
    scenery: tuple[str, ...]
    readouts: tuple[Readout, ...]
    sounds: Mapping[str, Sound]
    predictor: Predictor | None = None
    # The shape that the player steers, for a viewer that draws its trail.
    avatar: str = "ship"


# Scenes are plain tuples because the loop builds and encodes 12,000 of them a second.

# shape, x, y, angle, then x and y velocity, so that a renderer can draw between ticks, and age.
Sprite = tuple[str, float, float, float, float, float, int]
# The world point at the screen's top left corner, and its velocity.
Camera = tuple[float, float, float, float]
# The sprites, one value for each of the stage's readouts, and the camera if it moves.
Scene = tuple[list[Sprite], tuple[int, ...], Camera | None]
