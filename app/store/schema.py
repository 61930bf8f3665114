"""Opens the database with its schema up to date."""

from alembic import command
from alembic.config import Config
from alembic.util import CommandError

from app import settings
from app.resources import MIGRATIONS
from app.store.database import Database
from simulation.errors import InputError


def open_database(url: str | None = None) -> Database:
    database = Database(url or settings.database_url())
    # One transaction under the write lock, so that processes that start together take turns.
    with database.writer.begin() as connection:
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
        try:
            command.upgrade(config, "head")
        except CommandError as error:
            raise InputError(f"a newer Hexlab made this database; upgrade ({error})") from None
    return database
