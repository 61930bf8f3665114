"""What a reproduction is: conditions to run, and the claims and figures that come of them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Final

from simulation.analysis.history import Group
from simulation.games.record import Setup, new_setup
from simulation.players.population import Strategy, Traits, population
from simulation.players.variants import STANDARD, Variant
from simulation.replication.career import Career, Stint
from simulation.replication.findings import Findings

PAPER_RUNS: Final = 100
SESSION_GAMES: Final = 20
MOST_RUNS: Final = 1000
# Each `--seed` has its own span of seeds: two parts for reported models, then one for donors.
DONOR_SEED: Final = 2 * MOST_RUNS
SEED_SPAN: Final = 3 * MOST_RUNS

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
    # The session of each game; empty if they are all in the first.
    sessions: tuple[int, ...] = ()

    def career(self, run: int, donor: str | None = None) -> Career:
        traits = self.traits or population(run + 1)[run]
        seed = self.first_seed + run
        sessions = self.sessions or (1,) * len(self.games)
        stints = [Stint(game, session=n) for game, n in zip(self.games, sessions, strict=True)]
        return Career(traits, seed, stints, (seed,), self.compiling, self.variant, donor)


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
    # If `analyse` reads only these, nothing else is held in memory.
    measures: tuple[str, ...] | None = None

    def with_seed(self, seed: int) -> "Reproduction":
        return self._with_each(lambda c: replace(c, first_seed=c.first_seed + seed * SEED_SPAN))

    def with_game_length(self, ticks: int) -> "Reproduction":
        def cut(game: Setup) -> Setup:
            return new_setup(game.game, {**game.parameters, "ticks": ticks})

        return self._with_each(lambda c: replace(c, games=tuple(map(cut, c.games))))

    def _with_each(self, change: Callable[[Condition], Condition]) -> "Reproduction":
        donors = self.donors and change(self.donors)
        return replace(self, conditions=list(map(change, self.conditions)), donors=donors)


def games_of(game: str, count: int = SESSION_GAMES) -> tuple[Setup, ...]:
    return (new_setup(game),) * count
