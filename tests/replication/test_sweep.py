import json
import os
import subprocess
import sys
import time
from contextlib import ExitStack, closing
from itertools import count, islice
from pathlib import Path

import pytest

from app.jobs import cohort
from app.jobs.sweep import JOBS_PER_WORKER, Workers, _run, sweep
from app.study.steps import Block
from simulation.errors import InputError

BLOCKS = [Block(game="youturn", count=2, parameters={"ticks": 300})]


@pytest.fixture
def cluster(tmp_path):
    """A real scheduler and two workers on loopback. Gives its address, and the workers."""
    listing = tmp_path / "scheduler.json"
    common = ["--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0"]
    common.append(f"--scheduler-file={listing}")
    with ExitStack() as stack:

        def start(program, *options):
            command = [sys.executable, "-m", f"distributed.cli.{program}", *common, *options]
            environment = os.environ | {"DASK_TEMPORARY_DIRECTORY": str(tmp_path)}
            process = stack.enter_context(subprocess.Popen(command, env=environment))
            stack.callback(process.kill)
            return process

        scheduler = start("dask_scheduler", "--port=0")
        workers = [start("dask_worker", "--nthreads=1", "--no-nanny") for _ in range(2)]
        while not (listing.exists() and listing.read_text().endswith("}")):
            assert scheduler.poll() is None
            time.sleep(0.05)
        yield json.loads(listing.read_text())["address"], workers


def test_a_cluster_that_loses_a_worker_midway_gives_the_same_results(cluster):
    from distributed import Client

    address, workers = cluster
    expected = list(cohort.play_all(cohort.cohort(BLOCKS, 24), Workers(1)))
    with Client(address, set_as_default=False) as client:
        client.wait_for_workers(2, timeout=120)
        results = cohort.play_all(cohort.cohort(BLOCKS, 24), Workers(scheduler=address))
        found = list(islice(results, 6))
        executed = client.run(lambda dask_worker: dask_worker.state.executed_count)
        workers[0].kill()
        found += results
        assert len(executed) == 2 and all(executed.values())
        assert len(client.nthreads()) == 1
    assert found == expected


def test_only_a_few_jobs_are_taken_ahead_of_the_results():
    jobs = count()
    with closing(sweep(abs, jobs, Workers(2))) as results:
        assert list(islice(results, 100)) == list(range(100))
    assert next(jobs) <= 100 + 2 * JOBS_PER_WORKER


def test_a_worker_that_dies_is_named_and_not_waited_for():
    with pytest.raises(ChildProcessError, match="a worker process died"):
        list(sweep(os._exit, [1], Workers(2)))


def test_a_jobs_own_error_reaches_the_caller(tmp_path):
    with pytest.raises(FileNotFoundError):
        list(sweep(Path.read_text, [tmp_path / "missing"], Workers(2)))


def test_a_worker_with_another_model_refuses_the_job():
    with pytest.raises(InputError, match="another version of the model"):
        _run("older", abs, 1)
