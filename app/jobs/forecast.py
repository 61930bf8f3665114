"""What a condition of a study would take and cost, from the games of its models."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from app.jobs import cohort
from app.study.definition import StudyDefinition
from app.study.endings import Ending
from app.study.pay import Reason
from app.study.steps import S_BETWEEN_GAMES, Block
from simulation.analysis.history import History
from simulation.analysis.statistics import Array
from simulation.games.catalogue import rules_for
from simulation.games.contract import TICKS_PER_S

# A second to read the outcome, a key press, and a brief countdown.
S_BETWEEN_EPISODES = 4


class Sitting(NamedTuple):
    """One model's session, played to the end."""

    games: int
    points: int
    seconds: float
    base_cents: int
    bonus_cents: int


@dataclass
class Forecast:
    """One condition. Its lists have an entry for each simulated player."""

    study: StudyDefinition
    condition: str
    # A name in the roster, for the games that have it; None for each game's default.
    model: str | None = None
    sittings: list[list[Sitting]] = field(default_factory=list)
    # For each block, the points of each game.
    points: list[list[Array]] = field(default_factory=list)

    def blocks(self) -> list[tuple[int, Block]]:
        """In the order of play, each with its session."""
        sessions = range(1, len(self.study.sessions) + 1)
        return [(s, b) for s in sessions for b in self.study.blocks(self.condition, s).values()]

    @property
    def played_by(self) -> set[str]:
        return {cohort.stint_of(b, model=self.model).player().name for _, b in self.blocks()}

    def models(self, runs: int, seed: int, **making: Any) -> Iterator[cohort.Model]:
        sessions, blocks = zip(*self.blocks(), strict=True)
        first = 1 + runs * list(self.study.conditions.cells()).index(self.condition)
        return cohort.cohort(
            blocks,
            runs,
            seed,
            condition=self.condition or None,
            sessions=sessions,
            first_number=first,
            **making,
        )

    def add(self, history: History) -> None:
        by_block = [
            np.array([(game["points"], game["ticks"]) for game in games], dtype=np.float64).T
            for _, games in groupby(history.games, lambda game: game["block"])
        ]
        self.points.append([points for points, _ in by_block])
        sittings: list[Sitting] = []
        played = zip(self.blocks(), by_block, strict=True)
        for session, blocks in groupby(played, lambda pair: pair[0][0]):
            games, points, seconds = 0, 0, self.study.expected_s(self.condition, session)
            for (_, block), (scores, ticks) in blocks:
                games, points = games + len(scores), points + int(scores.sum())
                seconds += _block_s(block, len(scores), float(ticks.sum())) - block.expected_s()
            earned = self._earnings(session, points, sittings)
            bonus = earned.get(Reason.BONUS, 0)
            sittings.append(Sitting(games, points, seconds, sum(earned.values()) - bonus, bonus))
        self.sittings.append(sittings)

    def _earnings(self, session: int, points: int, earlier: list[Sitting]) -> dict[Reason, int]:
        terms = self.study.terms(self.condition, session)
        if terms is None:
            return {}
        points += sum(sitting.points for sitting in earlier)
        paid = sum(sitting.bonus_cents for sitting in earlier)
        return terms.earnings(Ending.COMPLETED, Fraction(1), points, paid)

    def __getitem__(self, name: str) -> Array:
        """A field of `Sitting`, with a row for each model and a column for each session."""
        return np.array(self.sittings, dtype=np.float64)[:, :, Sitting._fields.index(name)]

    def curves(self) -> list[Array]:
        """Points in each block, with a row for each model.

        A block by time is cut to the games that every model reached, or its last means would be
        those of the quickest alone.
        """
        curves = []
        for block in zip(*self.points, strict=True):
            reached = min(map(len, block))
            curves.append(np.array([points[:reached] for points in block]))
        return curves


def _block_s(block: Block, games: int, ticks: float) -> float:
    """Play as long as it really was, and an allowance after each game."""
    between_s = S_BETWEEN_EPISODES if rules_for(block.game).episodic else S_BETWEEN_GAMES
    return ticks / TICKS_PER_S + games * between_s
