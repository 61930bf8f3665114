"""Who holds a study's places and seats. Tests have a count of their own, and no targets."""

import time

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from app.store import studies
from app.store.tables import Player, Study
from app.study.assignment import Cell
from app.study.endings import Ending

# The waiting page asks every few seconds, or once a minute from a hidden tab.
STILL_WAITING_S = 90


def cells(session: Session, study: Study, is_test: bool = False) -> dict[str, Cell]:
    """This version's conditions, counted over all versions, with the newest one's targets."""
    targets = studies.require(session, study.name).definition.conditions.wanted()
    holding = Player.ending.is_(None) & (Player.place_until > time.time())
    query = (
        select(
            Player.condition,
            func.count().filter(Player.ending == Ending.COMPLETED),
            func.count().filter(holding),
        )
        .join(Study)
        .where(Study.name == study.name, Player.is_test == is_test)
        .group_by(Player.condition)
    )
    counts = {condition: people for condition, *people in session.execute(query)}
    return {
        name: Cell(None if is_test else targets.get(name, target), *counts.get(name, ()))
        for name, target in study.definition.conditions.wanted().items()
    }


def is_full(session: Session, study: Study) -> bool:
    return all(cell.filled for cell in cells(session, study).values())


def seat_is_free(session: Session, study: Study, player: Player) -> bool:
    """Whether there is a seat for this player after those who have waited longer."""
    most = studies.require(session, study.name).definition.most_at_once
    if most is None or player.is_test:
        return True
    now = time.time()
    ahead = (Player.waiting_since < (player.waiting_since or now)) & (
        Player.seen_at > now - STILL_WAITING_S
    )
    if player.condition is not None:
        # Those who wait for a place in a full study must not keep out someone who has one.
        ahead &= Player.condition.is_not(None)
    query = (
        select(func.count())
        .select_from(Player)
        .join(Study)
        .where(Study.name == study.name, ~Player.is_test, (Player.seat_until > now) | ahead)
    )
    return session.scalars(query).one() < most
