"""The ledger. An entry changes state only from a state that the caller names."""

import time
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.store import studies
from app.store.study_tables import Arrival, Identity, LedgerEntry, PaymentState, Visit
from app.store.tables import Player, Study
from app.study.endings import Ending
from app.study.pay import Reason
from simulation.errors import InputError


@dataclass(frozen=True)
class Account:
    """What one person earned in one session, and where it can be paid."""

    player_id: str
    session: int
    ending: Ending | None
    recruiter_id: str | None
    # Oldest first.
    arrivals: Sequence[Arrival]
    entries: Sequence[LedgerEntry]

    @property
    def base(self) -> list[LedgerEntry]:
        return [entry for entry in self.entries if entry.reason == Reason.BASE]

    @property
    def finished(self) -> bool:
        """After a restore, a finisher's base can outlast the record of their finishing."""
        return self.ending == Ending.COMPLETED or bool(self.base)

    @property
    def extras(self) -> list[LedgerEntry]:
        """All that a recruiter pays as a bonus. It goes as one payment."""
        return [entry for entry in self.entries if entry.reason != Reason.BASE]


def cents(entries: Iterable[LedgerEntry]) -> int:
    return sum(entry.cents for entry in entries)


def accounts(session: Session, study_name: str) -> list[Account]:
    studies.require(session, study_name)
    members = select(Player.id).join(Study).where(Study.name == study_name, ~Player.is_test)
    entries, arrivals = defaultdict(list), defaultdict(list)
    in_ledger = select(LedgerEntry).where(LedgerEntry.player_id.in_(members))
    for entry in session.scalars(in_ledger.order_by(LedgerEntry.id)):
        entries[entry.player_id, entry.session].append(entry)
    arrived = select(Arrival).where(Arrival.player_id.in_(members))
    for arrival in session.scalars(arrived.order_by(Arrival.id)):
        arrivals[arrival.player_id, arrival.session].append(arrival)
    visits = (
        select(Visit.player_id, Visit.session, Visit.ending, Identity.recruiter_id)
        .outerjoin(Identity, Identity.player_id == Visit.player_id)
        .where(Visit.player_id.in_(members))
        .order_by(Visit.ended_at)
    )
    return [
        Account(player, number, ending, name, arrivals[player, number], entries[player, number])
        for player, number, ending, name in session.execute(visits)
        if (player, number) in entries
    ]


def entries_of(session: Session, player_id: str) -> list[LedgerEntry]:
    query = select(LedgerEntry).filter_by(player_id=player_id)
    return list(session.scalars(query.order_by(LedgerEntry.id)))


def move(
    session: Session, seen: Sequence[LedgerEntry], to: PaymentState, why: str
) -> list[LedgerEntry]:
    """Move every entry or none. Refused if any has changed since it was seen."""
    query = select(LedgerEntry).where(LedgerEntry.id.in_([entry.id for entry in seen]))
    entries = list(session.scalars(query.order_by(LedgerEntry.id).with_for_update()))
    if {e.id: len(e.history) for e in entries} != {e.id: len(e.history) for e in seen}:
        raise InputError("the ledger has changed meanwhile; look at it again")
    for entry in entries:
        entry.state = to
        entry.history = [*entry.history, [time.time(), to, why]]
    return entries
