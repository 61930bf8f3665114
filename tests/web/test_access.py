import stat

import pytest
import requests

from app.bots import visitor
from app.store import games, players
from tests.support.client import bots_playing
from tests.support.databases import needs_sqlite
from tests.support.server import hexlab

PARTS = ["", "/player", "/model"]


@pytest.fixture(scope="module")
def played(server):
    """For two open games and one closed one: the player's link, and the game's ID."""
    server.publish("open", ticks=5, players_see_replays=True, play_again=True)
    server.publish("closed", ticks=5)
    with bots_playing(server.url, "open", 2) as one, bots_playing(server.url, "closed", 1) as two:
        pass
    found = [server.database.read(games.find, bot.game_id) for [bot] in one.bots + two.bots]
    return [(f"{server.url}/p/{game.player.token}", game.id) for game in found]


def statuses(link, game_id, client=requests):
    return [client.get(f"{link}/replay/{game_id}{part}").status_code for part in PARTS]


def login_link(server):
    return hexlab("login-link", "--url", server.url, home=server.home).stdout.strip()


def test_a_player_sees_only_their_own_replay_and_only_where_the_study_allows(server, played):
    (mine, my_game), (_, their_game), (closed, closed_game) = played
    assert statuses(mine, my_game) == [200, 200, 202], "with no job worker, no model plays"
    assert statuses(mine, their_game) == statuses(mine, "none") == [403] * 3
    assert statuses(closed, closed_game) == [403] * 3
    assert statuses(f"{server.url}/p/guess", my_game) == [404] * 3


def test_the_console_needs_a_login_link_that_works_once(server, played):
    console, game_id = f"{server.url}/console", played[2][1]
    assert statuses(console, game_id) == statuses(console, "none") == [403] * 3
    assert requests.get(console).status_code == 403
    link = login_link(server)
    requests.head(link)
    with requests.Session() as experimenter:
        assert game_id in experimenter.get(link).text
        assert statuses(console, game_id, experimenter) == [200, 200, 202]
        assert experimenter.get(f"{console}/replay/{game_id}/player").json()["verified"]
    assert requests.get(link).status_code == 403


def test_the_server_decides_which_game_is_next(server, played):
    (again, _), _, (once, _) = played
    second = visitor.next_game(again)
    assert visitor.next_game(again) == second, "an unfinished game cannot be skipped"
    assert statuses(again, second["game_id"]) == [404] * 3
    assert visitor.next_game(once) is None


def test_no_game_is_made_before_the_device_check_and_its_seed_is_never_sent(server, study_name):
    link = requests.post(f"{server.url}/s/{server.publish(study_name, 'track')}").url
    player = server.database.read(players.with_token, link.rsplit("/")[-1])
    requests.post(link, {"at": "1-device-0", "action": "skip"})
    refused = requests.post(f"{link}/device", json={**visitor.DEVICE, "frame_rate_hz": "fast"})
    assert refused.status_code == 400 and "frame_rate_hz" in refused.json()["error"]
    assert requests.post(f"{link}/device", data="x" * 600_000).status_code == 413
    assert server.database.read(games.latest_of, player.id) is None
    requests.post(f"{link}/device", json=visitor.DEVICE)
    page = requests.get(link).text
    assert str(server.database.read(games.latest_of, player.id).seed) not in page


def test_a_study_s_text_stays_text(server, study_name):
    script = "<script>alert(1)</script>"
    server.publish(study_name, title=script, welcome=f"**Hi** {script} [x](javascript:go())")
    page = requests.get(f"{server.url}/s/{study_name}")
    assert "<strong>Hi</strong>" in page.text
    assert script not in page.text and 'href="javascript' not in page.text
    assert "default-src 'self'" in page.headers["Content-Security-Policy"]


@needs_sqlite
def test_the_data_is_private(server):
    paths = server.home.glob("hexlab.sqlite*")
    assert {stat.S_IMODE(path.stat().st_mode) for path in paths} == {0o600}
