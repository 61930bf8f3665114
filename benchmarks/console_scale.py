"""The console's pages and the export, on a study the size of the paper's Experiment 2 or larger.

The people are generated: each game is one of the given key logs, run through the engine and stored
as live play stores it. Linux only. Run it from the project's folder:

    .venv/bin/python -m benchmarks.console_scale KEY_FILE... [--people 1210]
"""

import statistics
import tempfile
import time
from pathlib import Path

import click
import requests
from sqlalchemy.orm import Session

from app.analysis import band, models
from app.cli import options
from app.jobs.sweep import ALL_CORES
from app.keyfile import read_key_file
from app.store import jobs, studies
from app.store.job_tables import JobStatus
from benchmarks.live_load import cpu_s
from benchmarks.timing import cost_of
from tests.support.console import Experimenter
from tests.support.filled import crossed, fill
from tests.support.server import HEXLAB, Server
from tests.support.strategies import KEYS

STUDY = "paper"
GAMES_IN_A_SESSION, GAME_TICKS = 20, 5400
REPEATS = 5


def add_band(session: Session) -> None:
    """From two models in each condition: a band is the same size however many made it."""
    study = studies.require(session, STUDY)
    band.order(session, study, band.SIZES[0])
    made = models.simulate(study.definition.with_game_length(900), 2, ALL_CORES, lambda _: None)
    job = jobs.recent(session, 1)[0]
    job.result, job.status = made._asdict(), JobStatus.DONE


def time_page(
    server: Server, cookies: requests.cookies.RequestsCookieJar, path: str
) -> dict[str, object]:
    times_ms, pid = [], server.worker_pid()
    before_s = cpu_s(pid)
    for _ in range(REPEATS):
        start_s = time.perf_counter()
        response = requests.get(f"{server.url}/console/{path}", cookies=cookies)
        times_ms.append((time.perf_counter() - start_s) * 1000)
        response.raise_for_status()
    return {
        "page": path or "overview",
        "first ms": round(times_ms[0]),
        "median ms": round(statistics.median(times_ms)),
        "mean CPU ms": round((cpu_s(pid) - before_s) * 1000 / REPEATS),
        "kB": len(response.content) // 1000,
    }


def time_command(server: Server, label: str, *arguments: str | Path) -> dict[str, object]:
    clock_s, used_s, peak_mb = cost_of(HEXLAB, *arguments, home=server.home)
    figures = {"s": round(clock_s, 1), "CPU s": round(used_s, 1), "peak MB": round(peak_mb)}
    return {"command": label, **figures}


@click.command(help=__doc__)
@click.argument("key_files", nargs=-1, required=True, type=options.KEY_FILE)
@click.option("--people", type=click.IntRange(4), default=121)
def main(key_files: tuple[Path, ...], people: int) -> None:
    key_logs = [read_key_file(path, KEYS) for path in key_files]
    definition = crossed(STUDY, GAMES_IN_A_SESSION, GAME_TICKS)
    with tempfile.TemporaryDirectory() as folder, Server(Path(folder) / "home") as server:
        player_id = server.database.write(fill, definition, people, key_logs)[0].id
        server.database.write(add_band)
        cookies = Experimenter(server).log_in().cookies
        tabs = ("", "/people", "/curves", "/curves?rule=learning", "/ledger", "/export", "/report")
        paths = ["", *(f"studies/{STUDY}{tab}" for tab in tabs), f"people/{player_id}"]
        click.echo(f"{people} people, {2 * GAMES_IN_A_SESSION} games each\n")
        options.show_table([time_page(server, cookies, path) for path in paths])
        click.echo()
        out = Path(folder)
        commands: dict[str, list[str | Path]] = {
            "export, CSV": ["export", STUDY, "--out", out / "csv"],
            "export, Parquet": ["export", STUDY, "--out", out / "parquet", "--format", "parquet"],
            "analyse": ["analyse", STUDY, "--out", out / "report.html"],
        }
        options.show_table([time_command(server, label, *c) for label, c in commands.items()])


if __name__ == "__main__":
    main()
