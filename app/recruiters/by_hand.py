"""Payment lists that the experimenter pays outside Hexlab. An amount is on one list only."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from sqlalchemy.orm import Session

from app.recruiters.prolific import bonus_list
from app.store import ledger, studies
from app.store.database import Database
from app.store.study_tables import LedgerEntry, PaymentState
from simulation.errors import InputError


def owed(
    session: Session, study_name: str, number: int, with_base: bool
) -> dict[str, list[LedgerEntry]]:
    """By recruiter ID. With personal links there is no approval that could pay the base."""
    with_base |= studies.require(session, study_name).definition.recruiter.kind == "personal"
    found = {}
    for account in ledger.accounts(session, study_name):
        entries = account.entries if with_base else account.extras
        entries = [entry for entry in entries if entry.state == PaymentState.OWED]
        if entries and account.session == number:
            found[account.recruiter_id or account.player_id] = entries
    return found


def write_list(database: Database, owed: Mapping[str, Sequence[LedgerEntry]], path: Path) -> None:
    if path.exists():
        raise InputError(f"{path} exists, and may be a list that is not paid yet; choose another")
    entries = [entry for own in owed.values() for entry in own]
    text = bonus_list({name: ledger.cents(own) for name, own in owed.items()})
    with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "w") as file:
        # Marked first: a crash may then leave money unlisted, but never on two lists.
        try:
            database.write(ledger.move, entries, PaymentState.SENT, f"on the list {path.name}")
        except Exception:
            path.unlink()
            raise
        file.write(text + "\n")
