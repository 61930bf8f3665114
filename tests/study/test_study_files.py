import re

import pytest

from app.study import readiness
from app.study.scaffold import copy_bundled
from app.study.steps import Block, Quiz, Reading
from app.study.studyfile import bundled_paths, read_study_file
from simulation.errors import InputError
from tests.support.server import hexlab

WRONG = """
name = "My Study"
titel = "Mine"
welcome = "missing.md"
consent = "../outside.md"
[conditions]
names = ["easy", "hard"]
[pay]
base = 7.505
[[sessions]]
[[sessions.steps]]
type = "games"
game = "youturn"
count = "20"
parameters = { thrust = -1, colour = 2 }
when = { condition = "medium" }
[[sessions.steps]]
type = "film"
[[sessions.steps]]
type = "quiz"
title = 3
most_at_once = 3
questions = [{ name = "a", ask = "?", options = ["x", "y"], answer = "z" }]
"""


@pytest.fixture
def file(tmp_path):
    return copy_bundled("experiment-2", tmp_path / "mine")


def bundled(name):
    return read_study_file(bundled_paths()[name]).definition


def faults(path):
    with pytest.raises(InputError) as refusal:
        read_study_file(path)
    return str(refusal.value)


def test_every_fault_is_named_at_once(file):
    file.write_text(WRONG)
    done = hexlab("study", "check", file, check=False)
    assert done.returncode == 1 and f"{file} has 14 faults" in done.stderr
    for expected in [
        "name: expected up to 60 lower-case",
        "title: expected this key",
        "titel: unknown key; did you mean title?",
        f"welcome: expected a file at {file.parent}/missing.md",
        "consent: expected ../outside.md to lie inside",
        "pay.base: expected no more than 2 decimal places, not '7.505'",
        "pay.bonus_cap: expected this key",
        "sessions[1].steps[1].count: expected a whole number, without quotes, not '20'",
        "sessions[1].steps[1].parameters: thrust must be",
        "unknown parameter 'colour'",
        "sessions[1].steps[1].when: expected condition to be among easy, hard, not 'medium'",
        "sessions[1].steps[2]: expected type to be one of page, quiz",
        "sessions[1].steps[3].title: expected text in quotes",
        "sessions[1].steps[3].most_at_once: this key does not belong here",
        "sessions[1].steps[3].questions[1].answer: expected one of the options",
    ]:
        assert expected in done.stderr


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("title = \u201cMine\u201d".encode(), "straight quotes"),
        (b'welcome = "pages\\welcome.md"', "Write / in a path"),
        ('title = "café"'.encode("cp1252"), "expected UTF-8"),
        ('title = "x"'.encode("utf-16"), "expected UTF-8"),
        (b"a = " + b"[" * 50_000, "nested too deeply"),
        (b"#" * 600_000, "under 500 kB"),
        (b"most_at_once = " + b"9" * 9000, "mine.toml"),
    ],
    ids=["quotes", "backslash", "ansi", "utf-16", "nesting", "size", "digits"],
)
def test_an_unreadable_file_is_refused_with_the_cause(file, content, message):
    file.write_bytes(content)
    assert message in faults(file)


def test_a_condition_without_games_is_refused(file):
    file.write_text(file.read_text().replace('{ second = "track" }', '{ second = "youturn" }'))
    assert "sessions[2].steps: expected a step of type games for youturn-track" in faults(file)


@pytest.mark.parametrize("slip", ["pages/consent", "consent", "consent form.docx", "consent.md "])
def test_a_mistyped_file_name_does_not_become_the_consent_page(file, slip):
    file.write_text(file.read_text().replace("pages/consent.md", slip))
    assert "consent: expected" in faults(file)


def test_a_completion_code_serves_one_session(file):
    file.write_text(file.read_text().replace("REPLACE-3", "REPLACE-1"))
    assert "used nowhere else" in str(readiness.obstacles(read_study_file(file).definition))


def test_files_saved_on_windows_are_the_same_study(file):
    clean = read_study_file(file).definition
    for path in (file, *file.parent.rglob("*.md")):
        path.write_text(path.read_text("utf-8"), "utf-8-sig", newline="\r\n")
    assert read_study_file(file).definition == clean


def test_a_template_cannot_recruit_until_it_is_filled_in(file, tmp_path):
    def opened(*options):
        token = {"HEXLAB_PROLIFIC_TOKEN": "unused"}
        return hexlab("study", "open", file, *options, home=tmp_path, env=token, check=False)

    refusal = opened().stderr
    assert all(key in refusal for key in ("consent:", "contact:", "sessions[2].codes.completed:"))
    assert "mine, version 1: preview" in opened("--preview").stdout
    file.write_text(file.read_text().replace("REPLACE", "OURS"))
    (file.parent / "pages/consent.md").write_text("Our own text.")
    links = opened().stdout
    assert "version 2: open" in links and "/s/mine?session=2&PROLIFIC_PID={{%PROLIFIC" in links
    assert "has been open" in opened("--preview").stderr


@pytest.mark.parametrize("name", bundled_paths())
def test_bundled_studies_are_sound_and_pay_above_prolific_s_floor(name):
    study = bundled(name)
    assert study.name == name and readiness.warnings(study) == []


def test_the_paper_s_own_base_pay_is_under_the_floor(file):
    file.write_text(file.read_text().replace("base = 12.00", "base = 7.50"))
    assert "under Prolific's floor" in readiness.warnings(read_study_file(file).definition)[0]


def test_experiment_2_s_first_session_does_not_depend_on_the_second_game():
    study = bundled("experiment-2")
    for first in ("youturn", "track"):
        assert study.steps(f"{first}-youturn", 1) == study.steps(f"{first}-track", 1)
    shared = study.title + study.welcome.text + study.consent.text
    assert not re.search("fortress|track|differ(ent)? game", shared, re.IGNORECASE)


def test_appendix_b_gives_no_rule_away_and_doubles_the_rate():
    study = bundled("appendix-b")
    steps = study.sessions[0].steps
    pages = [study.welcome, study.consent, *(s.page for s in steps if isinstance(s, Reading))]
    words = study.title + " ".join(page.text for page in pages)
    assert not re.search("fortress|thrust|fire|shoot|hexagon|ship", words, re.IGNORECASE)
    assert not any(isinstance(s, Quiz) or (isinstance(s, Block) and s.hints) for s in steps)
    assert study.pay.per_point == 2 * bundled("experiment-1").pay.per_point
