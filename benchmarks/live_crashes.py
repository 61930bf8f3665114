"""Kills the server with SIGKILL again and again while bots play, and checks what was lost."""

import random
import tempfile
import time
from pathlib import Path
from typing import Any

import click

from app.bots.link import Network
from app.cli import options
from app.store import games
from simulation.games.contract import TICKS_PER_S
from tests.support.client import bots_playing
from tests.support.faults import assert_nothing_lost
from tests.support.server import Server, wait_until

# A kill comes at a random moment up to this long after every game is running again.
MOST_WAIT_S = 2
# Ample play for one round, so that no game ends before the last kill.
GAME_S_PER_KILL = 6


def saved_ticks(server: Any, swarm: Any) -> list[int]:
    return [server.database.read(games.find, bot.game_id).saved_tick for [bot] in swarm.bots]


def wait_until_all_run(server: Any, swarm: Any) -> None:
    wait_until(lambda: all(swarm.bots) and not any(bot.leftover for [bot] in swarm.bots))
    before = saved_ticks(server, swarm)
    wait_until(lambda: all(map(int.__gt__, saved_ticks(server, swarm), before)))


def unsaved_ticks(server: Any, swarm: Any) -> list[int]:
    """For each game that was running: what would be lost if its tab were closed now."""
    time.sleep(0.5)
    pairs = zip(swarm.bots, saved_ticks(server, swarm), strict=True)
    return [bot.leftover.tick - saved_tick for [bot], saved_tick in pairs if bot.leftover]


@click.command(help=__doc__)
@click.option("--players", default=50)
@click.option("--kills", default=20)
def main(players: int, kills: int) -> None:
    at_risk = []
    with tempfile.TemporaryDirectory() as home, Server(Path(home)) as server:
        study = server.publish("crashes", ticks=kills * GAME_S_PER_KILL * TICKS_PER_S)
        with bots_playing(server.url, study, players, network=Network(100, 30)) as swarm:
            for _ in range(kills):
                wait_until_all_run(server, swarm)
                time.sleep(random.uniform(0, MOST_WAIT_S))
                server.kill()
                at_risk.append(unsaved_ticks(server, swarm))
                server.start()
        assert_nothing_lost(server, swarm)
    figures = {
        "kills": kills,
        "fewest_games_running_at_a_kill": min(map(len, at_risk)),
        **{name: swarm.figures[name] for name in ("games_finished", "pauses", "edges_sent")},
        "edges_acknowledged": swarm.figures["edges_acknowledged"],
        "most_unsaved_s": max(ticks for kill in at_risk for ticks in kill) / TICKS_PER_S,
    }
    options.show(figures, as_json=False)


if __name__ == "__main__":
    main()
