"""Whole games through bad networks, held to `hexlab play`, while exports and models run.

A key file whose name begins with "autoturn" is played as AutoTurn, and any other as YouTurn.
"""

import json
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import click

from app.bots.link import Network
from app.cli import options
from app.keyfile import read_key_file
from benchmarks.live_load import GAME_S, durations
from tests.support.client import bots_playing
from tests.support.server import Server, hexlab
from tests.support.strategies import KEYS

ROUND_TRIPS_MS = (0, 100, 300)
JITTER_MS = 60


@click.command(help=__doc__)
@click.argument("key_files", nargs=-1, required=True, type=options.KEY_FILE)
def main(key_files: tuple[Path, ...]) -> None:
    games = {path: "autoturn" if path.name[:8] == "autoturn" else "youturn" for path in key_files}
    expected = {
        path: json.loads(hexlab("play", game, "--keys", path, "--json").stdout)
        for path, game in games.items()
    }
    with tempfile.TemporaryDirectory() as home, Server(Path(home)) as server:
        swarms, chores = [], 0
        with ExitStack() as playing:
            for path, game in games.items():
                script = [read_key_file(path, KEYS)]
                for round_trip_ms in ROUND_TRIPS_MS:
                    network = Network(round_trip_ms, JITTER_MS)
                    bots = bots_playing(server.url, server.publish(game, game), 1, script, network)
                    swarms.append((path, playing.enter_context(bots)))
            end_s = time.monotonic() + GAME_S + 5
            while time.monotonic() < end_s:
                server.export(game, "--include-tests")
                hexlab("simulate", "--play", "youturn:20", "--runs", 2, "--out", f"{home}/models")
                chores += 1
        exports = [server.export(game, "--include-tests") for game in set(games.values())]
    played = [row for export in exports for row in export["games"]]
    figures = {
        "games": len(swarms),
        "identical": sum(swarm.bots[0][0].measures == expected[path] for path, swarm in swarms),
        "late_edges": sum(int(row["late_edges"]) for row in played),
        "pauses": sum(len(export["pauses"]) for export in exports),
        "exports_and_model_runs": chores,
        "slowest_hz": min(swarm.figures["hz"] for _, swarm in swarms),
        **durations(played),
    }
    options.show(figures, as_json=False)


if __name__ == "__main__":
    main()
