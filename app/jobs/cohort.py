"""Runs simulated participants, and turns each one's games into rows of an export."""

from collections.abc import Collection, Generator, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from app.export.entries import GameEntry, PlayerEntry
from app.export.insight import InsightRows, trace_rows
from app.export.writer import Rows, rows_of
from app.jobs.sweep import ALL_CORES, Workers, sweep
from app.play_log import Edge
from app.study.steps import Block
from simulation.analysis.history import History
from simulation.errors import InputError
from simulation.players import saving
from simulation.players.insight import insight
from simulation.players.pilot import Pilot
from simulation.players.population import population
from simulation.players.variants import STANDARD, Variant
from simulation.replication.career import Career, derived_seed


@dataclass(frozen=True)
class Model:
    """A career, and what to bring back from it."""

    player_id: str
    career: Career
    condition: str | None = None
    # The session of each game; empty if they are all in the first.
    sessions: Sequence[int] = ()
    # Whether to write its keys and events and, with `inspected`, the other long tables.
    logged: bool = True
    # Whether to look inside it after each game.
    inspected: bool = False
    # The numbers of the games for which every event in the model is written.
    traced: Collection[int] = ()
    saved: bool = False


@dataclass(frozen=True)
class Played:
    player_id: str
    condition: str | None
    history: History
    # Its part of each table of an export.
    rows: dict[str, Rows]
    saved: str | None


def cohort(
    blocks: Sequence[Block],
    runs: int,
    seed: int = 0,
    *,
    compiling: bool = True,
    variant: Variant = STANDARD,
    shared_traits: Mapping[str, Any] | None = None,
    condition: str | None = None,
    sessions: Sequence[int] | None = None,
    first_number: int = 1,
) -> Iterator[Model]:
    """Models from the paper's population. Each has its own seeds, wherever it is run.

    `sessions` has a number for each block. A model's number decides its id and its seeds, so
    cohorts that go into one export each need their own `first_number`.
    """
    if any(block.count is None for block in blocks):
        raise InputError("a cohort's blocks must each have a count")
    games = [setup for block in blocks for setup in [block.setup(0)] * (block.count or 0)]
    by_block = zip(blocks, sessions, strict=True) if sessions else ()
    by_game = [session for block, session in by_block for _ in range(block.count or 0)]
    for number, usual in enumerate(population(runs), first_number):
        traits, key = replace(usual, **shared_traits or {}), (seed, number)
        career = Career(traits, derived_seed(*key, 0), games, key, compiling, variant)
        yield Model(player_id(number), career, condition, by_game)


def player_id(number: int) -> str:
    return f"model-{number:03d}"


def play_all(
    models: Iterable[Model], workers: Workers = ALL_CORES
) -> Generator[Played, None, None]:
    """Each model's results, in order. They are the same for any workers."""
    return sweep(play, models, workers)


def play(model: Model) -> Played:
    pilot = model.career.pilot()
    _check_traced(model, pilot)
    history, inside = History(pilot.traits), InsightRows(model.logged)
    traces: list[Rows] = []

    def games() -> Iterator[GameEntry]:
        """One at a time, so that a long career is held only as text."""
        for place, run in enumerate(model.career.played_by(pilot, model.traced)):
            number, outcome = pilot.games_played, run.outcome()
            game_id = f"{model.player_id}-game-{number:03d}"
            seen = insight(pilot) if model.inspected else None
            history.add(outcome.measures, seen)
            if seen:
                inside.add_game(game_id, seen)
            if number in model.traced:
                traces.append(trace_rows(game_id, insight(pilot)))
            edges = [Edge(*entry) for entry in run.inputs] if model.logged else []
            outcome = outcome if model.logged else replace(outcome, events=())
            session = model.sessions[place] if model.sessions else 1
            details = {"condition": model.condition, "session": session}
            yield GameEntry(game_id, number, run.setup, outcome.ticks, edges, outcome, (), details)

    about = {**asdict(pilot.traits), "compiling": pilot.compiling, "condition": model.condition}
    rows = rows_of(PlayerEntry(model.player_id, "model", games(), about))
    if model.inspected:
        rows |= inside.finish(model.player_id, pilot, model.career.donor is not None)
    if traces:
        texts, counts = zip(*traces, strict=True)
        rows["trace"] = Rows("".join(texts), sum(counts))
    saved = saving.dumps(pilot) if model.saved else None
    return Played(model.player_id, model.condition, history, rows, saved)


def _check_traced(model: Model, pilot: Pilot) -> None:
    first, last = pilot.games_played + 1, pilot.games_played + len(model.career.games)
    for number in model.traced:
        if not first <= number <= last:
            raise InputError(f"cannot trace game {number}: these are games {first} to {last}")
