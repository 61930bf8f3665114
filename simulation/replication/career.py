"""One model's run through blocks of games, as plain data that can be sent to any worker."""

import hashlib
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from simulation.errors import InputError
from simulation.games.record import Run, Setup
from simulation.players import roster, saving
from simulation.players.pilot import Pilot
from simulation.players.population import Traits
from simulation.players.variants import STANDARD, Variant


class Stint(NamedTuple):
    """Games in a row, until there have been so many games and so many ticks of play."""

    # Its own seed is not used. Each game's comes from the career and the game's number.
    setup: Setup
    games: int = 1
    ticks: int = 0
    session: int = 1
    # A name in the roster; None for the game's default.
    model: str | None = None
    practice: bool = False

    def player(self) -> roster.Model:
        model = roster.model_for(self.setup.game, self.model)
        if model.needs_person:
            raise InputError(f"{model.name} learns from a person's games, so it cannot play alone")
        return model


@dataclass(frozen=True)
class Career:
    """`traits`, and all that follows `course_key`, are for the games that ACT-R plays."""

    traits: Traits
    seed: int
    stints: Sequence[Stint]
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

    def played_by(
        self, pilot: Pilot, traced: Collection[int] = ()
    ) -> Iterator[tuple[int, int, Run]]:
        """Each game with its number, and the place of its stint."""
        others: dict[str, roster.Learner] = {}
        number = pilot.games_played
        for place, stint in enumerate(self.stints):
            model, games, ticks = stint.player(), 0, 0
            if model is not roster.ACT_R and model.name not in others:
                others[model.name] = model.start(self.seed)
            while games < stint.games or ticks < stint.ticks:
                number += 1
                setup = replace(stint.setup, seed=derived_seed(*self.course_key, number))
                if model is roster.ACT_R:
                    run = pilot.play(setup, trace=number in traced)
                else:
                    run = others[model.name].play(setup)
                games, ticks = games + 1, ticks + run.game.tick
                yield number, place, run


def derived_seed(*parts: int) -> int:
    return int.from_bytes(hashlib.sha256(repr(parts).encode()).digest()[:4]) >> 1
