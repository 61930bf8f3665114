import hashlib
import io
import json
import re
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyarrow import parquet
from scipy import stats
from sqlalchemy import update

from app.export.columns import EVENTS
from app.export.exclusions import Score, Verdict, judge
from app.export.study import export_linking, export_study
from app.export.table import Table
from app.export.text import UNGUARD, guarded, remover_of
from app.store import games, jobs
from app.store.tables import Player
from app.study.definition import StudyDefinition
from simulation.errors import InputError
from simulation.games.catalogue import GAME_NAMES
from simulation.games.record import Run
from tests.support.filled import crossed, fill, recruiter_id, submission_id
from tests.support.jobs import file_bytes, run_all
from tests.support.journey import sessions
from tests.support.server import read_csv

FORMULAS = '=HYPERLINK("x"), "so";+1\n@né'


def tables(folder):
    return {path.stem: read_csv(path) for path in folder.glob("*.csv")}


def change(database, player, **values):
    database.write(lambda s: s.execute(update(Player).filter_by(id=player.id).values(**values)))


@pytest.mark.parametrize("file_format", ["csv", "parquet"])
def test_planted_ids_are_in_no_file_and_every_join_holds(database, tmp_path, file_format):
    comments = f"My ID is {recruiter_id(0).lower()}@example.org, for {submission_id(0, 2)}."
    [person] = database.write(fill, crossed("two"), 1, comments=comments)
    change(database, person, exclusion_reason=f"{recruiter_id(0)} wrote from /p/{person.token}")
    out = tmp_path / "out"
    counts = database.read(export_study, "two", out, False, file_format, True)

    found = tables(out) | {p.stem: parquet.read_table(p).to_pylist() for p in out.glob("*.parquet")}
    manifest = (out / "manifest.json").read_text()
    everything = f"{found} {manifest}".lower()
    for secret in (recruiter_id(0), submission_id(0, 1), submission_id(0, 2), person.token):
        assert secret.lower() not in everything
    assert found["answers"][-1]["answer"] == "My ID is [removed]@example.org, for [removed]."
    assert found["participants"][0]["exclusion_reason"] == "[removed] wrote from /p/[removed]"
    game_ids = {row["game_id"] for row in found["games"]}
    assert len(game_ids) == 8
    for name in ("keys", "states_youturn"):
        assert {row["game_id"] for row in found[name]} == game_ids
    for name in ("games", "sessions", "pages", "answers"):
        assert {row["player_id"] for row in found[name]} == {person.id}
    for name, listed in json.loads(manifest)["files"].items():
        assert listed["sha256"] == hashlib.sha256((out / name).read_bytes()).hexdigest()
        rows = found[name.split(".")[0]]
        assert listed["rows"] == len(rows) == counts[name]
        described = [row["column"] for row in found["codebook"] if row["file"] == name]
        assert not rows or name == "codebook.csv" or list(rows[0]) == described


def test_the_linking_file_is_an_export_of_its_own(database, tmp_path):
    [person] = database.write(fill, crossed("two"), 1)
    database.read(export_linking, "two", tmp_path / "links", False)
    assert [list(row.values()) for row in tables(tmp_path / "links")["linking"]] == [
        [person.id, recruiter_id(0), str(n), submission_id(0, n), ""] for n in (1, 2)
    ]
    with pytest.raises(InputError, match="another kind of export"):
        database.read(export_study, "two", tmp_path / "links", False)


def test_csv_guards_what_was_typed_and_parquet_keeps_it(database, tmp_path):
    database.write(fill, crossed("two"), 1, comments=FORMULAS)
    for file_format in ("csv", "parquet"):
        database.read(export_study, "two", tmp_path / file_format, False, file_format)
    answers = [
        (r["question"], r["answer"], r["number"]) for r in tables(tmp_path / "csv")["answers"]
    ]
    assert answers == [
        ("consent", "agree", ""),
        ("age", "30", "30"),
        ("devices", "pc", ""),
        ("devices", "console", ""),
        ("comments", '\'=HYPERLINK("x"), "so";\'+1\n\'@né', ""),
    ]
    assert (
        parquet.read_table(tmp_path / "parquet/answers.parquet")["answer"][-1].as_py() == FORMULAS
    )
    types = parquet.read_schema(tmp_path / "parquet/games.parquet")
    assert [str(types.field(name).type) for name in ("points", "aim_deg", "started_at")] == [
        "int64",
        "double",
        "timestamp[ms, tz=UTC]",
    ]


@given(st.text("=+-@' ;\t\na1"))
def test_no_cell_can_begin_a_formula_and_the_guard_can_be_undone(text):
    safe = guarded(text)
    assert re.sub(*UNGUARD, safe) == text
    if not re.fullmatch(r"[-+]\d+", text):
        assert not any(cell.lstrip(" ")[:1] in set("=+-@") for cell in re.split("[;\t\n]", safe))


def test_a_short_label_is_removed_only_as_a_word():
    assert remover_of(["ann", "25"])("Ann, 25, is planning") == "[removed], 25, is planning"
    assert remover_of([])("as it was") == "as it was"


@pytest.mark.parametrize("name", ["hit", "null", "hit, hard", 'a "hit"', "a],[b", ""])
def test_the_quick_writer_gives_what_the_csv_module_gives(name):
    quick, plain = Table(EVENTS), Table(EVENTS)
    rows = [(1, name, None), (2, name, -0.25)]
    quick.extend_game("g", rows)
    quick.extend_game("g", [])
    plain.extend([("g", *row) for row in rows])
    assert quick.rows() == plain.rows()


def test_exclusions_are_flags_and_no_row_is_dropped(database, tmp_path):
    curves = [[10, 90, 210, 290], [300, 200, 150, 50], [0, 1, 2, 3], [10, 90, 210, 290]]
    people = database.write(fill, crossed("two"), 4, points=lambda p, n: curves[p][(n - 1) % 4])
    change(database, people[3], exclusion_reason="=Asleep")
    database.read(export_study, "two", tmp_path / "out", False)
    found = tables(tmp_path / "out")
    flags = ("fails_learning_rule", "fails_score_rule", "excluded", "exclusion_reason")
    assert [[row[flag] for flag in flags] for row in found["participants"]] == [
        ["FALSE", "FALSE", "FALSE", ""],
        ["TRUE", "FALSE", "FALSE", ""],
        ["FALSE", "TRUE", "FALSE", ""],
        ["FALSE", "FALSE", "TRUE", "'=Asleep"],
    ]
    assert len(found["games"]) == 32


@given(st.lists(st.integers(0, 3000), min_size=3, max_size=41, unique=True))
def test_the_learning_rule_agrees_with_scipy(points):
    verdict = judge([Score(1, "track", value) for value in points] + [Score(2, "track", 0)])
    expected = stats.linregress(range(len(points)), points)
    assert verdict.learning_slope == pytest.approx(expected.slope, abs=1e-9)
    assert verdict.learning_p == pytest.approx(expected.pvalue, abs=1e-6)


def test_the_rules_at_their_edges():
    assert judge([]) == Verdict()
    assert judge([Score(1, "track", 25)] * 2) == Verdict(fails_score_rule=False)
    assert judge([Score(1, "track", 0)] * 20) == Verdict(0, 1, True, True)


def test_someone_who_has_asked_for_erasure_is_withheld_at_once(database, tmp_path):
    gone, kept = database.write(fill, crossed("two"), 2)
    change(database, gone, asked_for_erasure=True)
    database.read(export_study, "two", tmp_path / "out", False, states=True)
    database.read(export_linking, "two", tmp_path / "links", False)
    found = tables(tmp_path / "out") | tables(tmp_path / "links")
    stub = {name for name, value in found.pop("participants")[0].items() if value}
    assert stub == {"player_id", "player_kind", "condition", "ending", "is_test", "erasure"}
    assert gone.id not in str(found) and kept.id in str(found)
    assert len({row["game_id"] for name in found for row in found[name] if "game_id" in row}) == 8


def test_every_game_exports_its_states_from_a_job(database, tmp_path, monkeypatch):
    monkeypatch.setenv("HEXLAB_HOME", str(tmp_path))
    blocks = [{"type": "games", "game": game, "count": 1} for game in GAME_NAMES]
    study = StudyDefinition(name="all", title="All", welcome="Hi", sessions=sessions(*blocks))
    [person] = database.write(fill, study.with_game_length(40), 1)
    chosen = {"study": "all", "include_tests": False, "file_format": "parquet", "states": True}
    job = database.write(jobs.submit, "export", "Export", chosen)
    run_all(database)
    with zipfile.ZipFile(io.BytesIO(file_bytes(database, job.id))) as archive:
        archive.extractall(tmp_path)
    for game in database.read(games.begun_by, person.id):
        run = Run(game.setup)
        ticks = list(run.follow(database.read(games.record, game.id).inputs))
        rows = parquet.read_table(tmp_path / f"all/states_{game.game}.parquet").to_pylist()
        assert [row["tick"] for row in rows] == ticks
        last = {"game_id": game.id, "tick": ticks[-1], **run.game.state()}
        assert rows[-1] == pytest.approx(last, abs=1e-6)
