"""One client at a time, over real websockets."""

import contextlib
import random
import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.store import games
from tests.support.client import bots_playing, new_game, raw_client
from tests.support.server import wait_until

NONSENSE = {
    "hello": "not a Socket.IO text packet",
    b"\x00\x01": "not a Socket.IO text packet",
    '451-["keys",{"_placeholder":true,"num":0}]': "not a Socket.IO text packet",
    "42[oops": "expected a JSON array",
    "42": "expected a JSON array",
    "42{}": "expected a JSON array",
    "42" + "[" * 30_000: "expected a JSON array",
    '42["keys",1,2,3]': "expected a JSON array",
    '42["score",9999]': "unknown message 'score'",
    '42["connect"]': "unknown message 'connect'",
    '42["disconnect","x"]': "unknown message 'disconnect'",
    '42["keys"]': "malformed message: keys",
    '42["keys",[1,1,"6",[]]]': "keys[2]: Input should be a valid integer",
    '42["keys",[1,1,0,[[1,"fire",2,0,false]]]]': "fire cannot take the value 2",
    '42["keys",[1,1,0,[[1,"fire",1,1e300,false]]]]': "keys[3][0][3]",
    '421["open",[1,1,[[1,"fire",1,NaN,false]],"blur"]]': "open[2][0][3]",
    '42["keys",[1,1,5400,[]]]': "tick 5400 is in the future",
    '42["keys",[1,1,0,[[1,"warp",1,0,false]]]]': "no key named 'warp'",
    '421["open",[1,5400,[],"reload"]]': "tick 5400 is in the future",
    '421["open",[1,0,[],"finished"]]': "open[3]: Input should be 'requested'",
    "42" + " " * 70_000: "exceeds limit of 65536 bytes",
}


@pytest.fixture(scope="module")
def study(server):
    return server.publish("long")


@contextlib.contextmanager
def playing(server, auth):
    with raw_client(server, auth) as client:
        assert client.ask("resume")["status"] == "playing"
        yield client


def cause_of_stop(server, auth):
    game = server.database.read(games.find, auth["game_id"])
    return wait_until(
        lambda: server.database.read(games.stretches_by, game.player_id)[game.id][-1].cause
    )


def test_nonsense_is_named_and_cut_off_while_other_games_go_on(server, study):
    with bots_playing(server.url, server.publish("short", ticks=90), 3) as others:
        time.sleep(3)
        for packet, message in NONSENSE.items():
            auth = new_game(server, study)
            with playing(server, auth) as client:
                with contextlib.suppress(ConnectionError):
                    client.send(packet)
                assert message in client.event("fault")
                with pytest.raises(ConnectionError):
                    client.event("frame")
            assert cause_of_stop(server, auth) == "fault"
    assert (others.figures["games_finished"], others.figures["pauses"]) == (3, 0)


json_values = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.integers(0, 3)
    | st.floats()
    | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=6) | st.dictionaries(st.text(max_size=4), inner),
    max_leaves=12,
)


@settings(max_examples=60)
@given(event=st.sampled_from(["keys", "open", "resume", "echo"]) | json_values, value=json_values)
def test_any_message_is_taken_or_refused_without_harm(server, study, event, value):
    with playing(server, new_game(server, study)) as client:
        client.emit(event, value)
        with contextlib.suppress(ConnectionError):
            client.send('421["echo"]')
        assert client.next(("431", '42["fault"')) is not None
    assert "Traceback" not in server.log_path.read_text()


def test_a_flood_is_cut_off(server, study):
    with playing(server, new_game(server, study)) as client:
        with pytest.raises(ConnectionError):
            for sequence in range(1, 200_000):
                client.emit("keys", [1, sequence, 0, []])
        assert "too many messages" in client.event("fault")


def test_a_client_that_never_reads_is_cut_off(server, study):
    auth = new_game(server, study)
    with playing(server, auth) as client, pytest.raises(ConnectionError):
        # It keeps confirming ticks, and its pings fill the buffers sooner than frames alone would.
        client.event("frame")
        start_s = time.monotonic()
        for sequence in range(1, 400):
            client.emit("keys", [1, sequence, int((time.monotonic() - start_s) * 30), []])
            for _ in range(15):
                client.protocol.send_ping(b"x" * 125)
            time.sleep(0.1)
    assert cause_of_stop(server, auth) == "network", "it kept within the rate limit"


def test_a_silent_client_is_paused(server, study):
    with playing(server, new_game(server, study)) as client:
        assert client.event("stopped") == "network"
        assert client.ask("open", None)["tick"] == 0


def test_1000_edges_keep_their_order_among_slower_messages(server, study):
    auth, chance = new_game(server, study), random.Random(1)
    with playing(server, auth) as client:
        client.event("frame")
        for number in range(1, 1001):
            client.emit("keys", [1, number, 0, [[1 + number // 100, "left", 1, number, False]]])
            if number % 250 == 0:
                # This handler waits on the database, so a concurrent one would overtake it.
                client.emit("open", None)
            time.sleep(chance.random() / 1000)
        client.emit("keys", [1, 1001, 11, []])
        assert client.ask("open", [1, 11, [], "requested"])["tick"] == 11
    stored = server.database.read(games.edges, auth["game_id"])
    assert [edge.browser_ms for edge in stored] == list(range(1, 1001))


def test_a_leftover_counts_once_and_not_after_another_tab_has_played(server, study):
    auth = new_game(server, study)
    shot = [[2, "fire", 1, 40.0, False]]
    with playing(server, auth) as client:
        client.event("frame")
        assert client.ask("open", [1, 3, shot, "blur"])["tick"] == 3
        assert client.ask("open", [1, 6, [[5, "left", 1, 0, False]], "blur"])["tick"] == 3
    with playing(server, auth) as second, raw_client(server, auth) as first:
        assert first.ask("open", [1, 9, shot, "network"]) == {"status": "elsewhere"}
        assert first.ask("resume") == {"status": "elsewhere"}
        assert second.event("frame")[0] == 3
    stored = server.database.read(games.edges, auth["game_id"])
    assert [(edge.tick, edge.value, edge.flag) for edge in stored] == [(2, 1, ""), (4, 0, "forced")]


def test_only_a_game_s_own_player_may_connect_to_it(server, study):
    mine, theirs = new_game(server, study), new_game(server, study)
    for auth, message in [
        ({**mine, "game_id": theirs["game_id"]}, "does not lead to that game"),
        ({**mine, "token": "guess"}, "does not lead to that game"),
        ({"game_id": mine["game_id"]}, "malformed message: auth"),
        (None, "malformed message: auth"),
    ]:
        with raw_client(server, auth) as client:
            assert message in client.next("44")["message"]
    with raw_client(server, mine, origin="http://other.invalid") as client:
        assert client.response.status_code == 400


def test_compression_is_declined(server, study):
    with raw_client(server, new_game(server, study)) as client:
        assert "Sec-WebSocket-Extensions" not in client.response.headers
