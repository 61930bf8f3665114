from functools import partial

import pytest

from app.store.schema import open_database
from tests.support.databases import url_setting
from tests.support.played import add_short_games


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("HEXLAB_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("HEXLAB_DATABASE_URL", url_setting(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def database(home):
    opened = open_database()
    yield opened
    opened.close()


@pytest.fixture
def play(database):
    """Stores a player who has played so many short games, and gives the games' IDs."""
    return partial(database.write, add_short_games)
