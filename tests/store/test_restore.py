"""What has happened since a backup, and must outlast its restore."""

import sqlite3
from contextlib import closing

import pytest

from app import settings
from app.analysis import band
from app.participant import moves, roll
from app.participant.journey import Journey
from app.recruiters import by_hand
from app.store import erasure, ledger, players, studies
from app.store.backup import open_backup, write_backup
from app.store.restore import restore
from app.store.schema import open_database
from app.store.study_tables import PaymentState
from app.store.tables import StudyState
from app.study.endings import Ending
from tests.support.filled import crossed
from tests.support.journey import finish_game


@pytest.fixture
def back_up(tmp_path, monkeypatch):
    """Takes a backup, and returns the function that restores it."""
    monkeypatch.setenv("HEXLAB_HOME", str(tmp_path))

    def take(database):
        database.read(write_backup, tmp_path / "backup")

        def put_back(target=database):
            with open_backup(tmp_path / "backup") as backup:
                return backup.read(lambda source: target.write(restore, source))

        return put_back

    return take


def publish(database, name="one", state=StudyState.OPEN, count=2):
    return database.write(studies.publish, crossed(name, count=count), {}, state)


def take_part(session, recruiter_id, finish):
    study = studies.require(session, "one")
    player = players.enrol(session, study, recruiter_id=recruiter_id)
    player.condition, player.consented_at = "track-track", 1
    journey = Journey(session, player, study)
    journey.open_visit()
    player.device_accepted = True
    journey.settle()
    finish_game(session, player.id, 500)
    if finish:
        journey.end(Ending.COMPLETED)
    return player


def entries(database, player):
    return [(e.reason, e.cents, e.state) for e in database.read(ledger.entries_of, player.id)]


def test_an_older_copy_of_the_database_does_not_vouch_for_what_is_owed(tmp_path, back_up):
    live, older = tmp_path / "live", tmp_path / "older"
    with closing(open_database(settings.sqlite_url(live))) as database:
        publish(database)
        database.write(take_part, "EARLY", True)
        with closing(sqlite3.connect(live)) as source, closing(sqlite3.connect(older)) as copy:
            source.backup(copy)
        database.write(take_part, "LATER", True)
        put_back = back_up(database)
    with closing(open_database(settings.sqlite_url(older))) as database:
        assert list(database.read(by_hand.owed, "one", 1, True).listed) == ["EARLY"]
        put_back(database)
        assert database.read(by_hand.owed, "one", 1, True).listed == {}


def test_a_study_recruits_only_if_it_is_as_it_was(database, back_up):
    for name in ("same", "closed", "edited"):
        publish(database, name)
    publish(database, "opened", StudyState.PREVIEW)
    put_back = back_up(database)
    database.write(studies.close, "closed")
    publish(database, "edited", count=3)
    publish(database, "opened")
    assert put_back().closed == ["closed", "edited", "opened"]
    states = [database.read(studies.require, name).state for name in database.read(studies.names)]
    assert states == ["closed", "closed", "closed", "open"]


def test_a_new_study_does_not_get_the_band_of_one_that_the_restore_dropped(database, back_up):
    publish(database)
    put_back = back_up(database)
    dropped = publish(database, "two")
    database.write(band.order, dropped, 20)
    assert database.read(band.ordered, dropped)
    put_back()
    assert database.read(band.ordered, publish(database, "three")) == []


def test_someone_who_has_withdrawn_is_not_invited_back(database, back_up):
    publish(database)
    leaver, _ = (database.write(take_part, name, True) for name in ("LEAVER", "STAYER"))
    put_back = back_up(database)
    database.write(moves.move, leaver.token, {"action": ["withdraw"]})
    put_back()
    assert [one.recruiter_id for one in database.read(roll.due, "one")] == ["STAYER"]


def test_someone_erased_part_way_stays_paid_and_forgotten(database, back_up):
    publish(database)
    player = database.write(take_part, "GONEWORKER01", False)
    put_back = back_up(database)
    database.write(erasure.erase, player.id)
    owed = database.read(ledger.entries_of, player.id)
    database.write(ledger.move, owed, PaymentState.CONFIRMED, "by hand")
    database.write(erasure.erase, player.id)
    paid = entries(database, player)
    assert put_back().dropped == []
    assert entries(database, player) == paid != []
    assert database.read(players.recruiter_id, player.id).startswith(players.FORGOTTEN)


def test_someone_who_finished_and_then_withdrew_keeps_just_what_they_were_paid(database, back_up):
    publish(database)
    player = database.write(take_part, "WORKER", False)
    put_back = back_up(database)
    database.write(lambda s: Journey.of(s, players.find(s, player.id)).end(Ending.COMPLETED))
    owed = database.read(ledger.entries_of, player.id)
    database.write(ledger.move, owed, PaymentState.CONFIRMED, "by hand")
    database.write(moves.move, player.token, {"action": ["withdraw"]})
    paid = entries(database, player)
    assert put_back() == (0, [], [])
    assert entries(database, player) == paid and ("base", 1200, "confirmed") in paid
    [account] = database.read(ledger.accounts, "one")
    assert account.finished


def test_a_withdrawal_holds_for_a_link_that_was_unused_in_the_backup(database, back_up):
    study = crossed("one", recruiter={"kind": "personal"})
    database.write(studies.publish, study, {}, StudyState.OPEN)
    [token] = database.write(roll.invite, "one", ["ada"])
    put_back = back_up(database)
    database.write(moves.move, token, {"action": ["withdraw"]})
    put_back()
    assert database.write(moves.look, token).player.ending == Ending.WITHDREW


def test_a_newer_backup_after_an_older_one_brings_back_what_was_sent(database, tmp_path, back_up):
    publish(database)
    player = database.write(take_part, "WORKER", True)
    with closing(open_database(settings.sqlite_url(tmp_path / "new"))) as new:
        back_up(database)(new)
        owed = database.read(ledger.entries_of, player.id)
        database.write(ledger.move, owed, PaymentState.SENT, "on a list")
        (tmp_path / "backup").unlink()
        back_up(database)(new)
        assert entries(new, player) == entries(database, player)


def test_exclusions_stay_as_the_lab_last_left_them(database, back_up):
    publish(database)
    spared, dropped = (database.write(take_part, name, True) for name in ("SPARED", "DROPPED"))
    database.write(players.exclude, spared.id, "A mistake")
    put_back = back_up(database)
    database.write(players.exclude, spared.id, None)
    database.write(players.exclude, dropped.id, "Asleep")
    put_back()
    reasons = [database.read(players.find, one.id).exclusion_reason for one in (spared, dropped)]
    assert reasons == [None, "Asleep"]
