"""Each data folder has a database: SQLite, or under .ci/with-postgresql one on that server."""

import hashlib
import os
from functools import cache

import pytest
from sqlalchemy import make_url

POSTGRESQL = os.environ.get("HEXLAB_TEST_POSTGRESQL")

needs_postgresql = pytest.mark.skipif(not POSTGRESQL, reason="`make test-postgresql` runs this")
needs_sqlite = pytest.mark.skipif(bool(POSTGRESQL), reason="this is about SQLite's files")


@cache
def url_setting(home):
    """HEXLAB_DATABASE_URL for this data folder."""
    if not (POSTGRESQL and home):
        return ""
    import psycopg

    name = "test_" + hashlib.sha256(str(home).encode()).hexdigest()[:16]
    with psycopg.connect(POSTGRESQL, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
    return make_url(POSTGRESQL).set(database=name).render_as_string(hide_password=False)


def database_url(home):
    return url_setting(home) or f"sqlite:///{home}/hexlab.sqlite"
