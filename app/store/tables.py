"""The tables. Every change here needs a migration; a test holds the two together.

Columns ending in `_at` or `_until` hold Unix time in seconds.
"""

import secrets
import time
from enum import StrEnum
from functools import lru_cache
from typing import Any, ClassVar

import orjson
from sqlalchemy import JSON, BigInteger, Double, Enum, ForeignKey, MetaData, UniqueConstraint, false
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column, relationship

from app.play_log import Cause
from app.study.definition import StudyDefinition
from app.study.device import DeviceReport, obstacles
from app.study.endings import Ending
from simulation.games.record import Setup


class PlayerKind(StrEnum):
    HUMAN = "human"
    MODEL = "model"
    BOT = "bot"


class StudyState(StrEnum):
    # Anyone may try it, and all of them are test data.
    PREVIEW = "preview"
    OPEN = "open"
    # Nobody new may begin.
    CLOSED = "closed"


class GameStatus(StrEnum):
    UNFINISHED = "unfinished"
    FINISHED = "finished"


class Base(DeclarativeBase):
    # Constraints need names before a migration can alter them.
    metadata = MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        }
    )
    type_annotation_map: ClassVar[dict[Any, Any]] = {
        float: Double,
        dict[str, Any]: JSON(none_as_null=True),
        list[Any]: JSON(none_as_null=True),
        StrEnum: Enum(
            StrEnum, native_enum=False, length=32, values_callable=lambda kind: list(map(str, kind))
        ),
    }


def _new_id(letter: str) -> str:
    # The letter stops a spreadsheet from reading an ID as a number.
    return letter + secrets.token_hex(7)


@lru_cache(maxsize=64)
def _definition(document: bytes) -> StudyDefinition:
    return StudyDefinition.model_validate_json(document)


class Study(Base):
    """One version of a study. Its document never changes: an edit is a new version."""

    __tablename__ = "studies"
    __table_args__ = (UniqueConstraint("name", "version"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str]
    version: Mapped[int]
    document: Mapped[dict[str, Any]]
    # The same in every version.
    state: Mapped[StudyState]
    created_at: Mapped[float] = mapped_column(default=time.time)

    @property
    def definition(self) -> StudyDefinition:
        return _definition(orjson.dumps(self.document))


class Player(Base):
    """A person, a bot, or a model. A model that plays beside someone belongs to no study."""

    __tablename__ = "players"

    id: Mapped[str] = mapped_column(primary_key=True, default=lambda: _new_id("p"))
    study_id: Mapped[int | None] = mapped_column(ForeignKey("studies.id"), index=True)
    kind: Mapped[PlayerKind]
    # The secret in a participant's link.
    token: Mapped[str | None] = mapped_column(unique=True)
    # A bot or a preview: never counted towards a target, paid, or exported by default.
    is_test: Mapped[bool] = mapped_column(default=False)
    consented_at: Mapped[float | None]
    # None until they have a place; empty in a study without conditions.
    condition: Mapped[str | None]
    # How the whole study ended for them. None while they may still go on.
    ending: Mapped[Ending | None]
    asked_for_erasure: Mapped[bool] = mapped_column(default=False)
    erased_at: Mapped[float | None]
    # Set while the experimenter has excluded them from the analyses.
    exclusion_reason: Mapped[str | None]
    # They come from a backup, and may have finished and been paid since it was taken.
    pay_in_doubt: Mapped[bool] = mapped_column(default=False, server_default=false())
    seen_at: Mapped[float] = mapped_column(default=time.time)
    # Until then they count towards their condition's target, and among those playing at once.
    place_until: Mapped[float] = mapped_column(default=0.0)
    seat_until: Mapped[float] = mapped_column(default=0.0)
    waiting_since: Mapped[float | None]
    # The last device check, and whether one has passed in this session.
    device: Mapped[dict[str, Any] | None]
    device_accepted: Mapped[bool] = mapped_column(default=False)
    # A model's strategy and learning parameters.
    traits: Mapped[dict[str, Any] | None]
    created_at: Mapped[float] = mapped_column(default=time.time)

    study: Mapped[Study | None] = relationship(lazy="joined")

    @property
    def passed_last_device_check(self) -> bool | None:
        if self.device is None or self.study is None:
            return None
        return not obstacles(DeviceReport(**self.device), self.study.definition.device)

    @property
    def erasure(self) -> str | None:
        """From the moment that it is requested, their data is in no export or analysis."""
        return "done" if self.erased_at else "requested" if self.asked_for_erasure else None


class Game(Base):
    __tablename__ = "games"
    __table_args__ = (UniqueConstraint("player_id", "game_number"),)

    id: Mapped[str] = mapped_column(primary_key=True, default=lambda: _new_id("g"))
    player_id: Mapped[str] = mapped_column(ForeignKey("players.id"))
    game_number: Mapped[int]
    session: Mapped[int] = mapped_column(default=1)
    # The place of its block among the session's steps, from 0.
    step: Mapped[int] = mapped_column(default=0)
    practice: Mapped[bool] = mapped_column(default=False, server_default=false())
    game: Mapped[str]
    rules_version: Mapped[int]
    parameters: Mapped[dict[str, Any]]
    seed: Mapped[int] = mapped_column(BigInteger)
    status: Mapped[GameStatus] = mapped_column(default=GameStatus.UNFINISHED)
    # A write must name both of these as they stand, which fences off a second tab or worker.
    resume_number: Mapped[int] = mapped_column(default=0)
    saved_tick: Mapped[int] = mapped_column(default=0)
    # Until then the game is being played, and nobody else may resume it.
    lease_until: Mapped[float] = mapped_column(default=0.0)
    created_at: Mapped[float] = mapped_column(default=time.time)
    finished_at: Mapped[float | None]
    # Also among the measures; here so that the database can sum it.
    points: Mapped[int | None]
    measures: Mapped[dict[str, Any] | None]
    digest: Mapped[str | None]
    events: Mapped[list[Any] | None] = mapped_column(deferred=True)

    player: Mapped[Player] = relationship(lazy="joined")

    @property
    def setup(self) -> Setup:
        return Setup(self.game, self.rules_version, self.parameters, self.seed)


class Stretch(Base):
    """Unbroken play, from a countdown to a pause or the end. Pauses are the gaps between these."""

    __tablename__ = "stretches"

    game_id: Mapped[str] = mapped_column(ForeignKey("games.id"), primary_key=True)
    resume_number: Mapped[int] = mapped_column(primary_key=True)
    after_tick: Mapped[int]
    # When the countdown ended.
    started_at: Mapped[float]
    # None while it runs, and for ever if the server died and the browser never came back.
    cause: Mapped[Cause | None]
    # Whether the browser has handed in its last ticks. It may do so once.
    handed_in: Mapped[bool] = mapped_column(default=False)
    # Whether its saves had stopped before it was ended: the server died, or could not write.
    lapsed: Mapped[bool] = mapped_column(default=False, server_default=false())


class Batch(Base):
    """The edges and evidence of one save, or of a whole game once it is finished.

    A game's batches, in order, hold its key log.
    """

    __tablename__ = "batches"

    id: Mapped[int] = mapped_column(primary_key=True)
    game_id: Mapped[str] = mapped_column(ForeignKey("games.id"), index=True)
    edges: Mapped[list[Any]]
    evidence: Mapped[dict[str, Any] | None]


class LoginLink(Base):
    __tablename__ = "login_links"

    token_hash: Mapped[str] = mapped_column(primary_key=True)
    valid_until: Mapped[float]


class Experimenter(Base):
    __tablename__ = "experimenters"

    name: Mapped[str] = mapped_column(primary_key=True)
    password_hash: Mapped[str]
    created_at: Mapped[float] = mapped_column(default=time.time)


class Login(Base):
    """A browser that is logged in. Deleting the row logs it out, whatever cookie it has kept."""

    __tablename__ = "logins"

    token_hash: Mapped[str] = mapped_column(primary_key=True)
    # None for someone who came by a one-time link.
    name: Mapped[str | None] = mapped_column(ForeignKey("experimenters.name"))
    valid_until: Mapped[float]
    seen_at: Mapped[float] = mapped_column(default=time.time)


class LoginAttempt(Base):
    """A recent try at a password that has not been followed by the right one."""

    __tablename__ = "login_attempts"

    id: Mapped[int] = mapped_column(primary_key=True)
    # Hashed, since people type their password into the wrong field.
    name_hash: Mapped[str]
    created_at: Mapped[float] = mapped_column(default=time.time)
