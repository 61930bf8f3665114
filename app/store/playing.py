"""Games in progress, and games whose saves stopped. Any worker on any host may hold them."""

import time
from collections import defaultdict
from typing import NamedTuple

from sqlalchemy import ColumnElement, func, select
from sqlalchemy.orm import Session

from app.play_log import Cause, Evidence
from app.store.tables import Batch, Game, Player, Stretch, Study
from simulation.games.contract import TICKS_PER_S

# About ten seconds of saves.
RECENT_BATCHES = 15


class Playing(NamedTuple):
    study_name: str
    player_id: str
    is_test: bool
    condition: str | None
    game: str
    game_number: int
    saved_tick: int
    pauses: int
    evidence: Evidence

    @property
    def played_s(self) -> float:
        return self.saved_tick / TICKS_PER_S


class Lapse(NamedTuple):
    study_name: str
    player_id: str
    game_number: int
    # Whether the browser has since handed in what the server had not saved.
    recovered: bool


def _live() -> ColumnElement[bool]:
    latest = Stretch.resume_number == Game.resume_number
    return Stretch.cause.is_(None) & latest & (Game.lease_until > time.time())


def now(session: Session) -> list[Playing]:
    who = select(Game.id, Study.name, Player.id, Player.is_test, Player.condition, Game.game)
    query = who.add_columns(Game.game_number, Game.saved_tick, Game.resume_number - 1)
    query = query.select_from(Stretch).join(Game).join(Player).join(Study)
    rows = session.execute(query.where(_live())).all()
    # Every live game saves equally often, so the newest batches hold the last seconds of each.
    newest = session.scalar(select(func.max(Batch.id))) or 0
    recent = select(Batch.game_id, Batch.evidence)
    evidence = defaultdict(list)
    for game_id, span in session.execute(
        recent.where(Batch.id > newest - RECENT_BATCHES * len(rows))
    ):
        if span:
            evidence[game_id].append(Evidence(**span))
    found = [Playing._make((*row[1:], Evidence.over(evidence[row[0]]))) for row in rows]
    return sorted(found, key=lambda one: one.player_id)


def lapses(session: Session, since: float) -> list[Lapse]:
    """Play that the server broke off, or stopped saving. Newest first."""
    failed = Stretch.lapsed | Stretch.cause.in_([Cause.STORAGE, Cause.FAULT])
    query = (
        select(Study.name, Player.id, Game.game_number, Stretch.handed_in)
        .select_from(Stretch)
        .join(Game)
        .join(Player)
        .join(Study)
        .where(Stretch.started_at > since, failed | Stretch.cause.is_(None), ~_live())
    )
    return [Lapse(*row) for row in session.execute(query.order_by(Stretch.started_at.desc()))]
