"""A player's episodes beside the models: their slope, and how often a model picks their turn."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Final, NamedTuple

import numpy as np

from simulation.analysis.statistics import Array
from simulation.errors import InputError
from simulation.games.minefield import LAST_TURN, SUCCESS
from simulation.games.navigation_rules import SUCCESS_RATE
from simulation.games.record import Record, Setup, replay
from simulation.players.navigation.categories import Summary
from simulation.players.navigation.episodes import episode_of
from simulation.players.navigation.family import M_FOCUS, M_FOCUS_DERIV, Training
from simulation.players.navigation.policy import Chooser, Episode, sign
from simulation.replication.navigation_protocol import PARAMETERS

WINDOW: Final = SUCCESS_RATE.games
# Every fifth episode is held out, so that both sets span the player's learning.
HELD_OUT_EVERY: Final = 5
UNDERSTUDIES: Final = (M_FOCUS, M_FOCUS_DERIV)
COMMONEST: Final = "Their commonest turn"
REPEAT: Final = "Their last turn again"

# The readings at a decision, to the sides that might be picked: -1 is left, 0 straight, 1 right.
Guesser = Callable[[list[int]], Sequence[int]]


def is_the_papers_task(setup: Setup) -> bool:
    """The pace is free, since the paper gives none and the models do not feel it."""
    pace = {"ticks_per_cycle": 0}
    return setup.game == "navigation" and {**setup.parameters, **pace} == {**PARAMETERS, **pace}


class Played(NamedTuple):
    game_id: str
    record: Record
    digest: str


class Agreement(NamedTuple):
    predictor: str
    # Empty for a baseline.
    sonar_summary: str
    held_out_cycles: int
    agreement_percent: float


class Person(NamedTuple):
    player_id: str
    kind: str
    # 100 or 0 for each episode.
    success: Array
    agreements: Sequence[Agreement]

    def curve(self) -> tuple[Array, Array]:
        """Each episode that ends a full window, and the success in that window."""
        sums = np.cumsum([0, *self.success])
        episodes = np.arange(float(WINDOW), len(sums))
        return episodes, (sums[WINDOW:] - sums[:-WINDOW]) / WINDOW

    def after(self, lengths: Sequence[int]) -> Array:
        """The curve at as many of these episodes as they reached."""
        return self.curve()[1][[n - WINDOW for n in lengths if n <= len(self.success)]]


@dataclass(frozen=True)
class Player:
    """Someone's finished episodes of the paper's task, in order."""

    player_id: str
    kind: str
    games: Sequence[Played]
    sonars_needed: int = 1

    def study(self) -> Person:
        for game in self.games:
            if replay(game.record).digest != game.digest:
                raise InputError(
                    f"the keys of game {game.game_id} do not give its result; export it again"
                )
        episodes = [episode_of(game.record) for game in self.games]
        success = np.array([100.0 * (episode.ending == SUCCESS) for episode in episodes])
        return Person(self.player_id, self.kind, success, agreements(episodes, self.sonars_needed))


def learning_slopes(lengths: Sequence[int], success: Array) -> Array:
    """Points of success gained in an episode, on the best line from none at episode 0.

    `success` has a column for each of the first few lengths. A free intercept would call a
    learner slow who is at the ceiling by the first of them.
    """
    episodes = np.array(lengths[: success.shape[-1]], dtype=float)
    return np.asarray(success @ episodes / (episodes @ episodes), dtype=np.float64)


def agreements(episodes: Sequence[Episode], sonars_needed: int = 1) -> list[Agreement]:
    seen = [e for number, e in enumerate(episodes, 1) if number % HELD_OUT_EVERY]
    decisions = _decisions(episodes[HELD_OUT_EVERY - 1 :: HELD_OUT_EVERY])
    if not decisions:
        return []

    def judged(name: str, summary: str, guess: Guesser) -> Agreement:
        # A tie earns the chance that a coin would have picked their turn.
        guesses = ((guess(readings), side) for readings, side in decisions)
        hits = sum((side in sides) / len(sides) for sides, side in guesses)
        return Agreement(name, summary, len(decisions), 100 * hits / len(decisions))

    training = Training(seen)
    [(commonest, _)] = Counter(side for _, side in _decisions(seen)).most_common(1)
    return [
        *(
            judged(member.label, summary, _sides(training.model(member, summary, 0, sonars_needed)))
            for member in UNDERSTUDIES
            for summary in Summary
        ),
        judged(COMMONEST, "", lambda readings: [commonest]),
        judged(REPEAT, "", lambda readings: [sign(readings[LAST_TURN])]),
    ]


def _sides(model: Chooser) -> Guesser:
    return lambda readings: [sign(turn) for turn in model.best_turns(readings)]


def _decisions(episodes: Sequence[Episode]) -> list[tuple[list[int], int]]:
    steps = (step for episode in episodes for step in pairwise(episode.readings))
    return [(before, sign(after[LAST_TURN])) for before, after in steps]
