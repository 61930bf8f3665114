"""The job queue. A job is a row with a lease, so one whose worker dies is taken up again."""

import time

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.store.tables import Job, JobStatus

LEASE_S = 30
MAX_ATTEMPTS = 3


def find(session: Session, kind: str, subject: str) -> Job | None:
    return session.scalars(select(Job).where(Job.kind == kind, Job.subject == subject)).first()


def request(session: Session, kind: str, subject: str) -> None:
    """Queue a job unless it is queued or done already. One that failed starts again."""
    job = find(session, kind, subject)
    if job is None:
        session.add(Job(kind=kind, subject=subject))
    elif job.status == JobStatus.FAILED:
        job.status, job.error, job.attempts, job.lease_until = JobStatus.WAITING, None, 0, 0


def next_due(session: Session) -> Job | None:
    query = select(Job).where(
        Job.status.in_([JobStatus.WAITING, JobStatus.RUNNING]), Job.lease_until < time.time()
    )
    return session.scalars(query.order_by(Job.id).limit(1)).first()


def claim(session: Session, due: Job) -> Job | None:
    """Take a job that was due. None if another worker was first, or it is given up on."""
    job = _held(session, due)
    if job is None:
        return None
    if job.attempts >= MAX_ATTEMPTS:
        job.status, job.error = JobStatus.FAILED, f"the worker stopped {job.attempts} times"
        return None
    job.status = JobStatus.RUNNING
    job.attempts += 1
    job.lease_until = time.time() + LEASE_S
    return job


def report_progress(session: Session, claimed: Job, progress: float) -> None:
    if job := _held(session, claimed):
        job.progress = progress
        job.lease_until = time.time() + LEASE_S


def complete(session: Session, claimed: Job, result: str) -> None:
    if job := _held(session, claimed):
        job.status, job.progress, job.result = JobStatus.DONE, 1, result


def fail(session: Session, claimed: Job, error: str) -> None:
    if job := _held(session, claimed):
        job.status, job.error = JobStatus.FAILED, error


def _held(session: Session, seen: Job) -> Job | None:
    """The job, if no other worker has claimed or ended it since it was seen."""
    job = session.get_one(Job, seen.id, with_for_update=True)
    return job if (job.attempts, job.status) == (seen.attempts, seen.status) else None
