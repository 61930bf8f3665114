"""Ways to make a test's own database misbehave."""

from contextlib import contextmanager

from app.store import games
from simulation.games.record import replay
from tests.support.databases import POSTGRESQL


def _execute(server, statement):
    with server.database.writer.begin() as connection:
        connection.exec_driver_sql(statement)


@contextmanager
def failing_writes(server):
    if POSTGRESQL:
        fault = "ALTER TABLE batches ADD CONSTRAINT broken CHECK (false) NOT VALID"
        mend = "ALTER TABLE batches DROP CONSTRAINT broken"
    else:
        fault = (
            "CREATE TRIGGER broken BEFORE INSERT ON batches"
            " BEGIN SELECT RAISE(ABORT, 'database or disk is full'); END"
        )
        mend = "DROP TRIGGER broken"
    _execute(server, fault)
    try:
        yield
    finally:
        _execute(server, mend)


def write_lock(server):
    return server.database.writer.begin()


def assert_nothing_lost(server, swarm):
    """Every bot finished, with just the edges that it sent, and the score that they give."""
    for bot in (bot for played in swarm.bots for bot in played):
        edges = server.database.read(games.edges, bot.game_id)
        assert [e[:4] for e in edges if e.flag != "forced"] == [e[:4] for e in bot.sent]
        outcome = replay(server.database.read(games.record, bot.game_id))
        assert outcome.measures == bot.measures
        assert outcome.digest == server.database.read(games.find, bot.game_id).digest
