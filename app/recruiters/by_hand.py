"""Payment lists that the experimenter pays outside Hexlab. An amount is on one list only."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from sqlalchemy.orm import Session

from app.recruiters.prolific import bonus_list
from app.store import ledger, studies
from app.store.database import Database
from app.store.study_tables import LedgerEntry, PaymentState
from simulation.errors import InputError


class Owed(NamedTuple):
    # By recruiter ID.
    listed: dict[str, list[LedgerEntry]]
    base_left_out: list[LedgerEntry]
    leavers_left_out: list[str]


def owed(
    session: Session, study_name: str, number: int, with_base: bool, with_leavers: bool = False
) -> Owed:
    """With personal links there is no approval that could pay the base."""
    kind = studies.require(session, study_name).definition.recruiter.kind
    if with_base and kind == "prolific":
        raise InputError(
            "Prolific pays the base itself when a submission is approved, or after 21 days, so"
            " --with-base would pay it twice"
        )
    with_base |= kind == "personal"
    found = Owed({}, [], [])
    for account in ledger.accounts(session, study_name):
        if account.session != number:
            continue
        name = account.recruiter_id or account.player_id
        entries = _unpaid(account.entries if with_base else account.extras)
        found.base_left_out.extend([] if with_base else _unpaid(account.base))
        if entries and kind == "prolific" and not (account.finished or with_leavers):
            found.leavers_left_out.append(name)
        elif entries:
            found.listed[name] = entries
    return found


def write_list(database: Database, owed: Mapping[str, Sequence[LedgerEntry]], path: Path) -> None:
    if path.exists():
        raise InputError(f"{path} exists, and may be a list that is not paid yet; choose another")
    entries = [entry for own in owed.values() for entry in own]
    text = bonus_list({name: ledger.cents(own) for name, own in owed.items()})
    path.parent.mkdir(parents=True, exist_ok=True)
    with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "w") as file:
        # Marked first: a crash may then leave money unlisted, but never on two lists.
        try:
            database.write(ledger.move, entries, PaymentState.SENT, f"on the list {path.name}")
        except Exception:
            path.unlink()
            raise
        file.write(text + "\n")


def _unpaid(entries: Sequence[LedgerEntry]) -> list[LedgerEntry]:
    return [entry for entry in entries if entry.state == PaymentState.OWED]
