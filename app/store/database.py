"""Connections and transactions. Queries are plain functions that take a session.

Writers take turns, on SQLite and PostgreSQL alike and across all hosts. So what a write has read
stays true until it commits, and no query needs to lock anything. `write_rows` is the one exception.
"""

from collections.abc import Callable
from typing import Any, Concatenate, ParamSpec, TypeVar

import orjson
from sqlalchemy import URL, Connection, Engine, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError
from sqlalchemy.orm import Session, sessionmaker

from app.store import game_files
from simulation.errors import InputError
from simulation.games import catalogue

P = ParamSpec("P")
T = TypeVar("T")

LOCK_WAIT_S = 10
# A host that freezes or drops off the network in its turn loses the turn after this long.
SILENT_WRITER_S = 8
_WRITERS_LOCK = int.from_bytes(b"hexlab")


class Database:
    def __init__(self, url: str) -> None:
        self.engine = _engine(url)
        self.is_local = self.engine.dialect.name == "sqlite"
        self.writer = self.engine.execution_options(turn="alone")
        self._reading = sessionmaker(self.engine, expire_on_commit=False)
        self._writing = sessionmaker(self.writer, expire_on_commit=False)
        self._writing_rows = sessionmaker(
            self.engine.execution_options(turn="shared"), expire_on_commit=False
        )
        catalogue.ARCHIVES.add(self)

    def read(
        self, query: Callable[Concatenate[Session, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Run a query on one consistent view of the data."""
        return self._transact(self._reading, lambda session: query(session, *args, **kwargs))

    def write(
        self, query: Callable[Concatenate[Session, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Run a query and commit it, or change nothing."""
        return self._transact(self._writing, lambda session: query(session, *args, **kwargs))

    def write_rows(
        self, query: Callable[Concatenate[Session, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Write with a query that locks each row it relies on. These share a turn on PostgreSQL."""
        return self._transact(self._writing_rows, lambda session: query(session, *args, **kwargs))

    def game_source(self, game: str, version: int) -> str | None:
        return self.read(game_files.source_of, game, version)

    def close(self) -> None:
        catalogue.ARCHIVES.discard(self)
        self.engine.dispose()

    def _transact(self, sessions: sessionmaker[Session], work: Callable[[Session], T]) -> T:
        with sessions.begin() as session:
            return work(session)


def _engine(text: str) -> Engine:
    try:
        url = make_url(text)
    except (ArgumentError, ValueError):
        url = URL.create("unreadable")
    if url.get_backend_name() == "sqlite":
        engine = _create(url)
        event.listen(engine, "connect", _prepare_sqlite)
        event.listen(engine, "begin", _begin_sqlite)
    elif url.get_backend_name() in ("postgresql", "postgres"):
        engine = _create_postgresql(url)
        event.listen(engine, "begin", _begin_postgresql)
    else:
        # The text is not shown, since it may hold a password.
        raise InputError(
            "HEXLAB_DATABASE_URL should look like postgresql://user:password@host/name"
        )
    return engine


def _create(url: URL, **options: Any) -> Engine:
    return create_engine(
        url,
        json_serializer=_to_json,
        json_deserializer=orjson.loads,
        max_overflow=-1,
        # An error's text must not carry participants' tokens into a log.
        hide_parameters=True,
        **options,
    )


def _to_json(value: object) -> str:
    # Named tuples are stored as arrays.
    return orjson.dumps(value, default=tuple).decode()


def _prepare_sqlite(connection: Any, _record: object) -> None:
    # The driver's own transactions would leave reads outside them.
    connection.isolation_level = None
    connection.executescript(
        f"PRAGMA busy_timeout = {LOCK_WAIT_S * 1000}; PRAGMA journal_mode = WAL;"
        " PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON;"
    )


def _begin_sqlite(connection: Connection) -> None:
    # A writer takes the lock at once: SQLite will not wait to upgrade a reader's lock.
    writes = connection.get_execution_options().get("turn")
    connection.exec_driver_sql("BEGIN IMMEDIATE" if writes else "BEGIN")


def _create_postgresql(url: URL) -> Engine:
    # Without these, a database host that has vanished is waited on for a quarter of an hour.
    patience = {"connect_timeout": str(LOCK_WAIT_S), "tcp_user_timeout": str(LOCK_WAIT_S * 1000)}
    query = {"client_encoding": "utf8", **patience, **url.query}
    try:
        return _create(url.set(drivername="postgresql+psycopg", query=query), pool_pre_ping=True)
    except ImportError:
        raise InputError(
            "PostgreSQL needs its driver: in Hexlab's folder, run pip install '.[postgresql]'"
        ) from None


def _begin_postgresql(connection: Connection) -> None:
    turn = connection.get_execution_options().get("turn")
    if turn is None:
        connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        return
    take_turn = "pg_advisory_xact_lock_shared" if turn == "shared" else "pg_advisory_xact_lock"
    # A stricter level would fix the view of the data before the turn had come.
    connection.exec_driver_sql(
        "SET TRANSACTION ISOLATION LEVEL READ COMMITTED;"
        f" SET LOCAL lock_timeout = '{LOCK_WAIT_S}s';"
        f" SET LOCAL idle_in_transaction_session_timeout = '{SILENT_WRITER_S}s';"
        f" SELECT {take_turn}({_WRITERS_LOCK})"
    )
