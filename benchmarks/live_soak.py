"""An hour of bots with random disconnects and two restarts, one graceful and one by SIGKILL.

It fails unless `hexlab verify` is clean and the export has just the edges that the bots sent.
"""

import tempfile
import time
from collections import defaultdict
from pathlib import Path
from typing import Any

import click

from app.bots.link import Network
from app.cli import options
from app.keyfile import read_key_file
from benchmarks.live_load import GAME_S, memory_mb
from tests.support.client import bots_playing
from tests.support.server import Server
from tests.support.strategies import KEYS

NETWORK = Network(round_trip_ms=100, jitter_ms=60, drop_every_s=300)
# Over half an hour in one process, to show whether its memory grows.
SHARE_BEFORE_RESTARTS = 0.6


def edges_in_export(keys: list[dict[str, str]], swarm: Any) -> int:
    exported = defaultdict(list)
    for row in keys:
        if row["flag"] != "forced":
            exported[row["game_id"]].append((int(row["tick"]), row["key"], row["action"] == "down"))
    sent = {bot.game_id: [edge[:3] for edge in bot.sent] for own in swarm.bots for bot in own}
    if exported != sent:
        raise click.ClickException("the export differs from what the bots sent")
    return sum(map(len, exported.values()))


@click.command(help=__doc__)
@click.argument("key_files", nargs=-1, type=options.KEY_FILE)
@click.option("--players", default=100)
@click.option("--games", default=20, help="Three-minute games for each bot.")
def main(key_files: tuple[Path, ...], players: int, games: int) -> None:
    scripts = [read_key_file(path, KEYS) for path in key_files]
    with tempfile.TemporaryDirectory() as home, Server(Path(home)) as server:
        study, start_s, memory = server.publish("soak", count=games), time.monotonic(), []
        with bots_playing(server.url, study, players, scripts, NETWORK, games=games) as swarm:
            for _ in range(round(games * SHARE_BEFORE_RESTARTS)):
                time.sleep(GAME_S)
                memory.append(memory_mb(server.worker_pid()))
            server.process.terminate()
            server.process.wait()
            server.start()
            time.sleep(games * GAME_S * (1 - SHARE_BEFORE_RESTARTS) / 2)
            server.kill()
            server.start()
        minutes = (time.monotonic() - start_s) / 60
        click.echo(server.run("verify").stdout)
        exported = edges_in_export(server.export(study, "--include-tests")["keys"], swarm)
        tracebacks = server.log_path.read_text().count("Traceback")
    figures = {"minutes": minutes, "edges_exported": exported, "tracebacks": tracebacks}
    options.show({**swarm.figures, **figures, "memory_mb_game_by_game": memory}, as_json=False)


if __name__ == "__main__":
    main()
