"""How long an experimenter waits for a model, a replay, a twin and a video.

A real server, job worker and Chromium are used. The player is generated: a model of the paper's
population plays 20 three-minute games (or 20 episodes), under a seed that the twin does not get.
Each wait runs from the request until the page shows the result. CPU time is the server's and the
worker's, without the browser's.
"""

import os
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from simulation import compiled
from simulation.games.record import new_setup
from simulation.players.pilot import PLAYABLE, Pilot
from simulation.players.population import population
from tests.support.browser import chromium
from tests.support.played import add_player, mashed
from tests.support.server import Server

GAMES = 20
OPENINGS = 3


def family_cpu_s(pid: int) -> float:
    """Of a process and all its descendants, living or ended."""
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    own_s = sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")
    return own_s + sum(family_cpu_s(int(child)) for child in children)


@contextmanager
def timed(label: str, pid: int) -> Iterator[None]:
    start_cpu_s, start_s = family_cpu_s(pid), time.monotonic()
    yield
    waited_s = time.monotonic() - start_s
    # Until the worker has collected a job's process, its time could be missed.
    time.sleep(0.5)
    print(f"{label:<32} {waited_s:8.2f} {family_cpu_s(pid) - start_cpu_s:7.2f}", flush=True)


@click.command(help=__doc__)
@click.argument("game", default="youturn")
def main(game: str) -> None:
    setups = [new_setup(game, seed=seed) for seed in range(GAMES)]
    play = Pilot(population(100)[37], seed=1000).play if game in PLAYABLE else mashed
    runs = [play(setup) for setup in setups]
    print(f"The simulation is {compiled.description()}.\n{game:<32} waited s   CPU s")
    with (
        tempfile.TemporaryDirectory() as home,
        Server(Path(home), "demo") as server,
        chromium() as browser,
    ):
        pid, game_ids = server.process.pid, server.database.write(add_player, runs)
        page = browser.new_page(reduced_motion="reduce")
        page.set_default_timeout(600_000)
        page.goto(server.links[-1])

        def open_replay(game_id: str) -> None:
            page.goto(f"{server.url}/console/replay/{game_id}")
            page.wait_for_function("() => document.body.dataset.state === 'loaded'")
            assert page.locator(".overlay:visible").count() == 0

        # The worker takes a few seconds to start.
        open_replay(game_ids[0])
        with timed(f"replay with the model, game {GAMES}", pid):
            open_replay(game_ids[-1])
        for _ in range(OPENINGS):
            with timed("the same replay again", pid):
                open_replay(game_ids[-1])

        page.get_by_role("button", name="Video", exact=True).click()
        with timed("video of both, native size", pid):
            page.get_by_role("button", name="Make the video").click()
            page.locator("video").wait_for()

        open_replay(game_ids[-1])
        page.get_by_role("button", name="Add a game").click()
        with timed(f"twin for {GAMES} games", pid):
            page.get_by_role("button", name="Find the twin").click()
            page.get_by_text("Model: Twin").first.wait_for()


if __name__ == "__main__":
    main()
