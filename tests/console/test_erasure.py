import time

import pytest
from sqlalchemy import select, update

from app.export.study import export_study
from app.participant import admission
from app.recruiters.links import Link
from app.store import census, erasure, games, jobs, ledger, places, players, studies
from app.store.study_tables import PaymentState
from app.store.tables import Base, Game
from tests.support.filled import crossed, fill, recruiter_id, submission_id
from tests.support.journey import GAME, PAY, Visitor, sessions


def everything(session):
    """Every row of every table, as text."""
    return str([session.execute(select(table)).all() for table in Base.metadata.sorted_tables])


def erase(lab, player_id):
    return lab.post(f"/console/people/{player_id}/erase", confirm=player_id)


def owed(server, study_name):
    return [ledger.cents(a.entries) for a in server.database.read(ledger.accounts, study_name)]


@pytest.fixture
def midway(server, study_name):
    """Someone who has played one game of two, for a dollar's bonus."""
    settings = {"consent": "Agree?", "recruiter": {"kind": "mturk"}, "pay": PAY}
    server.publish(study_name, sessions=sessions(GAME | {"count": 2}), **settings)
    return Visitor(server).land(study_name, "workerId=MIDWAY").get_ready().play(5000)


def test_erasure_leaves_only_consent_and_pay_and_touches_nobody_else(
    server, lab, study_name, do_jobs
):
    database, home = server.database, f"/console/studies/{study_name}"
    gone, kept = database.write(fill, crossed(study_name, count=1), 2)
    [secret] = [r for r in database.read(players.responses, gone.id) if r.kind == "survey"]
    secret.answers = {"comments": "A private remark"}
    database.write(lambda session: session.merge(secret))
    game_ids = [game.id for game in database.read(games.begun_by, gone.id)]
    lab.post(f"/console/people/{gone.id}/exclude", reason="A private reason")
    lab.get(f"/console/replay/{game_ids[0]}")
    lab.post(home + "/export")
    other = server.publish(study_name + "-other")
    lab.post(f"/console/studies/{other}/report", other=study_name)
    do_jobs()
    files = [job for job in database.read(jobs.recent, 3) if job.file_name]
    pay, their_games = owed(server, study_name), database.read(games.begun_by, kept.id)
    assert len(files) == 2 and game_ids[0] in database.read(everything)

    assert lab.post(f"/console/people/{gone.id}/erase", confirm=kept.id).status == 400
    assert "kept so that they can be paid" in erase(lab, gone.id).text
    left = database.read(everything)
    assert not any(trace in left for trace in [*game_ids, "A private"])
    assert not any(job.id in left or jobs.folder_of(job).exists() for job in files)
    assert [r.kind for r in database.read(players.responses, gone.id)] == ["consent"]
    assert owed(server, study_name) == pay and recruiter_id(0) in left
    assert all(game.id in left for game in their_games)
    cells = database.read(places.cells, database.read(studies.require, study_name))
    assert (cells[gone.condition].finishers, cells[kept.condition].finishers) == (0, 1)

    database.write(
        ledger.move, database.read(ledger.entries_of, gone.id), PaymentState.CONFIRMED, ""
    )
    assert "Recruiter's ID erased" in erase(lab, gone.id).text
    left = database.read(everything)
    assert recruiter_id(0) not in left and submission_id(0, 1) not in left
    again = Visitor(server).land(study_name, f"workerId={recruiter_id(0)}&assignmentId=NEW")
    assert again.status == 403 and len(database.read(players.of_study, study_name)) == 2
    assert [lab.get(home + tab).status for tab in ("", "/people", "/curves", "/ledger")] == [
        200
    ] * 4


def test_a_request_is_flagged_until_it_is_met(server, lab, study_name, midway):
    player_id = midway.send("withdraw", erase="on").player.id
    for path in ("/console/", f"/console/studies/{study_name}", f"/console/people/{player_id}"):
        assert "asked for their data to be erased" in lab.get(path).text
    [listed] = lab.get(f"/console/studies/{study_name}/people").rows("people")
    assert "asked for erasure" in listed[-1]
    assert "asked for" not in erase(lab, player_id).text + lab.get("/console/").text
    assert server.database.read(census.ids_in, study_name, "asking for erasure") == []


def test_someone_erased_midway_is_still_paid_but_never_during_a_game(
    server, lab, study_name, midway
):
    def lease(until):
        held = update(Game).filter_by(player_id=midway.player.id, game_number=2)
        server.database.write(lambda session: session.execute(held.values(lease_until=until)))

    lease(time.time() + 60)
    assert erase(lab, midway.player.id).status == 409 and owed(server, study_name) == []
    lease(0)
    erase(lab, midway.player.id)
    assert owed(server, study_name) == [600 + 100]
    assert midway.reload().stage == "ended" and "$7.00" in midway.text and "EARLY" in midway.text
    assert server.database.read(games.latest_of, midway.player.id) is None


def test_a_forgotten_id_is_in_no_later_export_and_is_not_stored_again(server, study_name, tmp_path):
    database, known_as = server.database, recruiter_id(0)
    gone, friend = database.write(fill, crossed(study_name, count=1), 2, comments=f"Hi {known_as}")
    database.write(players.exclude, friend.id, f"The same person as {known_as}")
    owed = database.read(ledger.entries_of, gone.id)
    database.write(ledger.move, owed, PaymentState.CONFIRMED, "by hand")
    database.write(erasure.erase, gone.id)
    again = admission.Caller(link=Link(known_as, submission_id(0, 1), None), token=gone.token)
    assert database.write(admission.admit, study_name, again).id == gone.id
    assert database.read(players.arrivals, gone.id) == []

    database.read(export_study, study_name, tmp_path, False)
    assert "Hi [removed]" in (tmp_path / "answers.csv").read_text()
    assert not any(known_as in path.read_text() for path in tmp_path.iterdir())


def test_someone_erased_before_they_began_is_told_so_with_or_without_their_cookie(
    server, study_name
):
    database = server.database
    server.publish(study_name, recruiter={"kind": "mturk"})
    stranger = admission.Caller(link=Link("EARLY", None, None))
    player = database.write(admission.admit, study_name, stranger)
    database.write(erasure.erase, player.id)
    for caller in (stranger, admission.Caller(link=stranger.link, token=player.token)):
        assert database.write(admission.admit, study_name, caller) is admission.Refusal.ERASED
    assert database.read(players.find, player.id).token is None
