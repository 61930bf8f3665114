import pytest

from app.jobs.worker import run_all
from tests.support.console import Experimenter


@pytest.fixture(scope="module")
def lab(server):
    return Experimenter(server).log_in()


@pytest.fixture
def do_jobs(server, monkeypatch):
    monkeypatch.setenv("HEXLAB_HOME", str(server.home))
    return lambda: run_all(server.database)
