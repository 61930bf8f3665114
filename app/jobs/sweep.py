"""Runs independent jobs on this computer's cores or on a Dask cluster."""

import hashlib
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from typing import TypeVar

from simulation import compiled
from simulation.errors import InputError

Job = TypeVar("Job")
Result = TypeVar("Result")

# Enough that one slow job does not leave workers idle, and few enough to bound the memory.
JOBS_PER_WORKER = 4
CONNECT_WAIT_S = 10
WORKER_WAIT_S = 60
MODEL_SOURCE = ("actr/**/*.py", "games/**/*.py", "players/**/*.py", "replication/career.py")

_in_job, _interrupted = threading.Event(), threading.Event()


@dataclass(frozen=True)
class Workers:
    # The default is every core, or every thread of the cluster.
    count: int | None = None
    # The address of a Dask scheduler, such as tcp://10.0.0.5:8786.
    scheduler: str | None = None

    def __post_init__(self) -> None:
        if self.count is not None and self.count < 1:
            raise InputError(f"a sweep needs at least one worker, not {self.count}")


ALL_CORES = Workers()


def sweep(
    function: Callable[[Job], Result], jobs: Iterable[Job], workers: Workers = ALL_CORES
) -> Generator[Result, None, None]:
    """Results in the order of the jobs. Only a few jobs and results are held at a time."""
    if workers.count == 1 and not workers.scheduler:
        yield from map(function, jobs)
        return
    with (_cluster if workers.scheduler else _processes)(workers) as (executor, count):
        pending: deque[Future[Result]] = deque()
        try:
            for job in jobs:
                pending.append(executor.submit(_run, model_version(), function, job))
                if len(pending) >= JOBS_PER_WORKER * count:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        finally:
            for future in pending:
                future.cancel()


@cache
def model_version() -> str:
    """Changes with any edit to the source of the model or of the games."""
    digest = hashlib.sha256()
    for pattern in MODEL_SOURCE:
        for path in sorted(compiled.SOURCE.glob(pattern)):
            digest.update(path.read_text(encoding="utf-8").encode())
    return digest.hexdigest()[:12]


def _run(version: str, function: Callable[[Job], Result], job: Job) -> Result:
    if version != model_version():
        raise InputError("a worker has another version of the model; give all the same Hexlab")
    if _interrupted.is_set():
        raise KeyboardInterrupt
    _in_job.set()
    try:
        return function(job)
    finally:
        _in_job.clear()


@contextmanager
def _processes(workers: Workers) -> Iterator[tuple[Executor, int]]:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    count = workers.count or cores or 1
    try:
        with ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), _obey_parent) as pool:
            yield pool, count
    except BrokenExecutor:
        raise ChildProcessError(
            "a worker process died: memory ran out, or a script started the sweep outside"
            ' `if __name__ == "__main__":`'
        ) from None


def _obey_parent() -> None:
    """Ctrl-C drops a worker's jobs, and a worker does not outlive a parent that is killed."""

    def drop_jobs(*_: object) -> None:
        _interrupted.set()
        # Anywhere else it could break off a message, for whose end the parent would wait.
        if _in_job.is_set():
            raise KeyboardInterrupt

    def leave_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, drop_jobs)
    threading.Thread(target=leave_with_parent, daemon=True).start()


@contextmanager
def _cluster(workers: Workers) -> Iterator[tuple[Executor, int]]:
    """Dask itself runs a job again if its worker is lost."""
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise InputError(
            "a cluster needs Dask: in Hexlab's folder, pip install '.[dask]'"
        ) from None
    address = workers.scheduler
    try:
        client = Client(address, timeout=CONNECT_WAIT_S, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=WORKER_WAIT_S)
        except TimeoutError:
            raise InputError(f"the Dask scheduler at {address} has no workers") from None
        try:
            yield client.get_executor(pure=False), workers.count or sum(client.nthreads().values())
        except KilledWorker:
            raise ChildProcessError("one job killed several of the cluster's workers") from None
        except CancelledError:
            raise ConnectionError(f"lost the Dask scheduler at {address}") from None
