"""The job service. It runs slow work in a process of its own, away from live games."""

import logging
import time
from collections.abc import Callable

from sqlalchemy.exc import SQLAlchemyError

from app.jobs.companion import play_companion
from app.jobs.kinds import COMPANION
from app.store import jobs
from app.store.database import Database
from app.store.tables import Job

log = logging.getLogger(__name__)

IDLE_WAIT_S = 0.1
RETRY_WAIT_S = 2
RUNNERS = {COMPANION: play_companion}


def work(database: Database, keep_going: Callable[[], bool]) -> None:
    while keep_going():
        try:
            if not run_next(database):
                time.sleep(IDLE_WAIT_S)
        except SQLAlchemyError as error:
            # The job's lease will run out, and it will be taken up again.
            log.error("the job worker cannot use the database: %s", error)
            time.sleep(RETRY_WAIT_S)


def run_next(database: Database) -> bool:
    """Returns whether a job was due."""
    due = database.read(jobs.next_due)
    if due and (job := database.write(jobs.claim, due)):
        _run(database, job)
    return due is not None


def _run(database: Database, job: Job) -> None:
    def report(progress: float) -> None:
        database.write(jobs.report_progress, job, progress)

    try:
        result = RUNNERS[job.kind](database, job.subject, report)
    except SQLAlchemyError:
        raise
    except Exception as error:
        log.exception("job %d failed", job.id)
        database.write(jobs.fail, job, str(error) or type(error).__name__)
    else:
        database.write(jobs.complete, job, result)
