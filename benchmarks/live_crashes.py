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
from tests.support.server import Server

GAME_S = 15
# Time for the bots to come back and count down, and then to play for a while.
BETWEEN_KILLS_S = (5.5, 7.5)


def unsaved_ticks(server: Any, swarm: Any) -> list[int]:
    """For each game that was running: what would be lost if its tab were closed now."""
    time.sleep(0.5)
    return [
        bot.leftover.tick - server.database.read(games.find, bot.game_id).saved_tick
        for *_, bot in swarm.bots
        if bot.leftover
    ]


@click.command(help=__doc__)
@click.option("--players", default=50)
@click.option("--kills", default=20)
def main(players: int, kills: int) -> None:
    game_count = kills // 4 + 1
    at_risk = []
    with tempfile.TemporaryDirectory() as home, Server(Path(home)) as server:
        study = server.publish("crashes", ticks=GAME_S * TICKS_PER_S, count=game_count)
        with bots_playing(
            server.url, study, players, network=Network(100, 30), games=game_count
        ) as swarm:
            for _ in range(kills):
                time.sleep(random.uniform(*BETWEEN_KILLS_S))
                server.kill()
                at_risk.append(unsaved_ticks(server, swarm))
                server.start()
        assert_nothing_lost(server, swarm)
    figures = {
        "kills": kills,
        "fewest_games_running_at_a_kill": min(map(len, at_risk)),
        "games_expected": players * game_count,
        **{name: swarm.figures[name] for name in ("games_finished", "pauses", "edges_sent")},
        "edges_acknowledged": swarm.figures["edges_acknowledged"],
        "most_unsaved_s": max(ticks for kill in at_risk for ticks in kill) / TICKS_PER_S,
    }
    options.show(figures, as_json=False)


if __name__ == "__main__":
    main()
