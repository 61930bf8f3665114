import json
import math
from collections import defaultdict

import pytest
from click.testing import CliRunner

from app.cli.main import main
from app.jobs import simulated_study
from app.jobs.sweep import Workers
from app.report.forecast import as_data, caution
from app.study.studyfile import bundled_paths, read_study_file
from tests.support.server import read_csv

STUDY = """
name = "pilot"
title = "<i>A pilot"
welcome = "# Hello"

[conditions]
names = ["flying", "mines"]
target = 10
targets = { mines = 4 }

[pay]
base = 2
per_point = 0.0003
bonus_cap = 5
exceptions = [
    { session = 2, base = 3 },
    { when = { condition = "mines" }, per_point = 1, bonus_cap = 0.5 },
]

[[sessions]]
[[sessions.steps]]
type = "games"
when = { condition = "flying" }
game = "autoturn"
count = 2
parameters = { ticks = 900, death_points = 0 }
[[sessions.steps]]
type = "games"
when = { condition = "mines" }
game = "navigation"
minutes = 1

[[sessions]]
[[sessions.steps]]
type = "break"
seconds = 60
[[sessions.steps]]
type = "games"
game = "autoturn"
minutes = 0.6
parameters = { ticks = 900, death_points = 0 }
"""


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("forecast")
    (folder / "study.toml").write_text(STUDY)
    return folder


def simulate(folder, *options):
    study, out = folder / "study.toml", folder / "out"
    done = run("simulate", "--study", study, "--runs", 2, "--jobs", 1, "--out", out, *options)
    assert done.exit_code == 0, done.output
    return done.stdout


@pytest.fixture(scope="module")
def found(folder):
    conditions = json.loads(simulate(folder, "--json"))["conditions"]
    return {each["condition"]: each for each in conditions}


@pytest.fixture(scope="module")
def sittings(folder, found):
    """The exported games, by condition and session, then by player."""
    games = defaultdict(lambda: defaultdict(list))
    for game in read_csv(folder / "out" / "games.csv"):
        games[game["condition"], int(game["session"])][game["player_id"]].append(game)
    return {key: list(players.values()) for key, players in games.items()}


def total(games, column):
    return sum(int(game[column]) for game in games)


def test_a_block_by_time_ends_with_the_game_that_fills_it(sittings):
    assert [len(games) for games in sittings["flying", 2]] == [2, 2]
    for games in sittings["mines", 1]:
        assert {game["game"] for game in games} == {"navigation"}
        assert total(games[:-1], "ticks") < 1800 <= total(games, "ticks")


def test_the_bonus_is_rounded_up_once_over_both_sessions(found, sittings):
    pairs = zip(sittings["flying", 1], sittings["flying", 2], strict=True)
    cents = [-(-3 * total(first + second, "points") // 100) for first, second in pairs]
    flying = found["flying"]
    assert all(cents) and sum(s["bonus_cents"] for s in flying["sessions"]) == sum(cents) / 2
    assert [session["base_cents"] for session in flying["sessions"]] == [200, 300]
    assert flying["bonus_bill_cents"] == math.ceil(10 * sum(cents) / 2)
    assert flying["bill_cents"] == flying["bonus_bill_cents"] + 10 * 500
    assert flying["most_cents"] == 10 * (500 + 500)


def test_a_condition_has_its_own_rate_cap_and_target(found, sittings):
    # One point fills the cap, and whoever has none in session 1 gets one in session 2.
    first = sum(50 for games in sittings["mines", 1] if total(games, "points")) / 2
    assert [session["bonus_cents"] for session in found["mines"]["sessions"]] == [first, 50 - first]
    assert found["mines"]["bill_cents"] == found["mines"]["most_cents"] == 4 * 550


def test_time_and_curves_are_those_of_the_games_played(found, sittings):
    # The pages around a session, the break, and two games with the wait after each.
    assert found["flying"]["sessions"][1]["seconds"] == 180 + 60 + 2 * (30 + 10)
    played_s = [total(games, "ticks") / 30 + 4 * len(games) for games in sittings["mines", 1]]
    assert found["mines"]["sessions"][0]["seconds"] == pytest.approx(180 + sum(played_s) / 2)
    means = [total(pair, "points") / 2 for pair in zip(*sittings["flying", 1], strict=True)]
    assert found["flying"]["blocks"][0]["points"] == means


def test_the_tables_are_printed_and_are_in_the_report(folder, found):
    printed, page = simulate(folder), (folder / "out" / "report.html").read_text()
    bill = f"${sum(each['bill_cents'] for each in found.values()) / 100:.2f}"
    assert bill in printed and bill in page
    assert "&lt;i&gt;A pilot" in page and page.count("<figure>") == 1


@pytest.mark.parametrize("name", ["appendix-b", "experiment-1", "experiment-2"])
def test_the_papers_studies_have_a_curve_for_each_session_and_a_bill(name, tmp_path):
    study = read_study_file(bundled_paths()[name]).definition.with_game_length(30)
    forecasts, _ = simulated_study.write(study, tmp_path, 1, workers=Workers(1))
    assert [each.condition for each in forecasts] == list(study.conditions.cells())
    for each in map(as_data, forecasts):
        assert [len(block["points"]) for block in each["blocks"]] == [20] * len(study.sessions)
        assert 0 < each["bill_cents"] < each["most_cents"]
    assert ("this study withholds" in caution(forecasts)) == (name == "appendix-b")


def test_a_file_that_is_no_study_is_refused(folder, found):
    games, out = folder / "out" / "games.csv", folder / "new"
    done = run("simulate", "--study", games, "--runs", 1, "--out", out)
    assert done.exit_code == 1 and "games.csv is not valid TOML" in done.stderr


SIMULATE = "simulate --runs 1 --jobs 1 --out new"
REPRODUCE = "reproduce --jobs 1 --out new"
FAULTS = {
    SIMULATE: "either --play GAME:COUNT or --study FILE",
    f"{SIMULATE} --play track:1 --study study.toml": "either --play",
    f"{SIMULATE} --study study.toml --continue out": "leave out --continue",
    f"{SIMULATE} --study study.toml --insight": "only ACT-R",
    f"{SIMULATE} --play track:1 --model oracle": "choose from act-r",
    f"{SIMULATE} --play navigation:1 --no-compilation": "are for ACT-R",
    f"{SIMULATE} --play track:1 --strategy lazy": "time-uniform",
    f"{SIMULATE} --play track:1 --fix delay=9": "none of these games has",
    f"{SIMULATE} --play track:1 --trace 2": "these are games 1 to 1",
    f"{SIMULATE} --play track:1 --continue .": "model-001.json does not exist",
    f"{SIMULATE} --play track:1 --scheduler nonsense://": "cannot reach a Dask scheduler",
    "simulate --runs 1 --out out --play track:1": "report.html is about other data",
    f"{REPRODUCE} experiment-1 --runs 0": "runs must be from 1 to 1000",
    f"{REPRODUCE} track-schedules": "needs --people",
    f"{REPRODUCE} track-schedules --people study.toml": "study.toml",
    "reproduce controller --out out": "report.html would be overwritten",
}


@pytest.mark.parametrize("command", FAULTS)
def test_a_bad_option_gets_one_line_and_leaves_nothing(command, folder, found, monkeypatch):
    monkeypatch.chdir(folder)
    done = run(*command.split())
    assert done.exit_code == 1 and done.stdout == ""
    assert FAULTS[command] in done.stderr and done.stderr.count("\n") == 1
    assert not any((folder / "new").glob("*"))
