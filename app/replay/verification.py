"""Replays stored games, and holds each against the result that was stored when it was played."""

import math
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, zip_longest
from typing import NamedTuple

from sqlalchemy.orm import Session

from app.jobs.sweep import Workers, sweep
from app.store import games
from app.store.database import Database
from app.store.tables import GameStatus
from simulation.errors import InputError
from simulation.games.contract import Event
from simulation.games.record import Outcome, Run

GAMES_PER_BATCH = 20


class Verdict(NamedTuple):
    game_id: str
    # An unfinished game has no result yet; it need only run as far as it was saved.
    finished: bool
    problems: list[str]


def verify(database: Database, game_ids: Sequence[str], workers: Workers) -> Iterator[Verdict]:
    starts = range(0, len(game_ids), GAMES_PER_BATCH)
    batches = (game_ids[start : start + GAMES_PER_BATCH] for start in starts)
    url = database.engine.url.render_as_string(hide_password=False)
    workers = workers if len(starts) > 1 else Workers(1)
    return chain.from_iterable(sweep(partial(_verify_batch, url), batches, workers))


def differences(stored: Outcome, replayed: Outcome) -> list[str]:
    pairs: list[tuple[str, object, object]] = [
        ("the last tick", stored.ticks, replayed.ticks),
        ("the digest", stored.digest, replayed.digest),
        *((name, stored.measures.get(name), value) for name, value in replayed.measures.items()),
    ]
    events = enumerate(zip_longest(stored.events, replayed.events), 1)
    pairs += [(f"event {n}", one, other) for n, (one, other) in events if not _same(one, other)][:1]
    return [
        f"{what} is stored as {one} but replays as {other}"
        for what, one, other in pairs
        if not _same(one, other)
    ]


def _same(one: object, other: object) -> bool:
    if isinstance(one, Event) and isinstance(other, Event):
        return one[:2] == other[:2] and _same(one.value, other.value)
    if isinstance(one, float) and isinstance(other, float):
        # Another platform's sine may differ in the last bit.
        return math.isclose(one, other, rel_tol=1e-9, abs_tol=1e-9)
    return one == other


def _verify_batch(url: str, game_ids: Sequence[str]) -> list[Verdict]:
    database = Database(url)
    verdicts: list[Verdict | None] = []
    for game_id in game_ids:
        try:
            verdicts.append(database.read(_verdict, game_id))
        except (ValueError, TypeError, LookupError, InputError) as error:
            verdicts.append(Verdict(game_id, True, [f"it cannot be replayed: {error}"]))
    database.engine.dispose()
    return [verdict for verdict in verdicts if verdict]


def _verdict(session: Session, game_id: str) -> Verdict | None:
    """None for a game that has been erased since it was listed."""
    game = games.find(session, game_id)
    if game is None:
        return None
    finished = game.status == GameStatus.FINISHED
    run = Run(game.setup)
    for _ in run.follow(
        games.record(session, game_id).inputs, None if finished else game.saved_tick
    ):
        pass
    if not finished:
        early = f"it is saved up to tick {game.saved_tick} but ends at tick {run.game.tick}"
        return Verdict(game_id, False, [early] if run.game.tick < game.saved_tick else [])
    stored = games.outcome(game)
    problems = differences(stored, run.outcome()) if stored else ["its result is missing"]
    if game.points != run.game.points:
        # Pay is summed from this column.
        problems.append(f"the points for pay are {game.points} but replay as {run.game.points}")
    return Verdict(game_id, True, problems)
