import pytest

from app.store.schema import open_database
from simulation.games.record import new_setup
from tests.support.played import add_player, mashed


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("HEXLAB_HOME", str(tmp_path / "home"))
    monkeypatch.delenv("HEXLAB_DATABASE_URL", raising=False)
    return tmp_path / "home"


@pytest.fixture
def database(home):
    opened = open_database()
    yield opened
    opened.engine.dispose()


@pytest.fixture
def play(database):
    """Stores a player who has played so many short games, and gives the games' IDs."""

    def add(count, game="youturn", ticks=150):
        setups = [new_setup(game, {"ticks": ticks}, seed) for seed in range(count)]
        return database.write(add_player, map(mashed, setups))

    return add
