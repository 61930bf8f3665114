import pytest

from tests.support.console import Experimenter
from tests.support.jobs import run_all


@pytest.fixture(scope="module")
def lab(server):
    return Experimenter(server).log_in()


@pytest.fixture
def do_jobs(server, monkeypatch):
    monkeypatch.setenv("HEXLAB_HOME", str(server.home))
    return lambda: run_all(server.database)
