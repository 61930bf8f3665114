"""Cuts each person's games into stages, which are what the paper's tests compare."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from app.analysis.sample import Person, Played
from simulation.analysis.statistics import Array
from simulation.games.contract import Rules


class Stage(NamedTuple):
    """One person's games in a row, of one kind and in one session."""

    games: Sequence[Played]

    @property
    def rules(self) -> Rules:
        return self.games[0].rules

    def values(self, measure: str) -> Array:
        return np.array([played.measures.get(measure) for played in self.games], dtype=np.float64)


class Cell(NamedTuple):
    """Everyone in a condition, at one stage."""

    condition: str
    # Among the person's stages, from 0.
    place: int
    stages: list[Stage]

    @property
    def rules(self) -> Rules:
        return self.stages[0].rules

    @property
    def who(self) -> str:
        session = self.stages[0].games[0].session
        stage = f", stage {self.place + 1}" if self.place + 1 != session else ""
        who = f"{self.condition}, session" if self.condition else "Session"
        return f"{who} {session}{stage}"

    @property
    def label(self) -> str:
        return f"{self.who} ({self.rules.title})"


def stages_of(person: Person) -> list[Stage]:
    """Only in sessions that they completed, so that nobody's stage is cut short."""
    whole = (g for g in person.games if g.session in person.completed_sessions and not g.practice)
    return [Stage(list(run)) for _, run in groupby(whole, lambda g: (g.session, g.rules.name))]


def cells_of(people: Iterable[Person]) -> Iterator[Cell]:
    found = defaultdict(list)
    for person in people:
        for place, stage in enumerate(stages_of(person)):
            found[place, person.condition, stage.games[0].session, stage.rules.name].append(stage)
    return (Cell(key[1], key[0], found[key]) for key in sorted(found))
