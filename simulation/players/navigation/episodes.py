"""Between models, which think in cycles, and records, which hold inputs at ticks."""

import random
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import cast

from simulation.games.contract import Input
from simulation.games.minefield import LAST_SPEED, LAST_TURN, Minefield
from simulation.games.navigation import SPEED, TURN, Navigation
from simulation.games.record import Record, Run, Setup
from simulation.players.navigation.policy import Episode


def field_of(setup: Setup) -> Minefield:
    return Minefield(setup.parameters, setup.seed)


def fields_for(purpose: str, parameters: Mapping[str, float], count: int) -> Iterator[Minefield]:
    """The same minefields for the same purpose. No game's own seed is as large as theirs."""
    chance = random.Random(purpose)
    return (Minefield(parameters, 2**64 + chance.getrandbits(64)) for _ in range(count))


def seed_for(*purpose: object) -> int:
    return random.Random(repr(purpose)).getrandbits(32)


def run_of(episode: Episode, setup: Setup) -> Run:
    """The game in which the axes are set to each of the episode's actions as its cycle begins."""
    ticks = int(setup.parameters["ticks_per_cycle"])
    inputs = [
        Input(cycle * ticks + 1, axis.name, after[place])
        for cycle, (before, after) in enumerate(pairwise(episode.readings))
        for axis, place in ((TURN, LAST_TURN), (SPEED, LAST_SPEED))
        if after[place] != before[place]
    ]
    run = Run(setup)
    for _ in run.follow(inputs):
        pass
    return run


def episode_of(record: Record) -> Episode:
    run = Run(record.setup)
    game = cast(Navigation, run.game)
    readings = [game.voyage.readings]
    readings += [game.voyage.readings for _ in run.follow(record.inputs) if game.just_decided]
    return Episode(readings, game.voyage.ending)
