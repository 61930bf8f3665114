"""One attempt at a job: what its runner is given, and how its end is recorded."""

import logging
import pkgutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy.exc import OperationalError

from app.store import job_files, jobs
from app.store.database import Database
from app.store.job_tables import Job
from simulation.errors import InputError

log = logging.getLogger(__name__)


@dataclass
class Task:
    job_id: str
    database: Database
    # Takes the share done, from 0 to 1. It is cheap enough to call in any loop.
    report: Callable[[float], None]
    # Private, and empty at the start. It is deleted with the job, or if the job does not finish.
    folder: Path
    file_name: str | None = None

    def result_file(self, name: str) -> Path:
        """Where to write the file that the experimenter can download once the job is done."""
        self.file_name = name
        return self.folder / name


def attempt(database: Database, job: Job, runner: str, report: Callable[[float], None]) -> None:
    try:
        task = Task(job.id, database, report, jobs.folder_of(job))
        for folder in (task.folder.parent.parent, task.folder.parent, task.folder):
            folder.mkdir(mode=0o700, exist_ok=True)
        result = pkgutil.resolve_name(runner)(task, **job.arguments)
        if task.file_name and not database.is_local:
            job_files.share(database, job, task.folder / task.file_name)
        database.write(jobs.complete, job, result, task.file_name)
    except OperationalError as error:
        # The job is left as it is, to be taken up again.
        log.error("job %s cannot use the database: %s", job.id, error)
    except (InputError, OSError) as error:
        database.write(jobs.fail, job, str(error))
    except Exception as error:
        log.exception("job %s failed", job.id)
        cause = f"{type(error).__name__}: {error}"
        database.write(jobs.fail, job, f"A fault in Hexlab ({cause}). The worker's log has more.")
