import hashlib
import json

from simulation.games.contract import Input
from simulation.games.record import Record, Setup, replay
from tests.support.server import hexlab, read_csv

BLOCKS = ["--play", "autoturn:2:ticks=600", "--play", "youturn:1:ticks=600:thrust=0.2"]


def simulate(folder, *options):
    hexlab("simulate", *BLOCKS, "--runs", 3, "--out", folder, *options)
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_the_seed_alone_decides_the_output(tmp_path):
    files = simulate(tmp_path / "a", "--seed", 5, "--jobs", 1)
    assert simulate(tmp_path / "b", "--seed", 5, "--jobs", 2) == files
    assert simulate(tmp_path / "a", "--seed", 6)["keys.csv"] != files["keys.csv"]


def test_the_export_describes_itself_and_its_keys_replay_to_its_scores(tmp_path):
    files = simulate(tmp_path)
    tables = {name: read_csv(tmp_path / name) for name in files if name.endswith(".csv")}
    assert json.loads(files["manifest.json"])["files"] == {
        name: {"rows": len(rows), "sha256": hashlib.sha256(files[name]).hexdigest()}
        for name, rows in tables.items()
    }
    for name in tables.keys() - {"codebook.csv"}:
        described = [row["column"] for row in tables["codebook.csv"] if row["file"] == name]
        assert files[name].decode().splitlines()[0].split(",") == described

    games = tables["games.csv"]
    assert [(g["player_kind"], g["game_number"], g["game"]) for g in games] == 3 * [
        ("model", "1", "autoturn"),
        ("model", "2", "autoturn"),
        ("model", "3", "youturn"),
    ]
    for game in games:
        setup = Setup(game["game"], 1, json.loads(game["parameters"]), int(game["seed"]))
        inputs = [
            Input(int(row["tick"]), row["key"], int(row["action"] == "down"))
            for row in tables["keys.csv"]
            if row["game_id"] == game["game_id"]
        ]
        outcome = replay(Record(setup, inputs))
        assert inputs and outcome.digest == game["digest"]
        assert outcome.measures["raw_points"] == int(game["raw_points"])
