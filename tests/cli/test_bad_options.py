import socket

import pytest

from tests.support.server import hexlab

SIMULATE = "simulate --runs 1 --out out --play"
FAULTS = {
    "play pong --keys keys.csv": "unknown game 'pong'; choose from autoturn, youturn",
    "play autoturn --keys missing.csv": "does not exist",
    "play autoturn --keys keys.csv --ticks 0": "ticks must be a whole number from 1",
    f"play autoturn --keys keys.csv --ticks 1{'0' * 400}": "ticks must be a whole number",
    "play autoturn --keys keys.csv --seed x": "not a valid integer",
    "play autoturn --keys keys.csv --set thrust": "should be NAME=NUMBER",
    "play autoturn --keys keys.csv --states no/such/states.csv": "No such file or directory",
    "play autoturn --keys keys.csv --states keys.csv": "would overwrite the key file",
    f"{SIMULATE} autoturn": "expected a count from 1",
    f"{SIMULATE} autoturn:0": "expected a count from 1",
    f"{SIMULATE} autoturn:2:speed=1": "unknown parameter 'speed'",
    f"{SIMULATE} autoturn:2:thrust=0,2": "should be NAME=NUMBER",
    f"{SIMULATE} autoturn:2:thrust=1:thrust=2": "set twice",
    "simulate --runs 0 --out out --play autoturn:1": "not in the range",
    "simulate --runs 1 --out keys.csv --play autoturn:1": "is a file",
    "simulate --runs 1 --out . --play autoturn:1": "keys.csv was edited or is not from an export",
    "export nothing --out out": "no study named 'nothing'",
    "demo --port 99999": "not in the range",
    "bots localhost --study demo --players 1": "should be a server's address",
    "bots http://127.0.0.1 --study demo --players 1 --seconds nan": "not a number",
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "keys.csv").write_text("tick,key,action\n")


def complaint(*arguments):
    done = hexlab(*arguments, check=False)
    assert done.returncode != 0 and done.stdout == "" and "Traceback" not in done.stderr
    return done.stderr


@pytest.mark.parametrize("command", FAULTS, ids=lambda command: command[:70])
def test_a_bad_option_is_named(command):
    assert FAULTS[command] in complaint(*command.split())


def test_a_port_in_use_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "already in use" in complaint("demo", "--port", taken.getsockname()[1])


def test_a_damaged_database_is_named_and_left_alone(tmp_path):
    path = tmp_path / "hexlab-data" / "hexlab.sqlite"
    path.parent.mkdir()
    path.write_text("not a database " * 100)
    assert "cannot use the database: file is not" in complaint("export", "demo", "--out", "out")
    assert path.read_text() == "not a database " * 100
