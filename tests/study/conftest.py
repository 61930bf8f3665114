import pytest

from tests.support.journey import PAY, Visitor, sessions
from tests.support.prolific import FakeProlific, new_id
from tests.support.server import Server


@pytest.fixture(scope="module")
def fake():
    with FakeProlific() as running:
        yield running


@pytest.fixture
def prolific(fake):
    fake.study_id = new_id()
    fake.after_paying = fake.after_reading = lambda *_: None
    return fake


@pytest.fixture(scope="module")
def server(tmp_path_factory, fake):
    with Server(tmp_path_factory.mktemp("home"), env=fake.env) as running:
        yield running
        assert "Traceback" not in running.log_path.read_text()


@pytest.fixture
def publish(server, study_name):
    """Opens a paid study with a consent page, changed by the settings given."""

    def opened(kind="prolific", **settings):
        plain = {
            "consent": "Agree?",
            "recruiter": {"kind": kind},
            "pay": PAY,
            "sessions": sessions(),
        }
        return server.publish(study_name, **plain | settings)

    return opened


@pytest.fixture
def visitor(server):
    return lambda: Visitor(server)
