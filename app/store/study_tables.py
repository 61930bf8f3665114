"""The tables for taking part in a study: who came, what they answered and what they are owed."""

import time
from enum import StrEnum
from typing import Any

from sqlalchemy import ForeignKey, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from app.store.tables import Base, Player
from app.study.endings import Ending
from app.study.pay import Reason


class PaymentState(StrEnum):
    OWED = "owed"
    # It may or may not have gone. It is never sent again from this state.
    UNKNOWN = "unknown"
    SENT = "sent"
    CONFIRMED = "confirmed"


class Picture(Base):
    """A picture on a study's page, named by a hash of its content."""

    __tablename__ = "pictures"

    name: Mapped[str] = mapped_column(primary_key=True)
    data: Mapped[bytes]


class Identity(Base):
    """Who a player is to their recruiter. Only this table and `arrivals` hold recruiters' IDs."""

    __tablename__ = "identities"
    __table_args__ = (UniqueConstraint("study_name", "is_test", "recruiter_id"),)

    player_id: Mapped[str] = mapped_column(ForeignKey("players.id"), primary_key=True)
    study_name: Mapped[str]
    is_test: Mapped[bool]
    recruiter_id: Mapped[str]


class Arrival(Base):
    """A submission or assignment that brought a player. A session's latest is the one to pay."""

    __tablename__ = "arrivals"
    __table_args__ = (UniqueConstraint("player_id", "submission_id"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    player_id: Mapped[str] = mapped_column(ForeignKey("players.id"))
    session: Mapped[int]
    submission_id: Mapped[str]
    recruiter_study_id: Mapped[str | None]
    # Renewed each time that its link is opened.
    created_at: Mapped[float] = mapped_column(default=time.time)


class Visit(Base):
    """One player's way through one session."""

    __tablename__ = "visits"

    player_id: Mapped[str] = mapped_column(ForeignKey("players.id"), primary_key=True)
    session: Mapped[int] = mapped_column(primary_key=True)
    # The place among the session's steps, from 0, and the tries used there.
    step: Mapped[int] = mapped_column(default=0)
    tries: Mapped[int] = mapped_column(default=0)
    # When the present page was first shown.
    shown_at: Mapped[float | None]
    started_at: Mapped[float] = mapped_column(default=time.time)
    ended_at: Mapped[float | None]
    ending: Mapped[Ending | None]
    debriefed: Mapped[bool] = mapped_column(default=False)
    # Cents by reason, fixed at the end. Tests have these too, but no entry in the ledger.
    earnings: Mapped[dict[str, Any] | None]


class Response(Base):
    """One page that a player sent: consent, device, page, quiz, break or survey."""

    __tablename__ = "responses"

    id: Mapped[int] = mapped_column(primary_key=True)
    player_id: Mapped[str] = mapped_column(ForeignKey("players.id"), index=True)
    session: Mapped[int]
    kind: Mapped[str]
    # None for consent and the device check.
    step: Mapped[int | None]
    try_number: Mapped[int]
    # By the question's name.
    answers: Mapped[dict[str, Any]]
    # The names of a quiz's questions that were answered wrongly.
    wrong: Mapped[list[Any] | None]
    shown_at: Mapped[float]
    answered_at: Mapped[float] = mapped_column(default=time.time)
    # How long the tab was out of sight, as the browser reports it.
    hidden_s: Mapped[float | None]


class LedgerEntry(Base):
    """Money for one reason in one session. It is written once, when the session ends."""

    __tablename__ = "ledger"
    __table_args__ = (UniqueConstraint("player_id", "session", "reason"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    player_id: Mapped[str] = mapped_column(ForeignKey("players.id"))
    session: Mapped[int]
    reason: Mapped[Reason]
    cents: Mapped[int]
    currency: Mapped[str]
    state: Mapped[PaymentState] = mapped_column(default=PaymentState.OWED)
    # Each change of state, as [Unix time, new state, why].
    history: Mapped[list[Any]] = mapped_column(default=list)
    created_at: Mapped[float] = mapped_column(default=time.time)

    player: Mapped[Player] = relationship()
