"""What a server believes of a proxy, and what it writes in its log."""

import logging

import pytest
import requests
from flask import Flask, request, session
from sqlalchemy import text

from app.logs import Discreet
from app.proxy import BehindProxy, SecureOverTls
from app.store import players, studies
from tests.support.client import raw_client
from tests.support.server import Server, hexlab

FORWARDED = {
    "X-Forwarded-For": "192.0.2.66, 198.51.100.7",
    "X-Forwarded-Proto": "https",
    "X-Forwarded-Host": "study.example.org",
}


@pytest.mark.parametrize(
    ("peer", "believed"), [("127.0.0.1", True), ("10.1.2.3", True), ("203.0.113.9", False)]
)
def test_only_a_known_proxy_is_believed_and_only_about_what_it_saw(monkeypatch, peer, believed):
    monkeypatch.setenv("HEXLAB_PROXIES", "10.1.0.0/16")
    app = Flask(__name__)
    app.secret_key, app.session_interface = "key", SecureOverTls()
    app.wsgi_app = BehindProxy(app.wsgi_app)

    @app.get("/")
    def seen():
        session["in"] = True
        return f"{request.remote_addr} {request.host_url}"

    page = app.test_client().get(headers=FORWARDED, environ_base={"REMOTE_ADDR": peer})
    wanted = "198.51.100.7 https://study.example.org/" if believed else f"{peer} http://localhost/"
    assert page.text == wanted
    assert ("Secure" in page.headers["Set-Cookie"]) == believed


def test_a_socket_behind_a_proxy_takes_the_public_origin_and_no_other(server):
    def status(origin):
        with raw_client(server, {}, origin, FORWARDED) as client:
            return client.response.status_code

    assert status("https://study.example.org") == 101
    assert status("https://other.example.org") == status("http://study.example.org") == 400


def test_a_nul_in_a_link_is_not_a_database_error(server):
    assert {requests.get(f"{server.url}/{page}/a%00").status_code for page in "ps"} == {404}


def test_a_crash_is_logged_without_the_link_that_led_to_it(tmp_path):
    with Server(tmp_path) as server:
        study = server.database.read(studies.require, server.publish("a"))
        token = server.database.write(players.enrol, study).token
        server.database.write(lambda s: s.execute(text("UPDATE studies SET document = '{}'")))
        assert requests.get(f"{server.url}/p/{token}").status_code == 500
    log = server.log_path.read_text()
    assert "Exception on /p/[hidden]" in log and token not in log


@pytest.mark.parametrize(
    "message",
    [
        "Error handling request GET /s/a?PROLIFIC_PID=SECRET&x=1",
        "Exception on /login/SECRET [GET]",
        "violates unique constraint\nDETAIL:  Key (recruiter_id)=(SECRET) already exists.",
        "Prolific answered 400: 'no submission 5f3a9c0de1b2a3c4d5e6f708'",
    ],
)
def test_a_log_line_is_rid_of_ids(message):
    line = Discreet().format(logging.makeLogRecord({"msg": message}))
    assert "[hidden]" in line and "SECRET" not in line and "5f3a" not in line


@pytest.mark.parametrize(
    ("variable", "value", "message"),
    [
        ("HEXLAB_PROXIES", "nginx", "HEXLAB_PROXIES should be like"),
        ("HEXLAB_DATABASE_URL", "mysql://me:SECRET@127.0.0.1/a", "should look like postgresql"),
        ("HEXLAB_DATABASE_URL", "postgresql://me:SECRET@/a?host={}", "cannot use the database"),
    ],
)
def test_a_bad_setting_is_named_without_its_password(tmp_path, variable, value, message):
    env = {variable: value.format(tmp_path)}
    done = hexlab("serve", "--port", 0, home=tmp_path, env=env, check=False)
    assert message in done.stderr and "SECRET" not in done.stderr and "Traceback" not in done.stderr
