"""The example in docs/adding-a-game.md, and what happens when a lab gets its game wrong."""

import json
import shutil
from pathlib import Path

import pytest

from app.study.definition import StudyDefinition
from app.study.studyfile import read_study_file
from simulation.errors import InputError
from simulation.games.catalogue import rules_for
from simulation.games.trial import load_game
from tests.support.server import hexlab

EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"
SOURCE = (EXAMPLES / "catch.py").read_text()

MISTAKES = [
    ("import copy", "import copy(", "SyntaxError"),
    ("RULES =", "GAME =", "should define RULES"),
    ('name="catch"', 'name="track"', "Hexlab has a game named track"),
    ('"balls", "integer"', '"=balls", "integer"', "the name '=balls' should be"),
    ("self.balls += 1", "self.balls += 1 / 0", r"catch.py, line \d+: ZeroDivisionError"),
    ("chance.random()", "random.random()", "copy.. to go on|same seed and keys"),
    ("twin.held = dict(self.held)", "pass", "leave the original alone"),
    ("self.tick >= self.last_tick", "False", "to have finished"),
    ('else "drop"', 'else "miss"', "the event 'miss' to be declared"),
    ('("tray", self', '("bat", self', "the shape 'bat' to be declared"),
    ("sum(offsets) / len(offsets)", "__import__('numpy').mean(offsets)", "plain numbers.*float64"),
    ('"balls": self.game', '"bolls": self.game', "the measure 'bolls' to be declared"),
]


@pytest.fixture
def folder(tmp_path):
    return Path(shutil.copytree(EXAMPLES, tmp_path / "study"))


def first_block(path, **options):
    return read_study_file(path, **options).definition.sessions[0].steps[0]


@pytest.mark.parametrize(("right", "wrong", "message"), MISTAKES)
def test_a_mistake_in_a_game_is_named(right, wrong, message):
    assert right in SOURCE
    with pytest.raises(InputError, match=message):
        load_game(SOURCE.replace(right, wrong), "catch.py")


def test_a_game_is_tried_with_no_keys_too():
    counting = SOURCE.replace("[event.value for event in events]", "[1] * len(inputs)")
    with pytest.raises(InputError, match="ZeroDivisionError"):
        load_game(counting.replace(" if offsets else None", ""), "catch.py")


def test_an_edit_is_a_new_version_but_saving_on_windows_is_not(folder):
    def version(text):
        (folder / "catch.py").write_bytes(text.encode())
        return first_block(folder / "catch.toml", may_run_code=True).rules_version

    assert version(SOURCE) == version("\ufeff" + SOURCE.replace("\n", "\r\n"))
    assert version(SOURCE) != version(SOURCE.replace("10 * caught", "20 * caught"))


def test_only_the_command_line_runs_a_file_that_a_study_names(folder):
    ran = folder / "ran"
    (folder / "catch.py").write_text(f"open({str(ran)!r}, 'w').close()\n{SOURCE}")
    with pytest.raises(InputError, match="is a program"):
        read_study_file(folder / "catch.toml")
    steps = [{"type": "games", "game": str(folder / "catch.py"), "count": 1}]
    with pytest.raises(ValueError, match="is a program"):
        StudyDefinition(name="a", title="A", welcome="Hi", sessions=[{"steps": steps}])
    with pytest.raises(InputError, match="unknown game"):
        rules_for(str(folder / "catch.py"))
    assert not ran.exists()


def test_an_installed_game_is_found_by_its_entry_point(folder, monkeypatch):
    (package := folder / "lab_games-1.dist-info").mkdir()
    (package / "METADATA").write_text("Name: lab-games\nVersion: 1\n")
    (package / "entry_points.txt").write_text("[hexlab.games]\ncatch = catch\n")
    study = folder / "catch.toml"
    by_file = first_block(study, may_run_code=True)
    study.write_text(study.read_text().replace("catch.py", "catch"))
    with pytest.raises(InputError, match="unknown game 'catch'"):
        first_block(study)
    monkeypatch.syspath_prepend(folder)
    assert first_block(study) == by_file


def test_a_key_log_runs_through_the_file(folder):
    (folder / "keys.csv").write_text("tick,key,action\n1,left,down\n")
    done = hexlab("play", "catch.py", "--keys", "keys.csv", "--ticks", 106, "--json", cwd=folder)
    assert json.loads(done.stdout)["balls"] == 2
