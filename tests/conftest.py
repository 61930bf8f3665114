import secrets
from pathlib import Path

import pytest
from hypothesis import settings

from tests.support.server import Server

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

SHARED_DATA = Path(__file__).parents[2] / "shared" / "data"


@pytest.fixture(scope="session")
def shared_data():
    if not SHARED_DATA.is_dir():
        pytest.skip("the reference data in ../shared/data is not distributed with Hexlab")
    return SHARED_DATA


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """A server that a module's tests share, each with a study of its own."""
    with Server(tmp_path_factory.mktemp("home")) as running:
        yield running
        assert "Traceback" not in running.log_path.read_text()


@pytest.fixture
def own_server(tmp_path):
    """A server that the test may kill or break."""
    with Server(tmp_path / "home") as running:
        yield running
        assert "Traceback" not in running.log_path.read_text()


@pytest.fixture
def study_name():
    return f"study-{secrets.token_hex(4)}"
