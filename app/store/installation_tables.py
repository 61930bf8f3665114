"""What several hosts must agree on, and so cannot keep in files of their own."""

import time

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from app.store.tables import Base


class Installation(Base):
    """One row, which a migration makes."""

    __tablename__ = "installation"

    # Signs cookies and preview links. A backup holds only its hash.
    secret_key: Mapped[str] = mapped_column(primary_key=True)


class GameFile(Base):
    """A lab's own game, as it was when a study was opened with it. It never changes."""

    __tablename__ = "game_files"

    game: Mapped[str] = mapped_column(primary_key=True)
    rules_version: Mapped[int] = mapped_column(primary_key=True)
    source: Mapped[str]
    created_at: Mapped[float] = mapped_column(default=time.time)


class FilePart(Base):
    """A piece of a job's file. Only PostgreSQL holds these; beside SQLite the file is on disk."""

    __tablename__ = "file_parts"

    job_id: Mapped[str] = mapped_column(ForeignKey("jobs.id", ondelete="CASCADE"), primary_key=True)
    number: Mapped[int] = mapped_column(primary_key=True)
    data: Mapped[bytes]
