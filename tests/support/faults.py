"""Ways to make a test's own database misbehave."""

import sqlite3
from contextlib import closing, contextmanager

from app.store import games
from simulation.games.record import replay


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


def assert_nothing_lost(server, swarm):
    """Every bot finished, with just the edges that it sent, and the score that they give."""
    for bot in (bot for played in swarm.bots for bot in played):
        edges = server.database.read(games.edges, bot.game_id)
        assert [e[:4] for e in edges if e.flag != "forced"] == [e[:4] for e in bot.sent]
        outcome = replay(server.database.read(games.record, bot.game_id))
        assert outcome.measures == bot.measures
        assert outcome.digest == server.database.read(games.find, bot.game_id).digest
