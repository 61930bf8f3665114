"""Runs simulated participants, and turns each one's games into rows of an export."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace

from app.export.entries import GameEntry, PlayerEntry
from app.export.insight import InsightRows
from app.export.writer import Rows, rows_of
from app.play_log import Edge
from app.study.steps import Block
from simulation.analysis.history import History
from simulation.players import saving
from simulation.players.insight import insight
from simulation.players.population import population
from simulation.players.variants import STANDARD, Variant
from simulation.replication.career import Career, derived_seed


@dataclass(frozen=True)
class Model:
    """A career, and what to bring back from it."""

    player_id: str
    career: Career
    condition: str | None = None
    # None if all the games are one session.
    session_games: int | None = None
    # Whether to write its keys and events and, with `inspected`, the other long tables.
    logged: bool = True
    # Whether to look inside it after each game.
    inspected: bool = False
    saved: bool = False


@dataclass(frozen=True)
class Played:
    player_id: str
    rows: dict[str, Rows]
    # It has no games unless the model was inspected.
    history: History
    saved: str | None


def cohort(
    blocks: Sequence[Block],
    runs: int,
    seed: int,
    compiling: bool = True,
    variant: Variant = STANDARD,
) -> Iterator[Model]:
    """Models from the paper's population. Each has its own seeds, wherever it is run."""
    games = [setup for block in blocks for setup in [block.setup(0)] * block.count]
    for number, traits in enumerate(population(runs), 1):
        key = (seed, number)
        career = Career(traits, derived_seed(*key, 0), games, key, compiling, variant)
        yield Model(player_id(number), career)


def player_id(number: int) -> str:
    return f"model-{number:03d}"


def play(model: Model) -> Played:
    pilot = model.career.pilot()
    history, inside, entries = History(pilot.traits), InsightRows(model.logged), []
    for run in model.career.played_by(pilot):
        number, outcome = pilot.games_played, run.outcome()
        game_id = f"{model.player_id}-game-{number:03d}"
        if model.inspected:
            seen = insight(pilot)
            history.add(outcome.measures, seen)
            inside.add_game(game_id, seen)
        edges = [Edge(*entry) for entry in run.inputs] if model.logged else []
        outcome = outcome if model.logged else replace(outcome, events=())
        session = 1 + (number - 1) // (model.session_games or number)
        details = {"condition": model.condition, "session": session}
        entries.append(
            GameEntry(game_id, number, run.setup, outcome.ticks, edges, outcome, (), details)
        )
    about = {**asdict(pilot.traits), "compiling": pilot.compiling, "condition": model.condition}
    rows = rows_of(PlayerEntry(model.player_id, "model", entries, about))
    if model.inspected:
        rows |= inside.finish(model.player_id, pilot, model.career.donor is not None)
    return Played(model.player_id, rows, history, saving.dumps(pilot) if model.saved else None)
