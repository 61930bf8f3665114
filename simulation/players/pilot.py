"""One simulated person, who plays game after game and keeps what they learn."""

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Final

from simulation.actr.controller import Control
from simulation.actr.mind import Mind
from simulation.actr.rule import Rule
from simulation.errors import InputError
from simulation.games.record import Run, Setup
from simulation.players.cockpit import SCORE, Cockpit
from simulation.players.instructions import COMMON_FACTS, instructions
from simulation.players.interpreter import innate_rules
from simulation.players.population import TYPICAL, Traits
from simulation.players.variants import (
    STANDARD,
    TUNED_VALUES,
    Feedback,
    Tuning,
    Variant,
    settings_for,
)

PLAYABLE: Final = frozenset(instructions(TYPICAL.strategy))


@contextmanager
def _collector_paused() -> Iterator[None]:
    """A game makes thousands of lasting objects, and collecting meanwhile took 20% of its time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


class Pilot:
    def __init__(
        self,
        traits: Traits,
        seed: int,
        compiling: bool = True,
        *,
        variant: Variant = STANDARD,
        rules: Sequence[Rule] | None = None,
    ) -> None:
        """With another pilot's `rules`, it starts out with that one's rules and utilities."""
        self.traits = traits
        self.seed = seed
        self.compiling = compiling
        self.variant = variant
        self.games_played = 0
        self._instructions = instructions(traits.strategy)
        operators = [fact for told in self._instructions.values() for fact in told.operators]
        settings = settings_for(traits, compiling, variant)
        own_rules = innate_rules() if rules is None else [rule.copy() for rule in rules]
        self.mind = Mind(settings, own_rules, [*COMMON_FACTS, *operators], f"{seed}")

    @property
    def rules(self) -> Sequence[Rule]:
        return self.mind.procedural.rules

    @property
    def game(self) -> str:
        """The game that it played last; empty before the first."""
        return self.mind.procedural.task

    def play(self, setup: Setup, *, trace: bool = False) -> Run:
        """Play one whole game. With `trace`, the model's events are kept for `insight`."""
        if setup.game not in PLAYABLE:
            games = ", ".join(sorted(PLAYABLE))
            raise InputError(f"the model cannot play {setup.game}; it has instructions for {games}")
        mind = self.mind
        self.games_played += 1
        # Each game has its own stream of chance, so a saved model needs no generator's state.
        mind.noise.reseed(f"{self.seed}/{self.games_played}")
        mind.begin_episode(trace)
        if setup.game != self.game:
            self.take_up(setup.game)
        for slot, value in self.fixed_values().items():
            mind.goal.put(slot, value)
        mind.goal.put("state", "new-game")
        run = Run(setup)
        with _collector_paused():
            Cockpit(mind, run, self.variant.feedback).fly()
        return run

    def take_up(self, game: str) -> None:
        """Turn to a game. Learned rules are kept, and every control value starts anew."""
        self.mind.procedural.task = game
        fixed = self.fixed_values()
        controls = self._instructions[game].controls
        self.mind.controller.track([self._judged(c) for c in controls if c.slot not in fixed])

    def fixed_values(self) -> dict[str, float]:
        """The values in the goal that are not being tuned in the present game."""
        tuned = TUNED_VALUES[self.game] if self.variant.tuning is Tuning.DONE else {}
        chosen = {**tuned, **self.variant.fixed}
        told = self._instructions[self.game]
        held = {c.slot: float(chosen[c.slot]) for c in told.controls if c.slot in chosen}
        return {**told.thresholds, **held}

    def _judged(self, control: Control) -> Control:
        if self.variant.tuning is Tuning.OFF:
            # With no feedback the payoff stays flat, and so every choice is equally likely.
            return control._replace(good="", bad="")
        if self.variant.feedback is not Feedback.FEATURES:
            return control._replace(good=SCORE, bad="")
        return control
