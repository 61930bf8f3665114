"""Saves games while they are played, and keeps each in one pair of hands."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import bindparam, insert, select, update
from sqlalchemy.orm import Session

from app.play_log import Cause, Edge, Evidence
from app.store import games
from app.store.tables import Batch, Game, GameStatus, Stretch
from simulation.games.record import Outcome

LEASE_S = 5


class Position(NamedTuple):
    """How far a game is saved. A writer must know this, or its write is refused."""

    game_id: str
    resume_number: int
    tick: int


@dataclass(frozen=True)
class SavedGame:
    game: Game
    position: Position
    edges: list[Edge]
    # The latest; None before play first starts.
    stretch: Stretch | None


@dataclass(frozen=True)
class Save:
    """Play from `after` up to `tick`."""

    after: Position
    tick: int
    edges: Sequence[Edge]
    evidence: Evidence


def load(session: Session, game_id: str) -> SavedGame:
    game = session.get_one(Game, game_id)
    return SavedGame(
        game,
        Position(game_id, game.resume_number, game.saved_tick),
        games.edges(session, game_id),
        session.get(Stretch, (game_id, game.resume_number)),
    )


def begin_stretch(
    session: Session, after: Position, releases: Sequence[Edge], countdown_s: float
) -> Position | None:
    """Take the game for a new stretch of play. None if it is taken or has moved on."""
    game = _lock(session, after)
    now = time.time()
    if game is None or game.lease_until > now:
        return None
    game.resume_number += 1
    game.lease_until = now + countdown_s + LEASE_S
    stretch = Stretch(
        game_id=game.id,
        resume_number=game.resume_number,
        after_tick=after.tick,
        started_at=now + countdown_s,
    )
    batch = Batch(game_id=game.id, edges=list(releases))
    session.add_all([stretch, batch])
    return after._replace(resume_number=game.resume_number)


def save_all(session: Session, saves: Sequence[Save]) -> set[str]:
    """Save many games in three statements. Returns the IDs of those that were still ours."""
    query = select(Game.id, Game.resume_number, Game.saved_tick).where(
        Game.id.in_([save.after.game_id for save in saves]), Game.lease_until > 0
    )
    connection = session.connection()
    standing = {tuple(row) for row in connection.execute(query.with_for_update())}
    ours = [save for save in saves if save.after in standing]
    if ours:
        connection.execute(insert(Batch), [_batch_row(save) for save in ours])
        connection.execute(
            update(Game)
            .where(Game.id == bindparam("game_id"))
            .values(saved_tick=bindparam("tick"), lease_until=time.time() + LEASE_S),
            [{"game_id": save.after.game_id, "tick": save.tick} for save in ours],
        )
    return {save.after.game_id for save in ours}


def end_stretch(
    session: Session, save: Save, cause: Cause, handed_in: bool, outcome: Outcome | None
) -> bool:
    """Save a stretch's last ticks and free the game. False if the game is no longer ours."""
    game = _lock(session, save.after)
    if game is None:
        return False
    stretch = session.get_one(Stretch, (game.id, game.resume_number))
    if stretch.handed_in:
        return False
    session.add(Batch(**_batch_row(save)))
    stretch.lapsed |= 0 < game.lease_until < time.time()
    game.saved_tick = save.tick
    game.lease_until = 0
    stretch.handed_in = handed_in
    # A browser sees only a lost connection where the server knew better, and the reverse.
    if outcome or stretch.cause in (None, Cause.NETWORK):
        stretch.cause = Cause.FINISHED if outcome else cause
    if outcome:
        games.finish(game, outcome)
        games.merge_batches(session, game.id)
    return True


def _lock(session: Session, position: Position) -> Game | None:
    game = session.get_one(Game, position.game_id, with_for_update={"of": Game})
    unmoved = (game.resume_number, game.saved_tick) == (position.resume_number, position.tick)
    return game if unmoved and game.status == GameStatus.UNFINISHED else None


def _batch_row(save: Save) -> dict[str, object]:
    return {"game_id": save.after.game_id, "edges": save.edges, "evidence": save.evidence}
