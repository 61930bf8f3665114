"""Two servers and a job worker that share one PostgreSQL and no folder, behind nginx with TLS."""

import io
import random
import zipfile
from types import SimpleNamespace

import pytest
import requests

from app.store import games, job_files, jobs
from tests.support.client import bots_playing
from tests.support.databases import needs_postgresql, url_setting
from tests.support.faults import assert_nothing_lost
from tests.support.jobs import running_worker
from tests.support.nginx import NGINX, running_nginx
from tests.support.server import Server, wait_until

pytestmark = [needs_postgresql, pytest.mark.skipif(not NGINX, reason="nginx is not installed")]

PLAYERS = 6


@pytest.fixture
def site(tmp_path, monkeypatch):
    shared = {"HEXLAB_DATABASE_URL": url_setting(tmp_path)}
    for variable in ("SSL_CERT_FILE", "REQUESTS_CA_BUNDLE"):
        monkeypatch.setenv(variable, str(tmp_path / "nginx" / "fullchain.pem"))
    with (
        Server(tmp_path / "one", env=shared) as one,
        Server(tmp_path / "two", env=shared) as two,
        running_nginx(tmp_path / "nginx", [one, two]) as url,
    ):
        yield SimpleNamespace(one=one, two=two, url=url, database=two.database)


def test_the_players_of_a_killed_server_resume_on_the_other(site, tmp_path):
    site.one.publish("a", ticks=240)
    with bots_playing(site.url, "a", PLAYERS) as swarm:
        saved = lambda bot: site.database.read(games.find, bot.game_id).saved_tick  # noqa: E731
        wait_until(lambda: all(own and saved(own[0]) for own in swarm.bots), 60)
        site.one.kill()
    assert_nothing_lost(site.two, swarm)
    played = [site.database.read(games.find, bot.game_id) for [bot] in swarm.bots]
    assert any(game.resume_number > 1 for game in played), "somebody was on the killed server"

    # With no server left, nginx has an error to log.
    site.two.kill()
    tokens = [game.player.token for game in played]
    assert requests.get(f"{site.url}/p/{tokens[0]}?id=R1234").status_code == 502
    logs = "".join(path.read_text() for path in tmp_path.glob("*/*.log"))
    assert "GET 502" in logs and "Traceback" not in logs
    assert not any(secret in logs for secret in (*tokens, "R1234"))


def test_a_login_and_a_job_s_file_work_on_every_host(site, tmp_path):
    text = random.Random(1).randbytes(job_files.PART_BYTES + 1000).hex()
    site.one.publish("a")
    options = {"study": "a", "include_tests": True, "file_format": "csv", "states": False}
    long, export = (
        site.database.write(jobs.submit, kind, "A job", arguments, study_names=["a"]).id
        for kind, arguments in (("quick", {"text": text}), ("export", options))
    )
    with running_worker(tmp_path / "three", site.database):
        wait_until(lambda: all(j.status == "done" for j in site.database.read(jobs.recent, 2)), 90)
    assert not [path for path in (tmp_path / "three").rglob("*") if path.is_file()]

    with requests.Session() as browser:
        browser.get(site.one.run("login-link", "--url", site.url).stdout.strip())
        assert [cookie.secure for cookie in browser.cookies] == [True]
        files = f"{site.url}/console/jobs/{{}}/file"
        # nginx takes the servers in turn.
        for _ in range(2):
            assert browser.get(files.format(long)).text == text
        assert browser.get(files.format(long), headers={"Range": "bytes=-7"}).text == text[-7:]
        download = browser.get(files.format(export))
        assert "filename=a.zip" in download.headers["Content-Disposition"]
        assert "a/games.csv" in zipfile.ZipFile(io.BytesIO(download.content)).namelist()

    site.database.write(jobs.remove, long)
    assert site.database.read(job_files.shared_size, long) is None
