"""One model's run through a list of games, as plain data that can be sent to any worker."""

import hashlib
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from simulation.games.record import Run, Setup
from simulation.players import saving
from simulation.players.pilot import Pilot
from simulation.players.population import Traits
from simulation.players.variants import STANDARD, Variant


@dataclass(frozen=True)
class Career:
    traits: Traits
    seed: int
    # Their own seeds are not used. Each game's comes from `course_key` and the game's number.
    games: Sequence[Setup]
    course_key: tuple[int, ...]
    compiling: bool = True
    variant: Variant = STANDARD
    # A saved model, whose rules and utilities this one starts with.
    donor: str | None = None
    # A saved model that plays on, with its own traits, seed and variant.
    resumed: str | None = None

    def pilot(self) -> Pilot:
        if self.resumed is not None:
            return saving.loads(self.resumed)
        rules = None if self.donor is None else saving.loads(self.donor).rules
        return Pilot(self.traits, self.seed, self.compiling, variant=self.variant, rules=rules)

    def played_by(self, pilot: Pilot, traced: Collection[int] = ()) -> Iterator[Run]:
        for setup in self.games:
            number = pilot.games_played + 1
            seed = derived_seed(*self.course_key, number)
            yield pilot.play(replace(setup, seed=seed), trace=number in traced)


def derived_seed(*parts: int) -> int:
    return int.from_bytes(hashlib.sha256(repr(parts).encode()).digest()[:4]) >> 1
