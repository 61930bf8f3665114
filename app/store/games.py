"""Making, finding and loading games. Saving play in progress is in progress.py."""

import time
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import asdict
from itertools import chain, repeat
from typing import Any, TypeVar

from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session, undefer

from app.play_log import Edge, Evidence
from app.store import studies
from app.store.tables import Batch, Game, GameStatus, Player, Stretch, Study
from app.study.steps import Played
from simulation.games.contract import Event
from simulation.games.record import Outcome, Record, Setup

T = TypeVar("T", Edge, Event)


def find(session: Session, game_id: str) -> Game | None:
    return session.get(Game, game_id)


def latest_of(session: Session, player_id: str) -> Game | None:
    query = select(Game).where(Game.player_id == player_id).order_by(Game.game_number.desc())
    return session.scalars(query.limit(1)).first()


def begun_by(session: Session, player_id: str, with_events: bool = True) -> list[Game]:
    """A player's games in order, leaving out one that was offered but never started."""
    query = select(Game).where(Game.player_id == player_id, Game.resume_number > 0)
    query = query.options(undefer(Game.events)) if with_events else query
    return list(session.scalars(query.order_by(Game.game_number)))


def recent(session: Session, limit: int) -> list[Game]:
    query = select(Game).join(Player).where(Player.study_id.is_not(None), Game.resume_number > 0)
    return list(session.scalars(query.order_by(Game.created_at.desc()).limit(limit)))


def played_ids(session: Session, study_name: str | None) -> list[str]:
    """Every game that has a tick saved: in one study, or anywhere."""
    query = (
        select(Game.id)
        .where((Game.saved_tick > 0) | (Game.status == GameStatus.FINISHED))
        .order_by(Game.created_at)
    )
    if study_name is not None:
        studies.require(session, study_name)
        query = query.join(Player).join(Study).where(Study.name == study_name)
    return list(session.scalars(query))


def played_by(session: Session, player_id: str) -> dict[int, dict[int, Played]]:
    """What a player has done, by session and then by step."""
    finished = Game.status == GameStatus.FINISHED
    query = select(
        Game.session,
        Game.step,
        func.count().filter(finished),
        func.sum(Game.saved_tick).filter(finished),
        func.sum(Game.points),
        func.sum(Game.saved_tick).filter(~finished),
    ).where(Game.player_id == player_id)
    played: dict[int, dict[int, Played]] = {}
    for number, step, *sums in session.execute(query.group_by(Game.session, Game.step)):
        played.setdefault(number, {})[step] = Played(*(total or 0 for total in sums))
    return played


def ensure(session: Session, player_id: str, game_number: int, setup: Setup) -> Game:
    """A player's nth game, made now unless a second tab or click has already made it."""
    session.get_one(Player, player_id, with_for_update={"of": Player})
    query = select(Game).where(Game.player_id == player_id, Game.game_number == game_number)
    game = session.scalars(query).first()
    if game is None:
        game = Game(player_id=player_id, game_number=game_number, **asdict(setup))
        session.add(game)
        session.flush()
    return game


def edges(session: Session, game_id: str) -> list[Edge]:
    query = select(Batch.edges).where(Batch.game_id == game_id).order_by(Batch.id)
    return _as_tuples(Edge, chain.from_iterable(session.scalars(query)))


def evidence(session: Session, game_id: str) -> Evidence:
    query = select(Batch.evidence).where(Batch.game_id == game_id).order_by(Batch.id)
    return Evidence.over([Evidence(**span) for span in session.scalars(query) if span])


def merge_batches(session: Session, game_id: str) -> None:
    """A game's hundreds of saves lie among all the other games', which makes them slow to read."""
    whole = Batch(
        game_id=game_id, edges=edges(session, game_id), evidence=evidence(session, game_id)
    )
    session.execute(delete(Batch).where(Batch.game_id == game_id))
    session.add(whole)


def stretches_by(session: Session, player_id: str) -> dict[str, list[Stretch]]:
    """All of a player's, by game."""
    query = select(Stretch).join(Game).where(Game.player_id == player_id)
    found = defaultdict(list)
    for stretch in session.scalars(query.order_by(Stretch.resume_number)):
        found[stretch.game_id].append(stretch)
    return found


def outcome(game: Game) -> Outcome | None:
    if game.measures is None or game.events is None or game.digest is None:
        return None
    return Outcome(game.saved_tick, game.measures, _as_tuples(Event, game.events), game.digest)


def record(session: Session, game_id: str) -> Record:
    setup = session.get_one(Game, game_id).setup
    return Record(setup, [edge.input() for edge in edges(session, game_id)])


def finish(game: Game, outcome: Outcome) -> None:
    game.status = GameStatus.FINISHED
    game.finished_at = time.time()
    game.saved_tick = outcome.ticks
    game.points = int(outcome.measures["points"] or 0)
    game.measures = outcome.measures
    game.events = list(outcome.events)
    game.digest = outcome.digest


def _as_tuples(kind: type[T], rows: Iterable[Any]) -> list[T]:
    """Stored rows have every field, so they can skip the constructor, which is slow."""
    return list(map(tuple.__new__, repeat(kind), rows))
