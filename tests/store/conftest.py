import pytest

from app.store import games, players, studies
from app.store.schema import open_database
from app.store.tables import StudyState
from app.study.studyfile import bundled_paths, read_study_file
from simulation.games.record import new_setup
from tests.support.databases import database_url


@pytest.fixture
def database(tmp_path):
    opened = open_database(database_url(tmp_path))
    yield opened
    opened.close()


@pytest.fixture
def demo():
    return read_study_file(bundled_paths()["demo"]).definition


@pytest.fixture
def game(database, demo):
    study = database.write(studies.publish, demo, {}, StudyState.OPEN)
    player = database.write(players.enrol, study)
    return database.write(games.ensure, player.id, 1, new_setup("autoturn", {"ticks": 300}))
