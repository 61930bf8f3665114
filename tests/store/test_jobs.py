import os
import signal
import stat
import subprocess

import pytest
from sqlalchemy import select

from app.jobs.kinds import KINDS
from app.jobs.worker import JOBS_IN_A_LANE
from app.store import jobs
from app.store.installation_tables import FilePart
from app.store.job_tables import Job, JobStatus
from tests.support.jobs import TEST_KINDS, file_bytes, run_all, running_worker
from tests.support.server import wait_until


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("HEXLAB_HOME", str(tmp_path))
    for name, kind in TEST_KINDS.items():
        monkeypatch.setitem(KINDS, name, kind)
    return tmp_path


def submit(database, kind, arguments=None, **options):
    return database.write(jobs.submit, kind, "A job", arguments or {}, **options).id


def once(database, job_id, condition):
    return wait_until(lambda: condition(job := database.read(jobs.find, job_id)) and job, 60)


def half_done(database, job_id, attempts=1):
    """The ID of the job's process, once it has reported progress."""
    job = once(database, job_id, lambda job: (job.progress, job.attempts) == (0.5, attempts))
    return int((jobs.folder_of(job) / "result.txt").read_text())


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True).stdout
    return state[:1] not in (b"", b"Z")


def files(database, home):
    """What every job has left, on disk or in the database."""
    parts = database.read(lambda session: session.scalars(select(FilePart.data)).all())
    return [*(path.read_bytes() for path in (home / "jobs").rglob("*.txt")), *parts]


def test_a_job_survives_kill_9_of_its_worker_and_of_its_own_process(database, home):
    job_id = submit(database, "slow", {"text": "whole", "go_file": str(home / "go")})
    with running_worker(home, database) as worker:
        pid = half_done(database, job_id)
        worker.send_signal(signal.SIGKILL)
        wait_until(lambda: not is_running(pid))
    assert database.read(jobs.next_due, ["slow"]) is None, "its lease has not run out"
    database.write(lambda session: setattr(session.get(Job, job_id), "lease_until", 0))
    with running_worker(home, database):
        os.kill(half_done(database, job_id, attempts=2), signal.SIGKILL)
        half_done(database, job_id, attempts=3)
        file = jobs.folder_of(database.read(jobs.find, job_id)) / "result.txt"
        modes = [stat.S_IMODE(path.stat().st_mode) for path in (file, home / "jobs")]
        (home / "go").touch()
        job = once(database, job_id, lambda job: job.status.ended)
    assert (job.status, job.result) == (JobStatus.DONE, {"length": 5})
    assert files(database, home) == [file_bytes(database, job_id)] == [b"whole"]
    assert modes == [0o600, 0o700]


def test_slow_jobs_hold_up_no_quick_one_and_stop_when_cancelled_or_erased(database, home):
    never = {"go_file": str(home / "never")}
    slow = [submit(database, "slow", never, player_ids=["p1"]) for _ in range(JOBS_IN_A_LANE + 1)]
    with running_worker(home, database):
        pids = [half_done(database, job_id) for job_id in slow[:-1]]
        quick = submit(database, "quick", {"text": "at once"})
        once(database, quick, lambda job: job.status == JobStatus.DONE)
        assert database.read(jobs.find, slow[-1]).status == JobStatus.WAITING

        database.write(jobs.cancel, slow[0])
        pids.append(half_done(database, slow[-1]))
        assert not is_running(pids[0])
        assert not jobs.folder_of(database.read(jobs.find, slow[0])).exists()

        database.write(jobs.erase, {"p1"}, None)
        wait_until(lambda: not any(map(is_running, pids)))
    assert files(database, home) == [b"at once"]


def test_erasing_a_player_removes_their_jobs_and_their_study_s_and_no_others(database, home):
    submit(database, "slow", {"text": "theirs"}, player_ids=["p1", "p2"])
    submit(database, "slow", {"text": "their study's"}, study_names=["a"])
    submit(database, "slow", {"text": "other"}, player_ids=["p2"])
    submit(database, "slow", {"text": "other"}, study_names=["b"])
    run_all(database)
    database.write(jobs.erase, {"p1"}, "a")
    assert files(database, home) == [b"other"] * 2
    assert len(database.read(jobs.recent, 10)) == 2


def test_a_job_marked_once_is_done_once_however_often_it_is_asked_for(database):
    first = submit(database, "quick", {"text": "a", "go_file": "/"}, once=True)
    run_all(database)
    assert submit(database, "quick", {"go_file": "/", "text": "a"}, once=True) == first
    assert database.read(jobs.next_due, ["quick"]) is None
    assert submit(database, "quick", {"text": "b", "go_file": "/"}, once=True) != first


def test_a_job_whose_worker_died_is_taken_up_but_not_for_ever(database, monkeypatch):
    monkeypatch.setattr(jobs, "LEASE_S", -1)
    job_id = submit(database, "slow")
    claims = [database.write(jobs.claim, database.read(jobs.next_due, ["slow"])) for _ in range(4)]
    assert [claim and claim.attempts for claim in claims] == [1, 2, 3, None]
    assert "stopped part-way 3 times" in database.read(jobs.find, job_id).error

    database.write(jobs.retry, job_id)
    database.write(jobs.claim, database.read(jobs.next_due, ["slow"]))
    database.write(jobs.complete, claims[0], {"from": "a worker that was thought dead"}, None)
    assert database.read(jobs.find, job_id).status == JobStatus.RUNNING


def test_a_job_that_fails_says_why(database):
    failed = [submit(database, "raise", {"fault": fault}) for fault in (False, True)]
    run_all(database)
    assert [database.read(jobs.find, job_id).error for job_id in failed] == [
        "there is no such study",
        "A fault in Hexlab (ZeroDivisionError: by zero). The worker's log has more.",
    ]
