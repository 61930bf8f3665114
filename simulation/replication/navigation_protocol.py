"""Gordon and Subramanian's experiment, in pieces that any worker can run."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Final, NamedTuple

import numpy as np

from simulation.analysis.statistics import Array
from simulation.games.minefield import Minefield
from simulation.games.record import new_setup
from simulation.players.navigation import controller, tabula_rasa
from simulation.players.navigation.categories import Summary
from simulation.players.navigation.episodes import fields_for, seed_for
from simulation.players.navigation.family import MEMBERS, Member, Training
from simulation.players.navigation.policy import Beeline, Chooser, sail, success_percent

PARAMETERS: Final = new_setup("navigation").parameters

BEELINE: Final = "Straight for the target"
RANDOM: Final = "Random turns"
CONTROLLER: Final = "Controller"
COINLESS: Final = "Controller without its coin"
TABULA_RASA: Final = "Tabula rasa"
BASELINES: Final = (BEELINE, RANDOM, CONTROLLER, COINLESS, TABULA_RASA)


@dataclass(frozen=True)
class Design:
    """The defaults are the paper's, where it gives one."""

    repetitions: int = 10
    lengths: tuple[int, ...] = (25, 50, 75, 100)
    tests: int = 400
    tuning_episodes: int = controller.TUNING_EPISODES
    tabula_rasa_episodes: int = tabula_rasa.TRAINING_EPISODES
    # How many sonars must be under the threshold for the focus to shift to the mines.
    sonars_needed: int = 1
    seed: int = 0

    def pieces(self) -> list["Piece"]:
        """The longest come first, so that workers finish together."""
        lengths = (None, *reversed(self.lengths))
        return [Piece(self, n + 1, length) for length in lengths for n in range(self.repetitions)]


class Score(NamedTuple):
    model: str
    # Empty for a baseline.
    sonar_summary: str
    training_episodes: int
    repetition: int
    success_percent: float
    # The controller's.
    close_cutoff: int | None = None
    far_cutoff: int | None = None


@dataclass(frozen=True)
class Piece:
    """One repetition of every model at one length of training or, with none, of the baselines."""

    design: Design
    repetition: int
    length: int | None

    def run(self) -> list[Score]:
        tests = list(self._fields("test", self.design.tests))
        return self._baselines(tests) if self.length is None else self._models(self.length, tests)

    def _models(self, length: int, tests: list[Minefield]) -> list[Score]:
        wanderer = Chooser(self._seed("train"))
        training = Training(sail(wanderer, field) for field in self._fields("train", length))
        scores = []
        for summary in Summary:
            for member in MEMBERS:
                seed = self._seed(member.label, length)
                model = training.model(member, summary, seed, self.design.sonars_needed)
                percent = success_percent(model, tests)
                scores.append(Score(member.label, summary, length, self.repetition, percent))
        return scores

    def _baselines(self, tests: list[Minefield]) -> list[Score]:
        design = self.design
        expert = controller.tuned(self._fields("train", design.tuning_episodes), self._seed("tune"))
        coinless = controller.Controller(expert.cutoffs, 0)
        coinless.draw = lambda: 0.0
        novice = tabula_rasa.TabulaRasa(self._seed(TABULA_RASA))
        for field in self._fields("train", design.tabula_rasa_episodes):
            novice.practise(field)
        novice.exploration = 0
        return [
            Score(name, "", trained, self.repetition, success_percent(policy, tests), *cutoffs)
            for name, policy, trained, cutoffs in (
                (BEELINE, Beeline(0), 0, ()),
                (RANDOM, Chooser(self._seed(RANDOM)), 0, ()),
                (CONTROLLER, expert, design.tuning_episodes, expert.cutoffs),
                (COINLESS, coinless, design.tuning_episodes, expert.cutoffs),
                (TABULA_RASA, novice, design.tabula_rasa_episodes, ()),
            )
        ]

    def _fields(self, use: str, count: int) -> Iterable[Minefield]:
        return fields_for(f"{use} {self.design.seed} {self.repetition}", PARAMETERS, count)

    def _seed(self, *purpose: object) -> int:
        return seed_for(self.design.seed, self.repetition, *purpose)


class Results:
    def __init__(self, design: Design, scores: Sequence[Score]) -> None:
        self.design = design
        self.scores = sorted(scores, key=lambda score: (score.repetition, score.training_episodes))

    def curves(self, member: Member, summary: Summary) -> Array:
        """Success in percent: a row for each repetition, and a column for each length."""
        return self._percents(member.label, summary).reshape(self.design.repetitions, -1)

    def baseline(self, name: str) -> Array:
        return self._percents(name, "")

    def _percents(self, model: str, summary: str) -> Array:
        return np.array([s.success_percent for s in self.scores if s[:2] == (model, summary)])
