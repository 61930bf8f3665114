"""Ways to make a test's own database misbehave."""

import sqlite3
from contextlib import closing, contextmanager


@contextmanager
def _connection(server):
    with closing(sqlite3.connect(server.database_path, timeout=10, isolation_level=None)) as made:
        yield made


@contextmanager
def failing_writes(server):
    with _connection(server) as connection:
        connection.execute(
            "CREATE TRIGGER broken BEFORE INSERT ON batches"
            " BEGIN SELECT RAISE(ABORT, 'database or disk is full'); END"
        )
        try:
            yield
        finally:
            connection.execute("DROP TRIGGER broken")


@contextmanager
def write_lock(server):
    with _connection(server) as connection:
        connection.execute("BEGIN IMMEDIATE")
        yield
