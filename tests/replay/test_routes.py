"""Who may see and order what. No worker runs, so each test says when jobs are done."""

import re

import pytest
import requests
from sqlalchemy import delete, update

from app.store import games, jobs, logins
from app.store.tables import Batch, Player
from tests.support.jobs import run_all
from tests.support.played import add_short_games


@pytest.fixture
def new_game(server):
    def add():
        return server.database.read(games.find, server.database.write(add_short_games, 1)[0])

    return add


@pytest.fixture
def work(server, monkeypatch):
    monkeypatch.setenv("HEXLAB_HOME", str(server.home))
    return lambda: run_all(server.database)


@pytest.fixture(scope="module")
def console(server):
    with requests.Session() as browser:
        browser.get(f"{server.url}/login/{server.database.write(logins.issue)}")
        yield browser


def replay_of(server, game):
    return f"{server.url}/console/replay/{game.id}"


def csrf_in(page):
    return re.search(r'name="csrf_token" value="([^"]+)"', page.text)[1]


def order(console, replay, what, **form):
    token = csrf_in(console.get(replay, params={"with": ""}))
    return console.post(f"{replay}/{what}", {"csrf_token": token, **form})


def test_a_stranger_gets_no_replay_video_or_job(server, console, new_game, work):
    game = new_game()
    replay = replay_of(server, game)
    film = order(console, replay, "video", to_s=0.1).url
    work()
    twin = order(console, replay, "twin").url
    job = film.replace("videos", "jobs")
    compare = f"{server.url}/console/compare?game={game.id}"
    for url in [replay, f"{replay}/player", compare, film, twin, job, f"{job}/file"]:
        assert console.get(url).status_code == 200
        refused = requests.get(url)
        assert refused.status_code == 403 and game.player_id not in refused.text
    for url in [f"{replay}/video", f"{replay}/twin", f"{job}/remove"]:
        assert requests.post(url).status_code in (400, 403)
        assert console.post(url).status_code == 400, "another site cannot post for them"
    assert console.get(f"{job}/file").content[4:8] == b"ftyp"
    server.database.write(jobs.cancel, twin.rsplit("/")[-1])


def test_a_player_can_put_nothing_but_a_model_beside_their_game(server, new_game, work):
    mine, theirs = new_game(), new_game()
    replay = f"{server.url}/p/{mine.player.token}/replay/{mine.id}"
    page = requests.get(replay).text
    assert theirs.id not in page and theirs.player_id not in page and "/console" not in page
    work()
    assert requests.get(f"{replay}/model").json()["kind"] == "Model"
    assert "seed" not in requests.get(f"{replay}/player").text
    for side in (theirs.id, "twin:j1", "model:other"):
        assert requests.get(replay, {"with": side}).status_code == 403
        assert requests.get(f"{replay}/{side}").status_code == 403


def test_someone_who_asked_for_erasure_is_shown_nowhere(server, console, new_game):
    gone, other = new_game(), new_game()
    assert gone.id in console.get(replay_of(server, other)).text
    asked = update(Player).where(Player.id == gone.player_id).values(asked_for_erasure=True)
    server.database.write(lambda session: session.execute(asked))
    assert console.get(replay_of(server, gone)).status_code == 404
    assert gone.id not in console.get(replay_of(server, other)).text
    assert "erased" in console.get(f"{replay_of(server, other)}/{gone.id}").json()["error"]


def test_bad_links_and_forms_say_what_is_wrong(server, console, new_game, work):
    replay = replay_of(server, new_game())
    export = server.database.write(jobs.submit, "export", "Not a twin", {})
    server.database.write(jobs.cancel, export.id)
    for sides, words in [
        (["<b>"], "There is no game &#39;&lt;b&gt;&#39;"),
        (["model:oracle"], "no model named"),
        (["twin:none"], "its job was deleted"),
        ([f"twin:{export.id}"], "not a twin"),
        (list("abcd"), "At most 4 games"),
    ]:
        page = console.get(replay, params={"with": sides})
        assert page.status_code == 400 and words in page.text
    for form, words in [
        ({"from_s": "soon"}, "must be a number"),
        ({"from_s": "nan"}, "seconds into the game"),
        ({"from_s": 60}, "play lasts 5 s"),
        ({"scale": 50}, "from 0.5 to 2"),
        ({"scale": 0}, "from 0.5 to 2"),
    ]:
        page = order(console, replay, "video", **form)
        assert page.status_code == 400 and words in page.text
    console.get(replay)
    assert order(console, replay, "video", **{"with": "model"}).status_code == 409
    assert console.get(f"{server.url}/console/videos/{export.id}").status_code == 404


def test_a_game_that_lost_its_keys_is_marked_and_makes_no_video(server, console, new_game, work):
    game = new_game()
    replay = replay_of(server, game)
    server.database.write(lambda session: session.execute(delete(Batch).filter_by(game_id=game.id)))
    assert console.get(f"{replay}/player").json()["verified"] is False
    film = order(console, replay, "video").url
    work()
    assert "no longer replays: the digest is stored as" in console.get(film).text
