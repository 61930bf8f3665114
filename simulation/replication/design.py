"""What a reproduction is: conditions to run, and the claims and figures that come of them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Final

from simulation.analysis.history import Group
from simulation.games.record import Setup, new_setup
from simulation.players.population import Strategy, Traits, population
from simulation.players.variants import STANDARD, Variant
from simulation.replication.career import Career
from simulation.replication.findings import Findings

PAPER_RUNS: Final = 100
SESSION_GAMES: Final = 20
# Reported models have seeds under 1000, in two halves. Donors of rules have seeds above them.
MOST_RUNS: Final = 500
DONOR_SEED: Final = 1000

# The one kind of model in the paper's Figure 16.
ABLATION_TRAITS: Final = Traits(Strategy.TIME_UNIFORM, alpha=0.2, temperature=0.5)

Groups = Mapping[str, Group]


@dataclass(frozen=True)
class Condition:
    """Run n has the same seed in every condition with the same `first_seed`."""

    name: str
    games: tuple[Setup, ...]
    # None for the paper's population.
    traits: Traits | None = None
    compiling: bool = True
    variant: Variant = STANDARD
    first_seed: int = 0
    # Whether each model starts with the rules of its counterpart among the donors.
    inherits: bool = False
    # None if all the games are one session.
    session_games: int | None = None

    def career(self, run: int, donor: str | None = None) -> Career:
        traits = self.traits or population(run + 1)[run]
        seed = self.first_seed + run
        return Career(traits, seed, self.games, (seed,), self.compiling, self.variant, donor)

    def with_game_length(self, ticks: int) -> "Condition":
        games = (new_setup(game.game, {**game.parameters, "ticks": ticks}) for game in self.games)
        return replace(self, games=tuple(games))


@dataclass(frozen=True)
class Reproduction:
    name: str
    title: str
    method: str
    conditions: Sequence[Condition]
    analyse: Callable[[Groups], Findings]
    # Played first, and not reported.
    donors: Condition | None = None
    # How many models of each condition have their keys and the like exported, unless asked.
    logged_runs: int = MOST_RUNS

    def with_game_length(self, ticks: int) -> "Reproduction":
        conditions = [condition.with_game_length(ticks) for condition in self.conditions]
        donors = self.donors and self.donors.with_game_length(ticks)
        return replace(self, conditions=conditions, donors=donors)


def games_of(game: str, count: int = SESSION_GAMES) -> tuple[Setup, ...]:
    return (new_setup(game),) * count
