import re
from pathlib import Path

import orjson
import pytest
from sqlalchemy import update

from app.analysis.curves import Point
from app.console.chart import Chart, Line
from app.store import games, jobs, ledger, progress, studies
from app.store.study_tables import PaymentState
from app.store.tables import Game, StudyState
from app.study.definition import StudyDefinition
from app.study.studyfile import read_study_file
from simulation.games.catalogue import GAME_NAMES
from simulation.games.record import Run
from simulation.games.scene import Audience
from tests.support.client import bots_playing
from tests.support.filled import crossed, fill, recruiter_id
from tests.support.journey import PAY, Visitor, sessions
from tests.support.server import wait_until

TABS = ("", "/people", "/curves", "/report", "/ledger", "/export", "/playing")
OWN_GAME = Path(__file__).parents[2] / "docs" / "examples" / "catch.toml"
SCRIPT = "<script>alert(1)</script>"


def test_the_funnel_cells_and_ledger_count_people_and_not_previews(server, lab, study_name):
    settings = {"consent": "Agree?", "recruiter": {"kind": "mturk"}, "pay": PAY}
    server.publish(study_name, sessions=sessions(), conditions={"target": 5}, **settings)
    home = f"/console/studies/{study_name}"
    assert [lab.get(home + tab).status for tab in TABS] == [200] * len(TABS), "with nobody yet"
    preview = lab.get(home).rows("links")[-1][0].partition("?")[2]

    def arrive(query):
        return Visitor(server).land(study_name, query)

    Visitor(server).get(f"{server.url}/s/{study_name}?workerId=LOOKS")
    arrive("workerId=DECLINES").send("decline")
    arrive("workerId=CONSENTS").send("agree")
    arrive("workerId=READY").get_ready()
    finisher = arrive("workerId=FINISHES").get_ready().play(5000).player
    arrive(preview).get_ready().play(10)

    assert [row[2] for row in lab.get(home).rows("funnel")] == list("5432211")
    assert lab.rows("cells") == [["Everyone", "1 of 5", "", "1", "0"]]
    assert dict(lab.rows("endings")) == {"Not ended": "3", "Declined consent": "1", "Finished": "1"}
    assert [study_name, study_name, "open", "0", "5", "1", "1"] in lab.get("/console/").rows(
        "studies"
    )
    [found] = lab.get(home + "/people", search="nish").rows("people")
    assert found[:2] + found[4:7] == [finisher.id, "FINISHES", "Finished", "1", "5,000"]
    assert "nobody" in lab.get(home + "/people", search="%").text

    [account] = server.database.read(ledger.accounts, study_name)
    server.database.write(ledger.move, account.base, PaymentState.CONFIRMED, "approved")
    assert "Owed $1.00 Unknown - Sent - Confirmed $12.00" in lab.get(home + "/ledger").text
    assert [row[4:7] for row in lab.get(home + "/ledger", state="owed").rows("ledger")] == [
        ["bonus", "$1.00", "owed"]
    ]


def test_an_exclusion_needs_a_reason_changes_the_curves_and_can_be_undone(server, lab, study_name):
    study = crossed(study_name, conditions={"factors": {"first": ["youturn"], "second": ["track"]}})
    scores = [[10, 90, 210, 290], [30, 130, 250, 310], [200, 20, 10, 0]]
    people = server.database.write(
        fill, study, 3, points=lambda p, n: scores[p][(n - 1) % 4], comments=SCRIPT
    )
    page, curves = f"/console/people/{people[0].id}", f"/console/studies/{study_name}/curves"

    def first_game(**query):
        return lab.get(curves, **query).rows("numbers")[0][1:]

    assert first_game() == ["1", "3", "80", "104"]
    assert first_game(rule="learning") == ["1", "2", "20", "14.1"]
    assert "Left out: 1 failed the learning rule" in lab.text
    for reason in (" ", "x" * 501):
        assert lab.post(page + "/exclude", reason=reason).status == 400
    assert f"Excluded: {SCRIPT}" in lab.post(page + "/exclude", reason=SCRIPT + "\0").text
    assert SCRIPT not in lab.html and lab.rows("answers")[-1][-1] == SCRIPT
    assert first_game() == ["1", "2", "115", "120"]
    [listed] = lab.get(f"/console/studies/{study_name}/people", group="excluded").rows("people")
    assert listed[1] == recruiter_id(0) and SCRIPT in listed[-1]
    lab.post(page + "/include")
    assert first_game()[1] == "3"


@pytest.mark.parametrize("game", [*GAME_NAMES, "a lab's own"])
def test_every_game_has_curves_a_band_and_a_report(server, lab, study_name, do_jobs, game):
    if game in GAME_NAMES:
        block = {"type": "games", "game": game, "count": 2}
        block["parameters"] = {"fuel": 2} if game == "navigation" else {}
        study = StudyDefinition(name=study_name, title="A", welcome="Hi", sessions=sessions(block))
    else:
        study = read_study_file(OWN_GAME, may_run_code=True).definition.model_copy(
            update={"name": study_name}
        )
    [person, _] = server.database.write(fill, study.with_game_length(30), 2)
    rules = server.database.read(games.latest_of, person.id).setup.rules
    home = f"/console/studies/{study_name}"
    assert 'class="band' not in lab.get(home + "/curves").html
    assert all(column.name in lab.text for column in rules.measures)
    lab.post(home + "/band", runs=20)
    lab.post(home + "/report")
    do_jobs()
    has_model = game in GAME_NAMES
    for path in (home + "/curves", f"/console/people/{person.id}"):
        assert ('class="band' in lab.get(path).html) == has_model and 'class="line' in lab.html
    assert has_model or "no model can play" in lab.get(home + "/curves").text
    assert lab.get(f"/console/people/{person.id}/scenes").response.json()["scenes"]
    link = re.search(r'href="(/console/jobs/\w+/file)"', lab.get(home + "/report").html)[1]
    assert f"Every measure of {rules.title}" in lab.get(link).text
    assert ("Fit of the model" in lab.text) == has_model


def test_a_watcher_sees_the_very_game_that_is_stored(server, lab, study_name):
    server.publish(study_name, "track", ticks=75)
    playing = f"/console/studies/{study_name}/playing"
    seen, news = [], {}
    with bots_playing(server.url, study_name, 1):
        wait_until(lambda: "Watch" in lab.get(playing).text)
        scenes = f"/console/people/{lab.rows('playing')[0][0].split()[0]}/scenes"
        grades = set()

        def has_finished():
            if "Watch" in lab.get(playing).text:
                grades.add(lab.rows("playing")[0][5])
            fresh = lab.get(scenes, game=news.get("game"), after=news.get("tick")).response.json()
            news.update(fresh)
            seen.extend(fresh["scenes"])
            return "finished" in fresh["status"]

        wait_until(has_finished)
    assert grades & {"good", "fair", "poor"} and "Nobody" in lab.get(playing).text
    record = server.database.read(games.record, news["game"])
    run = Run(record.setup)
    played = [run.game.scene(Audience.REVIEWER)]
    played = orjson.loads(orjson.dumps(played)) + [
        orjson.loads(orjson.dumps(run.game.scene(Audience.REVIEWER)))
        for _ in run.follow(record.inputs)
    ]
    assert seen == played and len(seen) == 76


def test_the_console_warns_of_play_whose_saves_stopped(server, lab, study_name):
    player = Visitor(server).land(server.publish(study_name)).get_ready().player
    game = server.database.read(games.latest_of, player.id)
    server.database.write(progress.begin_stretch, progress.Position(game.id, 0, 0), [], 60)
    home = f"/console/studies/{study_name}"
    assert "could not save" not in lab.get(home).text and player.id in lab.rows("playing")[0]
    died = update(Game).filter_by(id=game.id).values(lease_until=1)
    server.database.write(lambda session: session.execute(died))
    for path in (home, "/console/"):
        assert "could not save" in lab.get(path).text and f"{player.id} (game 1)" in lab.text


def test_bad_requests_are_told_why_and_order_nothing(server, lab, study_name):
    home = f"/console/studies/{server.publish(study_name)}"
    before = len(server.database.read(jobs.recent, 1000))
    assert lab.get("/console/studies/none").status == lab.get("/console/people/none").status == 404
    assert (
        lab.get(home + "/people", group="x").status
        == lab.get(home + "/curves", rule="x").status
        == 400
    )
    assert lab.get(home + "/people", page="9" * 30).status == 200
    assert lab.get(home + "/curves", game="x", measure="x", condition="x").status == 200
    assert lab.post(home + "/band", runs=10**6).status == 400
    assert lab.post(home + "/export", format="xls").status == 400
    assert lab.post(home + "/linking").status == 400
    assert lab.post(home + "/report", other="\0").status == 404
    assert len(server.database.read(jobs.recent, 1000)) == before


def test_a_preview_shows_its_tests_and_says_so(server, lab, study_name):
    study = StudyDefinition(name=study_name, title="A", welcome="Hi", sessions=sessions())
    server.database.write(studies.publish, study, {}, StudyState.PREVIEW)
    Visitor(server).land(study_name).get_ready().play(70)
    home = f"/console/studies/{study_name}"
    assert lab.get(home).rows("funnel")[-1][2] == "1" and "test data" in lab.text
    assert lab.get(home + "/curves").rows("numbers")[0][3] == "70"
    assert "not participants" in lab.text


def test_a_chart_puts_values_on_its_axes_and_leaves_gaps():
    points = [Point(1, 1, 0, None), Point(2, 1, 100, None), Point(4, 4, 50, 40)]
    chart = Chart([Line(points, 0)], 464, 232)
    assert chart.y_ticks == [0, 50, 100] and chart.x_ticks == [1, 2, 3, 4]
    paths = list(chart.paths())
    assert ("line colour-0", "M100.0,210.0 200.0,10.0") in paths
    assert ("whiskers colour-0", "M400.0,150.0 400.0,70.0") in paths
