"""The example in docs/adding-a-game.md, from its study file to a video."""

import json
import shutil
from pathlib import Path

import av
import numpy as np

from tests.support.server import hexlab

EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"
TICKS = 120
TRAY_RGB = (0x4A, 0xC8, 0xFF)


def tray_x(frame):
    pixels = frame.to_ndarray(format="rgb24").astype(int)
    _, columns = np.nonzero(np.abs(pixels - TRAY_RGB).max(axis=2) < 70)
    return np.median(columns)


def test_a_lab_s_own_game_is_played_exported_and_filmed_without_its_file(person, server, tmp_path):
    folder = Path(shutil.copytree(EXAMPLES, tmp_path / "study"))
    study = folder / "catch.toml"
    study.write_text(study.read_text().replace("ticks = 900", f"ticks = {TICKS}"))
    server.run("study", "open", study, "--preview")
    shutil.rmtree(folder)

    person.reach_game(f"{server.url}/s/catch")
    person.start()
    person.tap("KeyD", ms=600)
    shown = person.score()

    export = server.export("catch", "--include-tests")
    game = export["games"][0]
    assert (game["game"], game["status"], game["balls"]) == ("catch", "finished", "2")
    assert shown == {"points": game["points"], "balls": "2"}
    down, up = export["keys"]
    assert (down["key"], down["action"], up["action"]) == ("right", "down", "up")
    offsets_px = [float(event["value"]) for event in export["events"]]
    assert abs(float(game["mean_offset_px"]) - np.mean(offsets_px)) < 0.01
    server.run("verify", "catch")

    options = ("--ticks", TICKS, "--set", "fall_px=10", "--seed", game["seed"], "--json")
    keys = server.home / "export-catch" / "keys.csv"
    again = hexlab("play", EXAMPLES / "catch.py", "--keys", keys, *options)
    assert abs(json.loads(again.stdout)["mean_offset_px"] - np.mean(offsets_px)) < 0.01

    person.page.get_by_role("link", name="Watch").click()
    person.sees("loaded")

    server.run("video", game["game_id"], "--out", tmp_path / "catch.mp4")
    with av.open(tmp_path / "catch.mp4") as video:
        frames = list(video.decode(video=0))
    assert len(frames) >= TICKS
    moved_px = min(9 * (int(up["tick"]) - int(down["tick"])), 255)
    assert tray_x(frames[-1]) - tray_x(frames[0]) > moved_px - 20
