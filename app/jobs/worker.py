"""The job service. Each job runs in a process of its own, which can be stopped at any moment."""

import contextlib
import ctypes
import logging
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable
from functools import partial
from multiprocessing import forkserver
from typing import cast

from sqlalchemy.exc import SQLAlchemyError

from app.jobs.kinds import KINDS
from app.jobs.task import attempt
from app.logs import start_logging
from app.store import jobs
from app.store.database import Database
from app.store.job_tables import Job

log = logging.getLogger(__name__)

LOOK_EVERY_S = 0.05
RENEW_EVERY_S = 0.5
RETRY_WAIT_S = 2
# So many quick jobs run at once, and beside them so many slow ones.
JOBS_IN_A_LANE = 2
SLOW_JOB_NICENESS = 5

# Jobs are forked from a process that has loaded their code but holds no database connection.
_processes = multiprocessing.get_context("forkserver")


class Running:
    def __init__(self, database: Database, job: Job) -> None:
        self.job = job
        self.quick = KINDS[job.kind].quick
        self._database = database
        self._progress = _processes.RawValue(ctypes.c_double)
        self._renewed_s = time.monotonic()
        url = database.engine.url.render_as_string(hide_password=False)
        arguments = (url, job, KINDS[job.kind].runner, self.quick, self._progress)
        self._process = _processes.Process(target=_run, args=arguments)
        self._process.start()

    def tend(self) -> bool:
        """Keep the lease, or stop a job that is no longer wanted. Returns whether it goes on."""
        if self._process.is_alive():
            if time.monotonic() - self._renewed_s < RENEW_EVERY_S:
                return True
            self._renewed_s = time.monotonic()
            if self._database.write(jobs.renew, self.job, self._progress.value):
                return True
        elif self._process.exitcode:
            log.error("job %s ended with status %d", self.job.id, self._process.exitcode)
        self.stop()
        self._database.write(jobs.release, self.job)
        return False

    def stop(self) -> None:
        # The group holds any processes that the job started.
        with contextlib.suppress(ProcessLookupError):
            os.killpg(cast(int, self._process.pid), signal.SIGKILL)
        self._process.kill()
        self._process.join()


def work(database: Database, keep_going: Callable[[], bool]) -> None:
    _start_fork_server()
    running: list[Running] = []
    try:
        while keep_going():
            try:
                running = [one for one in running if one.tend()]
                for quick in (True, False):
                    busy = sum(one.quick == quick for one in running)
                    if busy < JOBS_IN_A_LANE and (job := take_due(database, quick)):
                        running.append(Running(database, job))
                time.sleep(LOOK_EVERY_S)
            except (SQLAlchemyError, OSError) as error:
                log.error("the job worker will try again: %s", error)
                time.sleep(RETRY_WAIT_S)
    finally:
        for one in running:
            one.stop()


def take_due(database: Database, quick: bool) -> Job | None:
    due = database.read(jobs.next_due, [name for name in KINDS if KINDS[name].quick == quick])
    return due and database.write(jobs.claim, due)


def _start_fork_server() -> None:
    # A file named app.py in the current folder must not stand in for this package.
    os.environ["PYTHONSAFEPATH"] = "1"
    quick_modules = [kind.runner.partition(":")[0] for kind in KINDS.values() if kind.quick]
    _processes.set_forkserver_preload([__name__, *quick_modules])
    forkserver.ensure_running()


def _run(url: str, job: Job, runner: str, quick: bool, progress: ctypes.c_double) -> None:
    os.setpgrp()
    os.umask(0o077)
    start_logging()
    os.nice(0 if quick else SLOW_JOB_NICENESS)
    threading.Thread(target=_end_with_the_worker, daemon=True).start()
    attempt(Database(url), job, runner, partial(setattr, progress, "value"))


def _end_with_the_worker() -> None:
    if worker := multiprocessing.parent_process():
        worker.join()
        os.killpg(0, signal.SIGKILL)
