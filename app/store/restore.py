"""Puts a backup in the place of the data, in one transaction.

Money that has gone stays gone, and no withdrawal, exclusion, erasure or closing is undone.
"""

import time
from typing import Any, NamedTuple

from sqlalchemy import delete, func, select, update
from sqlalchemy.orm import Session

from app.participant.journey import Journey
from app.play_log import Cause
from app.store import erasure, installation, jobs, players, studies
from app.store.backup import LEFT_OUT, origin
from app.store.copying import copy_table, tables_of
from app.store.job_tables import Job
from app.store.study_tables import Identity, LedgerEntry, PaymentState, Visit
from app.store.tables import Experimenter, Game, Player, Stretch, Study, StudyState
from app.study.endings import Ending

WHY_UNKNOWN = "restored from a backup, and may have been paid since"

_EntryKey = tuple[str, int, str]


class Entry(NamedTuple):
    """A ledger entry, with enough to pay it by hand."""

    study: str
    recruiter_id: str | None
    session: int
    reason: str
    cents: int
    currency: str
    state: PaymentState
    history: list[Any]


class Restored(NamedTuple):
    # Ledger entries that were owed in the backup, and of which nothing later is known.
    now_unknown: int
    # Ledger entries that are newer than the backup.
    dropped: list[Entry]
    # Studies that have been closed, opened or edited since the backup.
    closed: list[str]


class _Before(NamedTuple):
    """What the database knew that the backup may not."""

    follows_backup: bool
    ledger: dict[_EntryKey, Entry]
    studies: list[Study]
    not_in_doubt: set[str]
    withdrew: set[str]
    erased: set[str]
    forgotten: set[str]
    asked_for_erasure: set[str]
    exclusion_reasons: dict[str, str | None]


def restore(session: Session, backup: Session) -> Restored:
    before = _note(session, backup)
    _replace_tables(session, backup)
    _end_play(session)
    _keep_withdrawals(session, before)
    now_unknown, dropped = _keep_payments(session, before)
    _keep_exclusions(session, before)
    _keep_erasures(session, before)
    # Jobs name studies and games by IDs that may now be given to others.
    for job_id in session.scalars(select(Job.id)).all():
        jobs.remove(session, job_id)
    return Restored(now_unknown, dropped, _close_changed_studies(session, before))


def _note(session: Session, backup: Session) -> _Before:
    forgotten = select(Identity.player_id).where(
        Identity.recruiter_id.startswith(players.FORGOTTEN)
    )
    ledger = _ledger(session)
    before = _Before(
        _follows(session, ledger, backup),
        ledger,
        [studies.require(session, name) for name in studies.names(session)],
        _players(session, ~Player.pay_in_doubt),
        _players(session, Player.ending == Ending.WITHDREW),
        _players(session, Player.erased_at.is_not(None)),
        set(session.scalars(forgotten)),
        _players(session, Player.asked_for_erasure),
        dict(session.execute(select(Player.id, Player.exclusion_reason)).all()),
    )
    session.expunge_all()
    return before


def _follows(session: Session, ledger: dict[_EntryKey, Entry], backup: Session) -> bool:
    """Whether this is the database that was backed up, and not an older copy of it."""
    in_study = Player.study_id.is_not(None)
    return (
        origin(session) == installation.stored_key(backup)
        and _players(backup, in_study) <= _players(session, in_study)
        and all(
            key in ledger and _continues(ledger[key].history, entry.history)
            for key, entry in _ledger(backup).items()
        )
    )


def _continues(history: list[Any], earlier: list[Any]) -> bool:
    return history[: len(earlier)] == earlier


def _players(session: Session, condition: Any) -> set[str]:
    return set(session.scalars(select(Player.id).where(condition)))


def _ledger(session: Session) -> dict[_EntryKey, Entry]:
    query = select(LedgerEntry, Study.name, Identity.recruiter_id).select_from(LedgerEntry)
    query = query.join(Player).join(Study).outerjoin(Identity).order_by(LedgerEntry.id)
    return {
        _key(e): Entry(study, who, e.session, e.reason, e.cents, e.currency, e.state, e.history)
        for e, study, who in session.execute(query)
    }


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
    session.execute(update(Stretch).filter_by(cause=None).values(cause=Cause.SHUTDOWN))
    session.execute(update(Stretch).filter_by(handed_in=False).values(handed_in=True))


def _keep_withdrawals(session: Session, before: _Before) -> None:
    for player in session.scalars(select(Player).filter_by(ending=None)).all():
        left = player.id in before.withdrew or player.id in before.erased
        if left and (journey := Journey.of(session, player)):
            if not journey.visits:
                journey.open_visit()
            part_way = journey.visit.ending is None
            journey.end(Ending.WITHDREW)
            if part_way:
                _put_back_earnings(session, journey.visit, before)


def _put_back_earnings(session: Session, visit: Visit, before: _Before) -> None:
    """What the session really earned is known, and may be more than the backup's games give."""
    owner = {"player_id": visit.player_id, "session": visit.session}
    earned = [e for key, e in before.ledger.items() if key[:2] == (visit.player_id, visit.session)]
    visit.earnings = {str(entry.reason): entry.cents for entry in earned}
    session.execute(delete(LedgerEntry).filter_by(**owner))
    session.add_all(
        LedgerEntry(**owner, reason=e.reason, cents=e.cents, currency=e.currency) for e in earned
    )


def _keep_payments(session: Session, before: _Before) -> tuple[int, list[Entry]]:
    later, now_unknown = dict(before.ledger), 0
    for entry in session.scalars(select(LedgerEntry)):
        known = later.pop(_key(entry), None)
        if (
            known
            and (before.follows_backup or known.state != PaymentState.OWED)
            and _continues(known.history, entry.history)
        ):
            entry.cents, entry.state, entry.history = known.cents, known.state, known.history
        elif entry.state == PaymentState.OWED:
            entry.state = PaymentState.UNKNOWN
            entry.history = [*entry.history, [time.time(), entry.state, WHY_UNKNOWN]]
            now_unknown += 1
    unpaid_since = before.not_in_doubt - {key[0] for key in later}
    for player in session.scalars(select(Player).filter_by(ending=None)):
        player.pay_in_doubt |= not (before.follows_backup and player.id in unpaid_since)
    return now_unknown, list(later.values())


def _keep_exclusions(session: Session, before: _Before) -> None:
    for player in session.scalars(select(Player)):
        reason = before.exclusion_reasons.get(player.id)
        # An older copy of the database may never have heard of the backup's exclusions.
        if reason or before.follows_backup:
            player.exclusion_reason = reason


def _keep_erasures(session: Session, before: _Before) -> None:
    for player in session.scalars(select(Player)).all():
        player.asked_for_erasure |= player.id in before.asked_for_erasure
        if player.id in before.erased:
            erasure.erase(session, player.id)
        if player.id in before.forgotten:
            erasure.forget_who(session, player.id)


def _close_changed_studies(session: Session, before: _Before) -> list[str]:
    """Else people would join an outdated version, or play a preview and go unpaid."""
    closed = []
    for was in before.studies:
        now = studies.newest(session, was.name)
        changed = now and (now.state, now.document) != (was.state, was.document)
        if changed and was.state != StudyState.PREVIEW:
            studies.close(session, was.name)
            closed.append(was.name)
    return closed


def _key(entry: LedgerEntry) -> _EntryKey:
    return entry.player_id, entry.session, entry.reason
