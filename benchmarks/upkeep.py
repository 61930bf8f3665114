"""Times the start of commands, and backup and restore on a small and a large study.

Under `.ci/with-postgresql` it uses PostgreSQL. Times include starting the command.
"""

import statistics
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

import click
from sqlalchemy.exc import OperationalError

from app.bots.swarm import random_taps
from app.cli import options
from app.store import logins
from app.store.backup import contents
from app.store.schema import open_database
from app.study.studyfile import bundled_paths
from benchmarks.timing import cost_of
from tests.support.databases import database_url
from tests.support.filled import crossed, fill
from tests.support.server import HEXLAB, Server

TICKS = 5400
GAMES_IN_A_SESSION = 10
REPEATS = 7
WRITE_EVERY_S = 0.05


def start_up(folder: Path) -> list[dict[str, object]]:
    commands: dict[str, list[object]] = {
        "--help": ["--help"],
        "simulate --help": ["simulate", "--help"],
        "study check experiment-1": ["study", "check", bundled_paths()["experiment-1"]],
        "login-link": ["login-link"],
    }
    rows: list[dict[str, object]] = []
    for name, arguments in commands.items():
        runs = [cost_of(HEXLAB, *arguments, home=folder)[:2] for _ in range(REPEATS)]
        clock_s, cpu_s = (round(statistics.median(column), 3) for column in zip(*runs, strict=True))
        rows.append({"hexlab": name, "median_s": clock_s, "cpu_s": cpu_s})
    with Server(folder) as server:
        server.kill()
        began = time.perf_counter()
        server.start()
        ready_s = round(time.perf_counter() - began, 3)
    return [*rows, {"hexlab": "serve, until /healthz", "median_s": ready_s, "cpu_s": None}]


def write_at_last(database: Any) -> None:
    """A long restore outlasts one wait for the lock."""
    while True:
        with suppress(OperationalError):
            database.write(logins.issue)
            return


def beside_writes(database: Any, *arguments: object, home: Path) -> dict[str, object]:
    """A command's time, and the longest that it held up another writer, as a live game is."""
    waits_s = [0.0]
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(cost_of, HEXLAB, *arguments, home=home)
        while not running.done():
            began = time.perf_counter()
            write_at_last(database)
            waits_s.append(time.perf_counter() - began)
            time.sleep(WRITE_EVERY_S)
    clock_s, cpu_s, _ = running.result()
    return {"s": round(clock_s, 1), "cpu_s": round(cpu_s, 1), "held_s": round(max(waits_s), 2)}


def backup_and_restore(folder: Path, people: int) -> list[dict[str, object]]:
    home, new, file = folder / "home", folder / "new", folder / "backup.sqlite"
    key_logs = [random_taps(["left", "thrust", "right", "fire"], TICKS) for _ in range(3)]
    for path in (home, new):
        path.mkdir(parents=True)
    with (
        closing(open_database(database_url(home))) as database,
        closing(open_database(database_url(new))) as empty,
    ):
        database.write(fill, crossed("study", GAMES_IN_A_SESSION, TICKS), people, key_logs)
        figures = {
            "backup": beside_writes(database, "backup", file, home=home),
            "restore, empty": beside_writes(empty, "restore", file, home=new),
            "restore, over data": beside_writes(database, "restore", file, "--yes", home=home),
        }
        held = database.read(contents)
        assert empty.read(contents) == held
    size = {"games": held.games, "file_mb": round(file.stat().st_size / 1e6)}
    return [{"hexlab": name, **size, **row} for name, row in figures.items()]


@click.command(help=__doc__)
@click.option("--people", default=100, help="In the large study. Each plays 20 games.")
def main(people: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        options.show_table(start_up(Path(folder)))
        for number, size in enumerate((2, people)):
            options.show_table(backup_and_restore(Path(folder, str(number)), size))


if __name__ == "__main__":
    main()
