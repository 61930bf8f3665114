"""Connections and transactions. Queries are plain functions that take a session."""

from collections.abc import Callable
from typing import Any, Concatenate, ParamSpec, TypeVar

import orjson
from sqlalchemy import Connection, create_engine, event
from sqlalchemy.orm import Session, sessionmaker

P = ParamSpec("P")
T = TypeVar("T")

LOCK_WAIT_S = 10


def _to_json(value: object) -> str:
    # Named tuples are stored as arrays.
    return orjson.dumps(value, default=tuple).decode()


class Database:
    def __init__(self, url: str) -> None:
        self.engine = create_engine(
            url,
            json_serializer=_to_json,
            json_deserializer=orjson.loads,
            max_overflow=-1,
            # An error's text must not carry participants' tokens into a log.
            hide_parameters=True,
        )
        if self.engine.dialect.name == "sqlite":
            event.listen(self.engine, "connect", _prepare_sqlite)
            event.listen(self.engine, "begin", _begin_sqlite)
            reader = self.engine
        else:
            reader = self.engine.execution_options(isolation_level="REPEATABLE READ")
        self.writer = self.engine.execution_options(writes=True)
        self._reading = sessionmaker(reader, expire_on_commit=False)
        self._writing = sessionmaker(self.writer, expire_on_commit=False)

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

    def _transact(self, sessions: sessionmaker[Session], work: Callable[[Session], T]) -> T:
        with sessions.begin() as session:
            return work(session)


def _prepare_sqlite(connection: Any, _record: object) -> None:
    # The driver's own transactions would leave reads outside them.
    connection.isolation_level = None
    connection.executescript(
        f"PRAGMA busy_timeout = {LOCK_WAIT_S * 1000}; PRAGMA journal_mode = WAL;"
        " PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON;"
    )


def _begin_sqlite(connection: Connection) -> None:
    # A writer takes the lock at once: SQLite will not wait to upgrade a reader's lock.
    writes = connection.get_execution_options().get("writes")
    connection.exec_driver_sql("BEGIN IMMEDIATE" if writes else "BEGIN")
