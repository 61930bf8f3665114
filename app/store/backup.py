"""Backups. Whatever the database, a backup is one SQLite file, which restores into either kind."""

import hashlib
import os
import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import func, select, update
from sqlalchemy.exc import DatabaseError
from sqlalchemy.orm import Session

from app import settings
from app.store import installation, schema
from app.store.copying import copy_table, tables_of
from app.store.database import Database
from app.store.installation_tables import Installation
from app.store.study_tables import LedgerEntry
from app.store.tables import Game, Player, Study
from simulation.errors import InputError

# These belong to one installation: its secrets, and work that can be asked for again.
LEFT_OUT = (
    *("alembic_version", "installation", "login_links", "logins", "login_attempts"),
    *("jobs", "file_parts"),
)


class Contents(NamedTuple):
    studies: int
    participants: int
    games: int
    ledger_entries: int


def contents(session: Session) -> Contents:
    # A game has its row before it begins, and `count` passes over what is null.
    begun = func.nullif(Game.saved_tick, 0)
    counted = (Study.name.distinct(), Player.study_id, begun, LedgerEntry.id)
    return Contents(*(session.scalars(select(func.count(one))).one() for one in counted))


def origin(session: Session) -> str:
    """Tells this installation from others. A backup has it in place of the secret key."""
    return hashlib.sha256(installation.stored_key(session).encode()).hexdigest()


def write_backup(session: Session, path: Path) -> Contents:
    """Takes one consistent view, and holds up nobody. The file appears whole or not at all."""
    if path.exists():
        raise InputError(f"{path} exists; a backup never replaces a file")
    if not path.parent.is_dir():
        raise InputError(f"there is no folder {path.parent}")
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".unfinished-") as folder:
        draft = Path(folder, "backup.sqlite")
        draft.touch(mode=0o600)
        with closing(Database(settings.sqlite_url(draft))) as copy, copy.writer.begin() as target:
            schema.migrate(target)
            target.execute(update(Installation).values(secret_key=origin(session)))
            for table in tables_of(target, but=LEFT_OUT):
                copy_table(table, session.connection(), target)
        with closing(sqlite3.connect(draft)) as connection:
            # One file, which can be read where it cannot be written.
            connection.execute("PRAGMA journal_mode = DELETE")
        draft.rename(path)
    os.sync()
    return contents(session)


@contextmanager
def open_backup(path: Path) -> Iterator[Database]:
    """A checked copy, with its schema brought up to date. The file itself is only read."""
    if path.with_name(f"{path.name}-wal").exists():
        raise InputError(f"{path} is a database in use, and part of its data is in other files")
    with tempfile.TemporaryDirectory(dir=settings.home(), prefix=".restoring-") as folder:
        url = settings.sqlite_url(shutil.copyfile(path, Path(folder, "backup.sqlite")))
        with closing(Database(url)) as unchecked:
            if not _is_sound(unchecked):
                raise InputError(f"{path} is not a Hexlab backup, or is damaged")
        with closing(schema.open_database(url)) as backup:
            yield backup


def _is_sound(database: Database) -> bool:
    try:
        with database.engine.connect() as connection:
            whole = connection.exec_driver_sql("PRAGMA integrity_check").scalar() == "ok"
        return whole and database.read(schema.revision) is not None
    except DatabaseError:
        return False
