"""Many live games on one core: Hexlab's loop, with storage on, and then the baseline loop.

Linux only, with two cores: the server is pinned to one and the bots to the other.
"""

import os
import socket
import subprocess
import sys
import tempfile
import time
from collections import Counter
from datetime import datetime
from pathlib import Path
from typing import Any

import click

from app.bots.link import Network
from app.capacity import prepare_for_many_connections
from app.cli import options
from app.keyfile import read_key_file
from simulation.games.contract import TICKS_PER_S
from tests.support.client import bots_playing
from tests.support.faults import assert_nothing_lost
from tests.support.server import Server, child_pid, wait_until
from tests.support.strategies import KEYS

ON_FIRST_CORE = ("taskset", "--cpu-list", "0")
GAME_S = 180


def cpu_s(pid: int) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def memory_mb(pid: int) -> float:
    pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
    return round(pages * os.sysconf("SC_PAGE_SIZE") / 1e6, 1)


def load(pid: int, url: str, players: int, game_s: int, games: int, **plan: Any) -> Any:
    """Run the bots. CPU time covers everything, from enrolment to the last save."""
    start_cpu_s, start_s, memory = cpu_s(pid), time.monotonic(), [memory_mb(pid)]
    with bots_playing(url, "load", players, games=games, **plan) as swarm:
        for _ in range(games):
            time.sleep(game_s / 2 + 3)
            memory.append(memory_mb(pid))
            time.sleep(game_s / 2)
    used_s = cpu_s(pid) - start_cpu_s
    swarm.figures |= {
        "cpu_us_per_frame": 1e6 * used_s / swarm.figures["frames"],
        "share_of_core": used_s / (time.monotonic() - start_s),
        "memory_mb_idle_then_mid_game": memory,
        "memory_mb_per_game": (max(memory) - memory[0]) / players,
    }
    return swarm


def hexlab_figures(players: int, seconds: int, games: int, **plan: Any) -> dict[str, Any]:
    with (
        tempfile.TemporaryDirectory() as home,
        Server(Path(home), launcher=ON_FIRST_CORE) as server,
    ):
        server.publish("load", ticks=seconds * TICKS_PER_S, count=games)
        swarm = load(server.worker_pid(), server.url, players, seconds, games, **plan)
        assert_nothing_lost(server, swarm)
        export = server.export("load", "--include-tests")
    played = export["games"]
    return {
        **swarm.figures,
        "server_overruns_per_game": sum(int(g["server_overruns"]) for g in played) / len(played),
        "pause_causes": dict(Counter(pause["cause"] for pause in export["pauses"])),
        **durations(played),
    }


def durations(played: list[dict[str, str]]) -> dict[str, float]:
    """From the end of the countdown until the finish was stored."""
    seconds = sorted(
        datetime.fromisoformat(game["finished_at"]).timestamp()
        - datetime.fromisoformat(game["started_at"]).timestamp()
        for game in played
    )
    return {"start_to_stored_s_median": seconds[len(seconds) // 2], "longest_s": seconds[-1]}


def baseline_figures(players: int, seconds: int, **plan: Any) -> dict[str, Any]:
    with socket.create_server(("127.0.0.1", 0), backlog=2048) as listener:
        gunicorn = f"-m gunicorn -k gevent -b fd://{listener.fileno()} --no-control-socket"
        arguments = f"{gunicorn} --log-level critical benchmarks.baseline_server:app".split()
        command = [*ON_FIRST_CORE, sys.executable, *arguments]
        with subprocess.Popen(command, pass_fds=[listener.fileno()]) as server:
            try:
                time.sleep(3)
                pid = wait_until(lambda: child_pid(server.pid, "gunicorn"))
                url = f"http://127.0.0.1:{listener.getsockname()[1]}"
                return dict(load(pid, url, players, seconds, 1, seconds=seconds, **plan).figures)
            finally:
                server.terminate()


@click.command(help=__doc__)
@click.argument("key_files", nargs=-1, type=options.KEY_FILE)
@click.option("--players", default=400)
@click.option("--seconds", default=GAME_S, help="Length of a game.")
@click.option("--games", default=1, help="Games in a row; 10 make half an hour.")
@click.option("--delay-ms", default=100, help="Round trip. Late edges make the server rebuild.")
@click.option("--baseline-players", multiple=True, default=[100, 400], help="0 skips it.")
def main(
    key_files: tuple[Path, ...],
    players: int,
    seconds: int,
    games: int,
    delay_ms: int,
    baseline_players: tuple[int, ...],
) -> None:
    prepare_for_many_connections()
    os.sched_setaffinity(0, {1})
    scripts = [read_key_file(path, KEYS) for path in key_files]
    plan = {"scripts": scripts, "network": Network(delay_ms)}
    click.secho("Hexlab", bold=True)
    options.show(hexlab_figures(players, seconds, games, **plan), as_json=False)
    for count in filter(None, baseline_players):
        click.secho("\nBaseline", bold=True)
        options.show(baseline_figures(count, min(seconds, 40), **plan), as_json=False)


if __name__ == "__main__":
    main()
