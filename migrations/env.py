"""Alembic's entry point. Hexlab passes in a connection; `alembic revision` gets the default one."""

from alembic import context
from sqlalchemy import Connection

from app import settings
from app.store import installation_tables, study_tables  # noqa: F401 (they add tables to Base)
from app.store.database import Database
from app.store.job_tables import Job  # noqa: F401 (its module adds tables to Base)
from app.store.tables import Base


def migrate(connection: Connection) -> None:
    # Batch mode, because SQLite alters a table by copying it.
    context.configure(connection=connection, target_metadata=Base.metadata, render_as_batch=True)
    context.run_migrations()


if "connection" in context.config.attributes:
    migrate(context.config.attributes["connection"])
else:
    with Database(settings.database_url()).writer.begin() as own_connection:
        migrate(own_connection)
