"""Runs simulated participants, and turns each one's games into rows of an export."""

import math
from collections.abc import Collection, Generator, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, fields, replace
from itertools import starmap
from typing import Any

from app.export.entries import GameEntry, PlayerEntry
from app.export.insight import InsightRows, trace_rows
from app.export.writer import Rows, rows_of
from app.garbage import collecting_seldom
from app.jobs.sweep import ALL_CORES, Workers, sweep
from app.play_log import Edge
from app.study.steps import Block
from simulation.analysis.history import History
from simulation.errors import InputError
from simulation.games.scene import Audience
from simulation.players import roster, saving
from simulation.players.insight import insight
from simulation.players.pilot import Pilot
from simulation.players.population import Traits, population
from simulation.players.variants import STANDARD, TUNED_VALUES, Variant
from simulation.replication.career import Career, Stint, derived_seed


@dataclass(frozen=True)
class Model:
    """A career, and what to bring back from it."""

    player_id: str
    career: Career
    condition: str | None = None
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
    # Its traits, as in participants.csv.
    about: dict[str, Any]
    history: History
    # Its part of each table of an export.
    rows: dict[str, Rows]
    saved: str | None


def cohort(
    blocks: Sequence[Block],
    runs: int,
    seed: int = 0,
    *,
    model: str | None = None,
    compiling: bool = True,
    variant: Variant = STANDARD,
    shared_traits: Mapping[str, Any] | None = None,
    condition: str | None = None,
    sessions: Sequence[int] | None = None,
    first_number: int = 1,
) -> Iterator[Model]:
    """ACT-R models are from the paper's population. Each has its own seeds, wherever it is run.

    `model` plays the games for which the roster has it, and each other game gets its default.
    `sessions` has a number for each block. A model's number decides its id and its seeds, so
    cohorts that go into one export each need their own `first_number`.
    """
    if runs < 1 or not blocks:
        raise InputError("a simulation needs at least one run and one block of games")
    numbered = zip(blocks, sessions or [1] * len(blocks), strict=True)
    stints = [stint_of(block, session, model) for block, session in numbered]

    def nth(number: int, usual: Traits) -> Model:
        traits, key = replace(usual, **shared_traits or {}), (seed, number)
        career = Career(traits, derived_seed(*key, 0), stints, key, compiling, variant)
        return Model(player_id(number), career, condition)

    return starmap(nth, enumerate(population(runs), first_number))


def stint_of(block: Block, session: int = 1, model: str | None = None) -> Stint:
    """Refuses a block that no model can play alone."""
    own = model if any(each.name == model for each in roster.models_for(block.game)) else None
    ticks = 0 if block.count else block.planned_ticks()
    stint = Stint(block.setup(0), block.count or 0, ticks, session, own, block.practice)
    stint.player()
    return stint


def check_applies(
    blocks: Sequence[Block],
    model: str | None,
    compiling: bool = True,
    variant: Variant = STANDARD,
    shared_traits: Mapping[str, Any] | None = None,
) -> None:
    """Refuses a choice for `cohort` that would change none of these games."""
    games = dict.fromkeys(block.game for block in blocks)
    names = dict.fromkeys(each.name for game in games for each in roster.models_for(game))
    if model is not None and names and model not in names:
        raise InputError(f"no model named {model!r} plays here; choose from {', '.join(names)}")
    traits = [field.name for field in fields(Traits)]
    for name in shared_traits or ():
        if name not in traits:
            raise InputError(f"unknown trait {name!r}; choose from {', '.join(traits)}")
    changed = shared_traits or not compiling or variant != STANDARD
    if changed and roster.ACT_R not in [stint_of(block, model=model).player() for block in blocks]:
        raise InputError("traits and variants are for ACT-R, which plays none of these games")
    for name in variant.fixed:
        if not any(name in TUNED_VALUES.get(game, ()) for game in games):
            raise InputError(f"cannot fix {name}: none of these games has that control value")


def player_id(number: int) -> str:
    return f"model-{number:03d}"


def play_all(
    models: Iterable[Model], workers: Workers = ALL_CORES
) -> Generator[Played, None, None]:
    """Each model's results, in order. They are the same for any workers."""
    return sweep(play, models, workers)


@collecting_seldom()
def play(model: Model) -> Played:
    pilot = model.career.pilot()
    players = [stint.player() for stint in model.career.stints]
    _check_can_look_inside(model, players)
    _check_traced(model, pilot)
    history, inside = History(pilot.traits), InsightRows(model.logged)
    traces: list[Rows] = []

    def games() -> Iterator[GameEntry]:
        """One at a time, so that a long career is held only as text."""
        for number, place, run in model.career.played_by(pilot, model.traced):
            outcome, stint = run.outcome(), model.career.stints[place]
            game_id = f"{model.player_id}-game-{number:03d}"
            seen = insight(pilot) if model.inspected else None
            when = {"session": stint.session, "block": place + 1, "ticks": outcome.ticks}
            history.add({"game_number": number, **when, **outcome.measures}, seen)
            if seen:
                inside.add_game(game_id, seen)
            if number in model.traced:
                traces.append(trace_rows(game_id, insight(pilot)))
            edges = [Edge(*entry) for entry in run.inputs] if model.logged else []
            outcome = outcome if model.logged else replace(outcome, events=())
            details = {
                "condition": model.condition,
                "session": stint.session,
                "practice": stint.practice,
            }
            yield GameEntry(game_id, number, run.setup, outcome.ticks, edges, outcome, (), details)

    about: dict[str, Any] = {}
    for player in players:
        about |= player.traits
    if roster.ACT_R in players:
        about |= {**asdict(pilot.traits), "compiling": pilot.compiling}
    entry = PlayerEntry(model.player_id, "model", games(), {**about, "condition": model.condition})
    rows = rows_of(entry)
    if model.inspected:
        rows |= inside.finish(model.player_id, pilot, model.career.donor is not None)
    if traces:
        texts, counts = zip(*traces, strict=True)
        rows["trace"] = Rows("".join(texts), sum(counts))
    saved = saving.dumps(pilot) if model.saved else None
    return Played(model.player_id, model.condition, about, history, rows, saved)


def _check_can_look_inside(model: Model, players: Sequence[roster.Model]) -> None:
    other = next((player for player in players if player is not roster.ACT_R), None)
    loaded = model.career.resumed or model.career.donor
    if other and (model.inspected or model.traced or model.saved or loaded):
        raise InputError(f"{other.name} cannot be looked into, saved or continued; only ACT-R can")


def _check_traced(model: Model, pilot: Pilot) -> None:
    """In a block by time, only the games that are sure to be played can be traced."""
    sure = sum(
        max(stint.games, math.ceil(stint.ticks / stint.setup.stage(Audience.PLAYER).last_tick))
        for stint in (model.career.stints if model.traced else ())
    )
    first, last = pilot.games_played + 1, pilot.games_played + sure
    for number in model.traced:
        if not first <= number <= last:
            raise InputError(f"cannot trace game {number}: these are games {first} to {last}")
