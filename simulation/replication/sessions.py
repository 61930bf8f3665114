"""Experiment 2's conditions, and the three kinds of session that the paper makes of them."""

from typing import Final, NamedTuple

import numpy as np

from simulation.analysis.statistics import Array
from simulation.replication.design import MOST_RUNS, SESSION_GAMES, Condition, Groups, games_of

OTHER_GAME: Final = {"youturn": "track", "track": "youturn"}


def condition_name(first: str, second: str) -> str:
    return f"{first}-then-{second}"


# Models that switch have seeds of their own, or their first sessions would be copies of the rest.
CONDITIONS: Final = tuple(
    Condition(
        condition_name(first, second),
        games_of(first) + games_of(second),
        first_seed=0 if first == second else MOST_RUNS,
        sessions=(1,) * SESSION_GAMES + (2,) * SESSION_GAMES,
    )
    for first in OTHER_GAME
    for second in OTHER_GAME
)


class Sessions(NamedTuple):
    """One measure in one game."""

    # Session 1 of the models that went on with this game, and of those that then switched.
    stayers: Array
    leavers: Array
    # Session 2 after the same game, and after the other.
    continued: Array
    transfer: Array

    @property
    def first(self) -> Array:
        """Row n pools the two models with the nth traits."""
        return (self.stayers + self.leavers) / 2

    @property
    def all_first(self) -> Array:
        return np.concatenate([self.stayers, self.leavers])


def sessions(groups: Groups, game: str, measure: str) -> Sessions:
    other = OTHER_GAME[game]
    same = groups[condition_name(game, game)][measure]
    return Sessions(
        same[:, :SESSION_GAMES],
        groups[condition_name(game, other)][measure][:, :SESSION_GAMES],
        same[:, SESSION_GAMES:],
        groups[condition_name(other, game)][measure][:, SESSION_GAMES:],
    )
