"""Kinds of job that tests can steer, and a real worker that knows them."""

import os
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

from app.jobs.kinds import KINDS, Kind
from app.jobs.task import attempt
from app.jobs.worker import take_due
from app.store import job_files, jobs
from simulation.errors import InputError

TEST_KINDS = {
    "slow": Kind("tests.support.jobs:write_when_told"),
    "quick": Kind("tests.support.jobs:write_when_told", quick=True),
    "raise": Kind("tests.support.jobs:raise_error"),
}


def write_when_told(task, text="", go_file="/"):
    task.result_file("result.txt").write_text(f"{os.getpid()}")
    task.report(0.5)
    while not Path(go_file).exists():
        time.sleep(0.02)
    task.result_file("result.txt").write_text(text)
    return {"length": len(text)}


def raise_error(task, fault):
    raise ZeroDivisionError("by zero") if fault else InputError("there is no such study")


def file_bytes(database, job_id):
    if database.is_local:
        return jobs.file_of(database.read(jobs.find, job_id)).read_bytes()
    return b"".join(job_files.parts(database, job_id))


def run_all(database):
    """Does every job that is due, here and now, without a worker."""
    while job := take_due(database, True) or take_due(database, False):
        attempt(database, job, KINDS[job.kind].runner, lambda progress: None)


@contextmanager
def running_worker(home, database):
    root = str(Path(__file__).parents[2])
    url = str(database.engine.url)
    environment = {**os.environ, "HEXLAB_HOME": str(home), "HEXLAB_DATABASE_URL": url}
    command = [sys.executable, "-m", "tests.support.jobs"]
    with subprocess.Popen(command, env={**environment, "PYTHONPATH": root}) as process:
        try:
            yield process
        finally:
            process.kill()


if __name__ == "__main__":
    from app.cli.serve import worker

    KINDS.update(TEST_KINDS)
    worker([])
