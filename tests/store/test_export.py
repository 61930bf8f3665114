import pytest

from app.export.entries import PlayerEntry
from app.export.study import export_study
from app.play_log import Cause, Edge, Evidence
from app.store import games, progress
from app.store.progress import Position, Save
from simulation.errors import InputError
from tests.support.exports import write_export
from tests.support.server import read_csv


def model(**details):
    return PlayerEntry("m", "model", [], details)


def test_an_unfinished_game_has_its_keys_and_quality_but_no_score(database, game, tmp_path):
    start = database.write(progress.begin_stretch, Position(game.id, 0, 0), [], 3)
    evidence = Evidence([10, 20, 90], 2, drawn_frames=59, drawn_ms=1000, longest_frame_ms=40)
    save = Save(start, 30, [Edge(4, "thrust", 1, 110.5, 160.0, "moved")], evidence)
    database.write(progress.end_stretch, save, Cause.BLUR, True, None)
    release = [Edge(31, "thrust", 0, flag="forced")]
    database.write(progress.begin_stretch, start._replace(tick=30), release, 8)
    database.read(export_study, "demo", tmp_path, False)

    [row] = read_csv(tmp_path / "games.csv")
    expected = {
        "status": "unfinished",
        "points": "",
        "ticks": "30",
        "round_trip_median_ms": "20.0",
        "frame_rate_hz": "59.0",
        "late_edges": "2",
        "moved_edges": "1",
        "voluntary_pauses": "1",
    }
    assert {name: row[name] for name in expected} == expected
    assert float(row["paused_s"]) == pytest.approx(4, abs=0.9)
    [key] = read_csv(tmp_path / "keys.csv")
    assert list(key.values()) == [game.id, "4", "thrust", "down", "110.5", "160.0", "moved"]
    token = database.read(games.find, game.id).player.token
    assert not any(token in path.read_text() for path in tmp_path.glob("*.csv"))


def test_text_cannot_run_as_a_formula(tmp_path):
    write_export(tmp_path, [model(strategy="=1+1", alpha=-1)], {})
    [row] = read_csv(tmp_path / "participants.csv")
    assert (row["strategy"], row["alpha"]) == ("'=1+1", "-1")


def test_a_failed_export_leaves_the_last_one_whole(tmp_path):
    def failing():
        yield model(alpha=2)
        raise OSError("No space left on device")

    write_export(tmp_path, [model(alpha=1)], {})
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    with pytest.raises(OSError):
        write_export(tmp_path, failing(), {})
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_file_that_someone_has_edited_is_not_overwritten(tmp_path):
    write_export(tmp_path, [model()], {})
    (tmp_path / "games.csv").write_text("my notes")
    with pytest.raises(InputError, match=r"games\.csv was edited"):
        write_export(tmp_path, [model()], {})
    assert (tmp_path / "games.csv").read_text() == "my notes"
