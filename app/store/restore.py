"""Puts a backup in the place of the data, in one transaction.

Money that has gone stays gone, and people who were erased stay erased.
"""

import time
from typing import Any, NamedTuple

from sqlalchemy import delete, func, select, update
from sqlalchemy.orm import Session

from app.play_log import Cause
from app.store import erasure, installation, jobs
from app.store.backup import LEFT_OUT, origin
from app.store.copying import copy_table, tables_of
from app.store.job_tables import Job
from app.store.study_tables import LedgerEntry, PaymentState
from app.store.tables import Experimenter, Game, Player, Stretch

WHY_UNKNOWN = "restored from a backup, and may have been paid since"

_EntryKey = tuple[str, int, str]


class Restored(NamedTuple):
    # Ledger entries that were owed in the backup, and of which nothing later is known.
    now_unknown: int
    # Ledger entries that are newer than the backup.
    dropped: int


class _Before(NamedTuple):
    """What the database knew that the backup may not."""

    # Whether it is the one that was backed up, and so has seen every payment since.
    is_origin: bool
    ledger: dict[_EntryKey, tuple[PaymentState, list[Any]]]
    not_in_doubt: set[str]
    erased: set[str]
    asked_for_erasure: set[str]


def restore(session: Session, backup: Session) -> Restored:
    before = _note(session, backup)
    _replace_tables(session, backup)
    _end_play(session)
    restored = _keep_payments(session, before)
    for player in session.scalars(select(Player)).all():
        player.asked_for_erasure |= player.id in before.asked_for_erasure
        if player.id in before.erased:
            erasure.erase(session, player.id)
    for job in session.scalars(select(Job)).all():
        if job.study_name or job.player_ids:
            jobs.remove(session, job.id)
    return restored


def _note(session: Session, backup: Session) -> _Before:
    def players(condition: Any) -> set[str]:
        return set(session.scalars(select(Player.id).where(condition)))

    before = _Before(
        origin(session) == installation.stored_key(backup),
        {_key(e): (e.state, e.history) for e in session.scalars(select(LedgerEntry))},
        players(~Player.pay_in_doubt),
        players(Player.erased_at.is_not(None)),
        players(Player.asked_for_erasure),
    )
    session.expunge_all()
    return before


def _replace_tables(session: Session, backup: Session) -> None:
    # An old password, or an account that was removed, must not come back.
    has_accounts = session.scalar(select(func.count()).select_from(Experimenter))
    kept = (*LEFT_OUT, Experimenter.__tablename__) if has_accounts else LEFT_OUT
    target = session.connection()
    tables = tables_of(target, but=kept)
    for table in reversed(tables):
        target.execute(delete(table))
    for table in tables:
        copy_table(table, backup.connection(), target)


def _end_play(session: Session) -> None:
    """Games go on from the backup's tick. A browser's later keys would leave a gap, so bar them."""
    session.execute(update(Game).where(Game.lease_until > 0).values(lease_until=0))
    session.execute(update(Stretch).filter_by(cause=None).values(cause=Cause.STORAGE))
    session.execute(update(Stretch).filter_by(handed_in=False).values(handed_in=True))


def _keep_payments(session: Session, before: _Before) -> Restored:
    later, now_unknown = dict(before.ledger), 0
    for entry in session.scalars(select(LedgerEntry)):
        state, history = later.pop(_key(entry), (None, []))
        vouched = before.is_origin or state != PaymentState.OWED
        if state and vouched and len(history) >= len(entry.history):
            entry.state, entry.history = state, history
        elif entry.state == PaymentState.OWED:
            entry.state = PaymentState.UNKNOWN
            entry.history = [*entry.history, [time.time(), entry.state, WHY_UNKNOWN]]
            now_unknown += 1
    unpaid_since = before.not_in_doubt - {key[0] for key in later} if before.is_origin else set()
    for player in session.scalars(select(Player).filter_by(ending=None)):
        player.pay_in_doubt |= player.id not in unpaid_since
    return Restored(now_unknown, len(later))


def _key(entry: LedgerEntry) -> _EntryKey:
    return entry.player_id, entry.session, entry.reason
