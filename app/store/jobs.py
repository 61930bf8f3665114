"""The job queue. A job is a row with a lease, so one whose worker dies is taken up again."""

import secrets
import shutil
import time
from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path
from typing import Any

import orjson
from sqlalchemy import select
from sqlalchemy.orm import Session

from app import settings
from app.store.job_tables import Job, JobStatus

LEASE_S = 15
MAX_ATTEMPTS = 3

Result = dict[str, Any] | None
# A job that adds to the database does so in the transaction that ends it, and so exactly once.
Commit = Callable[[Session], Result]


def submit(
    session: Session,
    kind: str,
    title: str,
    arguments: Mapping[str, Any],
    *,
    player_ids: Collection[str] = (),
    study_names: Sequence[str] = (),
    once: bool = False,
) -> Job:
    """Queue a job. Name the players or the studies whose data it holds, for `erase` to find it.

    With `once`, a job of this kind with these arguments is used again if there is one.
    """
    key = _once_key(kind, arguments) if once else None
    if key and (earlier := find_once(session, kind, arguments)):
        retry(session, earlier.id)
        return earlier
    job = Job(
        kind=kind,
        title=title,
        arguments=dict(arguments),
        once_key=key,
        player_ids=sorted(player_ids),
        study_names=list(study_names),
    )
    session.add(job)
    session.flush()
    return job


def find(session: Session, job_id: str) -> Job | None:
    return session.get(Job, job_id)


def find_once(session: Session, kind: str, arguments: Mapping[str, Any]) -> Job | None:
    return session.scalars(select(Job).where(Job.once_key == _once_key(kind, arguments))).first()


def recent(
    session: Session, limit: int, kinds: Collection[str] = (), study_name: str | None = None
) -> list[Job]:
    query = select(Job).order_by(Job.created_at.desc()).limit(limit)
    if kinds:
        query = query.where(Job.kind.in_(kinds))
    if study_name:
        query = query.where(Job.study_names[0].as_string() == study_name)
    return list(session.scalars(query))


def cancel(session: Session, job_id: str) -> None:
    job = session.get(Job, job_id, with_for_update=True)
    if job and not job.status.ended:
        _end(job, JobStatus.CANCELLED)


def retry(session: Session, job_id: str) -> None:
    job = session.get(Job, job_id, with_for_update=True)
    if job and job.status in (JobStatus.FAILED, JobStatus.CANCELLED):
        job.status, job.error, job.ended_at = JobStatus.WAITING, None, None
        job.attempts = job.progress = job.lease_until = 0


def remove(session: Session, job_id: str) -> None:
    """Delete a job and its file. If it is running, its worker stops it."""
    if job := session.get(Job, job_id, with_for_update=True):
        discard_files(job)
        session.delete(job)


def erase(session: Session, player_ids: set[str], study_name: str | None) -> None:
    """Remove every job that may hold data of these players, who are in this study."""
    holdings = session.execute(select(Job.id, Job.player_ids, Job.study_names)).all()
    for job_id, its_players, its_studies in holdings:
        if player_ids.intersection(its_players) or study_name in its_studies:
            remove(session, job_id)


def folder_of(job: Job) -> Path:
    """Each attempt has a folder of its own."""
    return settings.home() / "jobs" / job.id / str(job.claim)


def file_of(job: Job) -> Path | None:
    return folder_of(job) / job.file_name if job.file_name else None


def discard_files(job: Job) -> None:
    if (folder := folder_of(job).parent).exists():
        shutil.rmtree(folder)


def next_due(session: Session, kinds: Collection[str]) -> Job | None:
    query = select(Job).where(
        Job.status.in_([JobStatus.WAITING, JobStatus.RUNNING]),
        Job.lease_until < time.time(),
        Job.kind.in_(kinds),
    )
    return session.scalars(query.order_by(Job.created_at).limit(1)).first()


def claim(session: Session, due: Job) -> Job | None:
    """Take a job that was due. None if another worker was first, or it is given up on."""
    job = held(session, due)
    if job is None or job.lease_until >= time.time():
        return None
    discard_files(job)
    if job.attempts >= MAX_ATTEMPTS:
        job.error = (
            f"It stopped part-way {job.attempts} times. The worker may be short of memory;"
            " see its log."
        )
        _end(job, JobStatus.FAILED)
        return None
    job.status, job.claim, job.progress = JobStatus.RUNNING, secrets.token_hex(4), 0
    job.attempts += 1
    job.lease_until = time.time() + LEASE_S
    return job


def renew(session: Session, claimed: Job, progress: float) -> bool:
    """Returns whether the job is still this worker's to do."""
    if job := held(session, claimed):
        job.progress, job.lease_until = progress, time.time() + LEASE_S
    return job is not None


def release(session: Session, claimed: Job) -> None:
    """An attempt's process has gone. Unless it finished, free the job and drop its files."""
    if job := held(session, claimed):
        job.lease_until = 0
    job = find(session, claimed.id)
    if job is None or (job.claim == claimed.claim and job.status != JobStatus.DONE):
        discard_files(claimed)


def complete(
    session: Session, claimed: Job, result: Result | Commit, file_name: str | None
) -> None:
    if job := held(session, claimed):
        job.result = result(session) if callable(result) else result
        job.progress, job.file_name = 1, file_name
        _end(job, JobStatus.DONE)


def fail(session: Session, claimed: Job, error: str) -> None:
    if job := held(session, claimed):
        job.error = error
        _end(job, JobStatus.FAILED)


def _end(job: Job, status: JobStatus) -> None:
    job.status, job.ended_at = status, time.time()


def held(session: Session, seen: Job) -> Job | None:
    """The job, if nobody has claimed, ended or removed it since it was seen."""
    job = session.get(Job, seen.id, with_for_update=True)
    return job if job and (job.claim, job.status) == (seen.claim, seen.status) else None


def _once_key(kind: str, arguments: Mapping[str, Any]) -> str:
    return f"{kind} {orjson.dumps(dict(arguments), option=orjson.OPT_SORT_KEYS).decode()}"
