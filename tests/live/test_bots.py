"""Whole games over real websockets, through bad networks and failing servers."""

import json
import random
import resource
import sys
import time
from contextlib import ExitStack

import pytest

from app.bots.link import Network
from app.bots.swarm import random_taps
from app.keyfile import read_key_file
from app.store import games
from simulation.games.record import Record, new_setup, replay
from tests.support.client import bots_playing
from tests.support.faults import assert_nothing_lost, failing_writes, write_lock
from tests.support.server import Server, hexlab, wait_until
from tests.support.strategies import KEYS


def check_networks_change_nothing(server, study, scripts, ticks):
    server.publish(study, ticks=ticks)
    with ExitStack() as stack:
        swarms = [
            stack.enter_context(
                bots_playing(server.url, study, len(scripts), scripts, Network(round_trip_ms, 60))
            )
            for round_trip_ms in (0, 100, 300)
        ]
    setup = new_setup("youturn", {"ticks": ticks})
    for swarm in swarms:
        for [bot], script in zip(swarm.bots, scripts, strict=True):
            assert bot.measures == replay(Record(setup, script)).measures
            stored = server.database.read(games.record, bot.game_id)
            assert stored.inputs == [edge for edge in script if edge.tick <= ticks]
    assert sum(int(g["late_edges"]) for g in server.export(study, "--include-tests")["games"]) > 20


def test_the_network_cannot_change_a_game(server, study_name):
    random.seed(1)
    scripts = [random_taps(KEYS, 150) for _ in range(4)]
    check_networks_change_nothing(server, study_name, scripts, 150)


def test_nor_the_games_of_real_people(server, study_name, shared_data):
    scripts = [read_key_file(path, KEYS) for path in sorted(shared_data.glob("*/*.keys.csv"))]
    assert len(scripts) == 20
    check_networks_change_nothing(server, study_name, scripts, 300)


def test_bots_leave_early_with_every_edge_saved_and_are_test_data(server, study_name):
    arguments = ["--study", server.publish(study_name), "--players", 3, "--seconds", 2, "--json"]
    figures = json.loads(hexlab("bots", server.url, *arguments).stdout)
    export = server.export(study_name, "--include-tests")
    assert figures["edges_sent"] == figures["edges_acknowledged"] == len(export["keys"]) > 0
    assert [(g["player_kind"], g["ticks"]) for g in export["games"]] == [("bot", "60")] * 3
    assert server.export(study_name)["participants"] == []


def test_connections_that_are_cut_at_random_lose_nothing(server, study_name):
    network = Network(50, 30, drop_every_s=5)
    with bots_playing(server.url, server.publish(study_name, ticks=90), 12, (), network) as swarm:
        pass
    assert swarm.figures["games_finished"] == 12
    assert_nothing_lost(server, swarm)


def under_way(server, swarm):
    def saved_ticks():
        return [server.database.read(games.find, b[0].game_id).saved_tick for b in swarm.bots if b]

    wait_until(lambda: sum(tick > 0 for tick in saved_ticks()) == swarm.plan.players)


def test_frames_flow_while_the_write_lock_is_held(server, study_name):
    with bots_playing(server.url, server.publish(study_name, ticks=150), 5) as swarm:
        under_way(server, swarm)
        with write_lock(server):
            before = swarm.tally.figures()["frames"]
            time.sleep(1)
            wait_until(lambda: swarm.tally.figures()["frames"] >= before + 5 * 30, within_s=1)
    assert swarm.figures["pauses"] == 0
    assert_nothing_lost(server, swarm)


def test_play_pauses_while_writes_fail_and_loses_nothing(server, study_name):
    with bots_playing(server.url, server.publish(study_name, ticks=120), 5) as swarm:
        under_way(server, swarm)
        with failing_writes(server):
            wait_until(lambda: swarm.tally.pauses == 5)
            time.sleep(1)
    assert_nothing_lost(server, swarm)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can limit another process's files")
def test_play_pauses_while_files_cannot_grow_and_loses_nothing(own_server):
    server = own_server
    with bots_playing(server.url, server.publish("full", ticks=120), 5) as swarm:
        under_way(server, swarm)
        worker = server.worker_pid()
        limits = resource.prlimit(worker, resource.RLIMIT_FSIZE)
        resource.prlimit(worker, resource.RLIMIT_FSIZE, (16_384, limits[1]))
        wait_until(lambda: swarm.tally.pauses == 5)
        resource.prlimit(worker, resource.RLIMIT_FSIZE, limits)
    assert_nothing_lost(server, swarm)


def test_killing_two_workers_twice_loses_nothing(tmp_path):
    with (
        Server(tmp_path / "home", "serve", "--workers", "2") as server,
        bots_playing(server.url, server.publish("a", ticks=150), 10, network=Network(50)) as swarm,
    ):
        under_way(server, swarm)
        for _ in range(2):
            server.kill()
            server.start()
            frames = swarm.tally.figures()["frames"]
            wait_until(lambda: swarm.tally.figures()["frames"] > frames + 200)  # noqa: B023
        wait_until(lambda: all(bot.measures for [bot] in swarm.bots))
        assert swarm.tally.pauses >= 15
        assert_nothing_lost(server, swarm)
