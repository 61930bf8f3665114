"""What an analysis keeps of one model's games, and of a group of models."""

from collections import defaultdict
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import Final

import numpy as np

from simulation.analysis.statistics import Array
from simulation.games.contract import Measures
from simulation.players.insight import Curve, Insight
from simulation.players.population import Traits

# The games of a session after which payoff curves are kept, and the same in a second session.
MILESTONES: Final = (1, 2, 5, 10, 20)
KEPT_GAMES: Final = frozenset((*MILESTONES, *(20 + game for game in MILESTONES)))


@dataclass
class History:
    traits: Traits
    # For each game: when it was, its measures and, if it was looked into, its `firing_measures`.
    games: list[Measures] = field(default_factory=list)
    # By game number, then by control.
    curves: dict[int, dict[str, Curve]] = field(default_factory=dict)
    # The first game's trials of the shot delay, as the setting and its payoff a second.
    delay_trials: list[tuple[float, float]] = field(default_factory=list)

    def add(self, measures: Measures, seen: Insight | None = None) -> None:
        self.games.append({**measures, **(firing_measures(seen) if seen else {})})
        if seen is None:
            return
        if len(self.games) in KEPT_GAMES:
            self.curves[len(self.games)] = seen.curves
        if len(self.games) == 1:
            delays = (sample for sample in seen.samples if sample.control == "delay")
            self.delay_trials = [(sample.setting, sample.payoff_per_s) for sample in delays]


def firing_measures(seen: Insight) -> Measures:
    return {
        "initial_firings": seen.firings.initial,
        "transferred_firings": seen.firings.transferred,
        "learned_firings": seen.firings.learned,
        "firings": sum(seen.firings),
        "rules": seen.rule_count,
        "direct_shot_share": seen.direct_shot_share,
    }


class Group:
    """The models of one condition. In every array a row is a model, in the order of adding."""

    def __init__(self, measures: Collection[str] | None = None) -> None:
        """Given `measures`, it keeps only those, and no control values."""
        self._only = measures
        self.traits: list[Traits] = []
        # Only the first model is kept whole, for the figures that show a single run.
        self.first: History
        self._measures: dict[str, list[Array]] = defaultdict(list)
        self._probabilities: dict[tuple[int, str], dict[int, Array]] = defaultdict(dict)
        self._settings: dict[tuple[int, str], Array] = {}

    def add(self, history: History) -> None:
        row = len(self.traits)
        if row == 0:
            self.first = history
        self.traits.append(history.traits)
        for name in self._only or set[str]().union(*history.games):
            values = [game.get(name) for game in history.games]
            self._measures[name].append(np.array(values, dtype=np.float64))
        if self._only:
            return
        for game, curves in history.curves.items():
            for control, curve in curves.items():
                self._probabilities[game, control][row] = np.array(curve.probabilities)
                self._settings[game, control] = np.array(curve.settings)

    def __getitem__(self, measure: str) -> Array:
        """One column for each game."""
        if measure not in self._measures:
            raise KeyError(measure)
        return np.array(self._measures[measure])

    def having(self, test: Callable[[Traits], bool], values: Array) -> Array:
        """One value for each model, blanked for those whose traits fail the test."""
        return np.where([test(traits) for traits in self.traits], values, np.nan)

    def choices(self, game: int, control: str) -> tuple[Array, Array]:
        """A control's settings, and their probabilities after a game in each model that has it."""
        rows = self._probabilities.get((game, control), {})
        return self._settings.get((game, control), np.array([])), np.array(list(rows.values()))
