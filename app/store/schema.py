"""Opens the database with its schema up to date."""

from sqlalchemy import Connection, inspect, text
from sqlalchemy.orm import Session

from app import settings
from app.resources import MIGRATIONS
from app.store.database import Database
from simulation.errors import InputError


def open_database(url: str | None = None) -> Database:
    database = Database(url or settings.database_url())
    try:
        # Most commands find it up to date, and need neither load Alembic nor hold up the saves.
        if database.read(revision) != newest_revision():
            # One transaction in a writer's turn, so processes that start together cannot collide.
            with database.writer.begin() as connection:
                migrate(connection)
    except BaseException:
        database.close()
        raise
    return database


def revision(session: Session) -> str | None:
    if not inspect(session.connection()).has_table("alembic_version"):
        return None
    found: str | None = session.scalar(text("SELECT version_num FROM alembic_version"))
    return found


def newest_revision() -> str:
    """A migration's file name begins with its number."""
    return max(path.name.partition("_")[0] for path in MIGRATIONS.glob("versions/[0-9]*.py"))


def migrate(connection: Connection, to_revision: str = "head") -> None:
    from alembic import command
    from alembic.config import Config
    from alembic.util import CommandError

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    try:
        command.upgrade(config, to_revision)
    except CommandError as error:
        raise InputError(f"a newer Hexlab made this database; upgrade ({error})") from None
