"""Figures as data, and the two kinds of panel that most of them are made of."""

from collections.abc import Callable, Mapping, Sequence
from enum import Enum, auto
from typing import Final, NamedTuple

import numpy as np

from simulation.analysis.history import MILESTONES, Group
from simulation.analysis.statistics import Array, mean, standard_deviation

TITLES: Final = {"autoturn": "AutoTurn", "youturn": "YouTurn", "track": "Space Track"}
CONTROL_LABELS: Final = {
    "delay": "Shot delay (clock ticks)",
    "aim": "Aim threshold (degrees)",
    "time-to-outer": "Time to the outer hexagon (s)",
    "distance": "Share of the way to the outer hexagon",
    "thrust-ms": "Thrust duration (ms)",
    "thrust-angle": "Thrust angle (degrees)",
    "speed": "Speed (px a tick)",
    "press-point": "Press point (px)",
    "stop-angle": "Stop angle (degrees)",
}


class Mark(Enum):
    LINE = auto()
    DASHES = auto()
    DOTS = auto()
    BARS = auto()


class Series(NamedTuple):
    label: str
    x: Array | Sequence[str]
    y: Array
    # Drawn on each side of y.
    spread: Array | None = None
    mark: Mark = Mark.LINE


class Panel(NamedTuple):
    title: str
    x_label: str
    y_label: str
    series: Sequence[Series]
    # Whether the series are steps along a scale, and so are shades and not distinct colours.
    ordered: bool = False
    from_zero: bool = False


class Figure(NamedTuple):
    name: str
    title: str
    caption: str
    panels: Sequence[Panel]
    same_scale: bool = False


def curve(
    label: str, values: Array, spread: Callable[[Array], Array] | None = standard_deviation
) -> Series:
    """The mean over models in each game."""
    games = np.arange(1.0, values.shape[1] + 1)
    return Series(label, games, mean(values), spread(values) if spread else None)


def by_game(title: str, y_label: str, *series: Series, ordered: bool = False) -> Panel:
    return Panel(title, "Game", y_label, series, ordered)


def choice_panel(
    title: str,
    group: Group,
    control: str,
    games: Sequence[int] = MILESTONES,
    labels: Mapping[int, str] | None = None,
) -> Panel:
    """How likely each setting is after some games, on average over the models."""
    series = []
    for game in games:
        settings, probabilities = group.choices(game, control)
        if len(settings):
            label = labels[game] if labels else f"Game {game}"
            series.append(Series(label, settings, mean(probabilities)))
    return Panel(
        title, CONTROL_LABELS[control], "Probability", series, ordered=True, from_zero=True
    )
