"""The key that signs cookies and preview links. It is in the database, so every host has it."""

from contextlib import closing
from functools import cache

from sqlalchemy import select
from sqlalchemy.orm import Session

from app import settings
from app.store.database import Database
from app.store.installation_tables import Installation


def stored_key(session: Session) -> str:
    return session.scalars(select(Installation.secret_key)).one()


def secret_key() -> str:
    """It never changes, so only the first call reads it."""
    return _key_at(settings.database_url())


@cache
def _key_at(url: str) -> str:
    with closing(Database(url)) as database:
        return database.read(stored_key)
