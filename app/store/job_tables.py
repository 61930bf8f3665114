"""The tables for work done outside the web process: jobs, and the model games that they make."""

import secrets
import time
from enum import StrEnum
from typing import Any

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from app.store.tables import Base


class JobStatus(StrEnum):
    WAITING = "waiting"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"

    @property
    def ended(self) -> bool:
        return self not in (JobStatus.WAITING, JobStatus.RUNNING)


class Job(Base):
    __tablename__ = "jobs"

    id: Mapped[str] = mapped_column(primary_key=True, default=lambda: "j" + secrets.token_hex(7))
    kind: Mapped[str]
    arguments: Mapped[dict[str, Any]]
    title: Mapped[str]
    # Set on work that is done only once, however often it is asked for.
    once_key: Mapped[str | None] = mapped_column(unique=True)
    # Whose data it holds: these players', or anyone's in these studies. The first lists it.
    player_ids: Mapped[list[Any]]
    study_names: Mapped[list[Any]] = mapped_column(server_default="[]")
    status: Mapped[JobStatus] = mapped_column(default=JobStatus.WAITING, index=True)
    progress: Mapped[float] = mapped_column(default=0.0)
    attempts: Mapped[int] = mapped_column(default=0)
    # New for each attempt. A write must name it, which fences off a worker that was thought dead.
    claim: Mapped[str | None]
    lease_until: Mapped[float] = mapped_column(default=0.0)
    result: Mapped[dict[str, Any] | None]
    file_name: Mapped[str | None]
    error: Mapped[str | None]
    created_at: Mapped[float] = mapped_column(default=time.time)
    ended_at: Mapped[float | None]


class Companion(Base):
    """A model's game on the seed of someone else's, after the same practice."""

    __tablename__ = "companions"

    game_id: Mapped[str] = mapped_column(ForeignKey("games.id"), primary_key=True)
    beside_game_id: Mapped[str] = mapped_column(ForeignKey("games.id"), index=True)
    # Kept as it was shown, since a later release may rename the model or drop it.
    title: Mapped[str]
    # What went on inside the model. Unlike the picture, it cannot be had from the record.
    workings: Mapped[dict[str, Any] | None] = mapped_column(deferred=True)
