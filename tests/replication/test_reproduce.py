import base64
import json
import re
import signal
import subprocess
import time
from functools import partial

import hexlab
import pytest

from app.cli.sweeping import progress
from tests.support.server import HEXLAB, read_csv

FIGURES = {
    "experiment-1": "7 8 9 10 11 12 13 14 15",
    "experiment-2": "18 19 20 22 23 C1 C2 C3 C4",
    "ablations": "16",
    "controller": "24",
}
MEANS = "condition,game_number,thrust,raw_points\n" + "".join(
    f"{name},{game},{thrust},{game * 10}\n"
    for name, thrust in (("<b>slow", 0.2), ("fast", 0.6))
    for game in (1, 2, 3)
)


@pytest.fixture
def people(tmp_path):
    (tmp_path / "means.csv").write_text(MEANS)
    return tmp_path / "means.csv"


def files_in(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


@pytest.mark.parametrize("name", FIGURES)
def test_a_report_has_the_papers_figures_and_needs_no_other_file(name, tmp_path):
    found = hexlab.reproduce(name, tmp_path, runs=1, seconds=1, logged_runs=0)
    page = (tmp_path / "report.html").read_text()
    assert re.findall(r"<b>Figure (\w+)\.", page) == FIGURES[name].split()
    links = re.findall(r'(?:src|href)="([^"]*)"', page)
    assert all(link.startswith("data:") for link in links)
    pictures = [base64.b64decode(link.split(",")[1]) for link in links if "svg" in link]
    assert [b"</svg>" in picture for picture in pictures] == [True] * len(found.figures)
    # Games of one second are not the paper's.
    assert {claim.verdict for claim in found.claims} <= {"not judged", "not measured"}
    assert {game["player_kind"] for game in read_csv(tmp_path / "games.csv")} == {"model"}


def test_the_fit_is_of_the_exported_games_and_a_users_names_stay_text(people, tmp_path):
    found = hexlab.reproduce("track-schedules", tmp_path / "out", 1, people=people, seconds=20)
    games = read_csv(tmp_path / "out" / "games.csv")
    assert [json.loads(game["parameters"])["thrust"] for game in games] == [0.2] * 3 + [0.6] * 3
    errors = [int(game["raw_points"]) - 10 * int(game["game_number"]) for game in games]
    assert found.claims[1].ours[""].value == pytest.approx((sum(e * e for e in errors) / 6) ** 0.5)
    assert "<b>slow" not in (tmp_path / "out" / "report.html").read_text()


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL], ids=lambda stop: stop.name)
def test_an_interrupted_run_continues_to_the_same_files(stop, people, tmp_path):
    out, sample = tmp_path / "out", {"runs": 12, "people": people, "seconds": 10}
    options = [f"--{name}={value}" for name, value in (sample | {"out": out, "jobs": 1}).items()]
    command = [HEXLAB, "reproduce", "track-schedules", *options]
    # A shell that runs the tests in the background hands SIGINT down as ignored.
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, preexec_fn=heed) as process:
        while process.poll() is None and not any(out.glob("runs/*.gz")):
            time.sleep(0.005)
        process.send_signal(stop)
        assert "Traceback" not in process.communicate()[1]
    kept = {path: path.stat().st_mtime_ns for path in out.glob("runs/*.gz")}
    assert kept and not (out / "report.html").exists()

    hexlab.reproduce("track-schedules", out, **sample)
    hexlab.reproduce("track-schedules", tmp_path / "whole", **sample)
    assert {path: path.stat().st_mtime_ns for path in kept} == kept
    assert files_in(out) == files_in(tmp_path / "whole")


def test_a_continued_runs_bar_counts_the_earlier_models_too(capsys, monkeypatch):
    monkeypatch.setenv("TTY_COMPATIBLE", "1")
    assert list(progress("ab", "Models", 3, 5)) == ["a", "b"]
    assert re.findall(r"\d/5", capsys.readouterr().err)[-1] == "5/5"


def test_kept_runs_are_never_mixed_with_others(people, tmp_path):
    def run(**changes):
        sample = {"runs": 1, "people": people, "seconds": 1} | changes
        hexlab.reproduce("track-schedules", tmp_path / "out", **sample)

    run()
    before = files_in(tmp_path / "out")
    with pytest.raises(hexlab.InputError, match="--seed"):
        run(seed=1)
    with pytest.raises(hexlab.InputError, match="about other data"):
        hexlab.simulate(
            [hexlab.Block(game="track", count=1)], 1, out=tmp_path / "out", insight=True
        )
    (tmp_path / "out" / "runs" / "model-002.json.gz").write_bytes(b"cut short")
    with pytest.raises(hexlab.InputError, match=r"model-002\.json\.gz is damaged"):
        run()
    assert files_in(tmp_path / "out") == before
