import pytest

from app.store import games, players, studies
from app.store.schema import open_database
from app.store.tables import PlayerKind
from app.study.demos import demo_studies
from simulation.games.record import new_setup


@pytest.fixture
def database(tmp_path):
    opened = open_database(f"sqlite:///{tmp_path}/test.sqlite")
    yield opened
    opened.engine.dispose()


@pytest.fixture
def game(database):
    study = database.write(studies.publish, "demo", demo_studies()["demo"])
    token = database.write(players.enrol, study.id, PlayerKind.HUMAN)
    player = database.read(players.with_token, token)
    return database.write(games.ensure, player.id, 1, new_setup("autoturn", {"ticks": 300}))
