"""Writers on several hosts at once. Each thread has connections of its own, as a host has."""

import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import event, func, select, update

from app.participant import admission, gate, moves, roll
from app.participant.admission import Caller
from app.play_log import Cause, Edge, Evidence
from app.recruiters.links import Link
from app.store import database as database_module
from app.store import games, jobs, ledger, players, progress, studies
from app.store.study_tables import LedgerEntry, PaymentState
from app.store.tables import Player, StudyState
from app.study.definition import StudyDefinition
from simulation.errors import InputError
from tests.support.databases import needs_postgresql
from tests.support.journey import PAY, finish_game, sessions

HOSTS = 4


@pytest.fixture
def together(database):
    """Makes writes at the same moment. Each dawdles before it commits, so that all overlap."""

    def run(*writes, how=database.write):
        gun = threading.Barrier(len(writes))

        def dawdle(_connection):
            time.sleep(0.03)

        def attempt(write):
            gun.wait()
            try:
                return how(*write)
            except InputError as refusal:
                return refusal

        event.listen(database.engine, "commit", dawdle)
        with ThreadPoolExecutor(len(writes)) as pool:
            answers = list(pool.map(attempt, writes))
        event.remove(database.engine, "commit", dawdle)
        return answers

    return run


def definition(**settings):
    plain = {"title": "A", "welcome": "Hi", "recruiter": {"kind": "sona"}, "pay": PAY}
    return StudyDefinition(name="a", sessions=sessions(), **plain | settings)


def ready_people(database, count, **settings):
    study = database.write(studies.publish, definition(**settings), {}, StudyState.OPEN)
    people = [database.write(players.enrol, study) for _ in range(count)]
    for person in people:
        database.write(moves.look, person.token)
    database.write(lambda session: session.execute(update(Player).values(device_accepted=True)))
    return people


def playing(database):
    [person] = ready_people(database, 1)
    return person, database.write(moves.look, person.token).game


def count(database, table):
    return database.read(lambda session: session.scalar(select(func.count()).select_from(table)))


def test_a_study_opened_from_several_hosts_has_one_version(together):
    opened = together(*[(studies.publish, definition(), {}, StudyState.OPEN)] * HOSTS)
    assert {study.version for study in opened} == {1}


def test_one_link_opened_on_several_hosts_is_one_participant(database, together):
    ready_people(database, 0)
    caller = Caller(link=Link("1234", None, None), verified=True)
    assert len({p.token for p in together(*[(admission.admit, "a", caller)] * HOSTS)}) == 1
    assert count(database, Player) == 1


@pytest.mark.parametrize("limit", [{"conditions": {"target": 2}}, {"most_at_once": 2}])
def test_the_last_places_go_to_one_person_each(database, together, limit):
    screens = together(*[(moves.look, p.token) for p in ready_people(database, 5, **limit)])
    assert Counter(screen.stage for screen in screens) == {"step": 2, "waiting": 3}


def test_a_game_resumed_on_several_hosts_has_one_lease(database, together):
    position = database.read(progress.load, playing(database)[1].id).position
    assert sum(map(bool, together(*[(gate.begin_stretch, position, [], 3)] * HOSTS))) == 1


def test_a_save_and_a_hand_in_of_the_same_ticks_are_stored_once(database, together):
    game_id = playing(database)[1].id
    start = database.write(gate.begin_stretch, progress.Position(game_id, 0, 0), [], 3)
    save = progress.Save(start, 2, [Edge(1, "fire", 1)], Evidence())
    both = [(progress.save_all, [save]), (progress.end_stretch, save, Cause.NETWORK, True, None)]
    assert sum(map(bool, together(*both * 2, how=database.write_rows))) == 1
    assert len(database.read(games.edges, game_id)) == 1


def test_finishing_withdrawing_and_being_ended_at_once_earn_one_payment(database, together):
    person, _ = playing(database)
    database.write(finish_game, person.id, 1000)
    database.write(lambda session: session.execute(update(Player).values(seat_until=1, seen_at=1)))
    finish, withdraw = (
        (moves.look, person.token),
        (moves.move, person.token, {"action": ["withdraw"]}),
    )
    together(finish, finish, withdraw, (roll.end_idle, "a", 0))
    [account] = database.read(ledger.accounts, "a")
    [visit] = database.read(players.visits, person.id)
    assert ledger.cents(account.entries) == sum(visit.earnings.values()) > 0


def test_money_is_taken_for_sending_by_one_host(database, together):
    person, _ = playing(database)
    database.write(finish_game, person.id, 1000)
    database.write(moves.look, person.token)
    owed = database.read(lambda session: list(session.scalars(select(LedgerEntry))))
    answers = together(*[(ledger.move, owed, PaymentState.UNKNOWN, "sending")] * HOSTS)
    assert sum(isinstance(answer, InputError) for answer in answers) == HOSTS - 1


def test_a_job_asked_for_at_once_is_queued_once_and_claimed_once(together):
    def ask(session):
        return jobs.submit(session, "slow", "A job", {}, once=True)

    asked = together(*[(ask,)] * HOSTS)
    assert len({job.id for job in asked}) == 1
    assert sum(map(bool, together(*[(jobs.claim, asked[0])] * HOSTS))) == 1


@needs_postgresql
def test_saves_on_several_hosts_do_not_wait_for_one_another(database, together):
    all_inside = threading.Barrier(HOSTS, timeout=database_module.SILENT_WRITER_S)
    together(
        *[(lambda session: session.connection() and all_inside.wait(),)] * HOSTS,
        how=database.write_rows,
    )


@needs_postgresql
def test_a_host_that_freezes_in_its_turn_holds_up_the_others_only_briefly(database, monkeypatch):
    with database.writer.connect() as frozen:
        with monkeypatch.context() as patch:
            patch.setattr(database_module, "SILENT_WRITER_S", 0.2)
            frozen.begin()
        assert database.write(studies.names) == []
        frozen.invalidate()
