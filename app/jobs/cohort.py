"""Runs simulated participants through blocks of games."""

import hashlib
import multiprocessing
import signal
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from dataclasses import asdict

from app.export.entries import GameEntry, PlayerEntry
from app.play_log import Edge
from app.study.definition import Block
from simulation.players.pilot import Pilot
from simulation.players.population import Traits, population


def simulate(
    blocks: Sequence[Block], runs: int, seed: int, jobs: int, compiling: bool
) -> Iterator[PlayerEntry]:
    """Yield the models in order. Each has its own seeds, so `jobs` changes no result."""
    models = [
        (number, traits, blocks, seed, compiling)
        for number, traits in enumerate(population(runs), 1)
    ]
    if min(jobs, runs) == 1:
        yield from (_play(*model) for model in models)
        return
    with ProcessPoolExecutor(
        min(jobs, runs),
        multiprocessing.get_context("spawn"),
        initializer=signal.signal,
        initargs=(signal.SIGINT, signal.SIG_IGN),
    ) as pool:
        # Only a few results wait at a time, so memory does not grow with the number of runs.
        running: deque[Future[PlayerEntry]] = deque()
        for model in models:
            running.append(pool.submit(_play, *model))
            if len(running) > 2 * jobs:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()


def _play(
    number: int, traits: Traits, blocks: Sequence[Block], seed: int, compiling: bool
) -> PlayerEntry:
    player_id = f"model-{number:03d}"
    pilot = Pilot(traits, _seed(seed, number, 0), compiling)
    entries = []
    for game_number, block in enumerate((b for b in blocks for _ in range(b.count)), 1):
        run = pilot.play(block.setup(_seed(seed, number, game_number)))
        edges = [Edge(*entry) for entry in run.inputs]
        game_id = f"{player_id}-game-{game_number:03d}"
        entries.append(
            GameEntry(game_id, game_number, run.setup, run.game.tick, edges, run.outcome())
        )
    return PlayerEntry(player_id, "model", entries, {**asdict(traits), "compiling": compiling})


def _seed(*parts: int) -> int:
    return int.from_bytes(hashlib.sha256(repr(parts).encode()).digest()[:4]) >> 1
