import pytest
from sqlalchemy import update
from werkzeug.security import generate_password_hash

from app.store import logins
from app.store.tables import Login
from tests.support.console import Experimenter

PASSWORD = "correct horse é battery"


@pytest.fixture
def name(server, study_name):
    quick_hash = generate_password_hash(PASSWORD, "pbkdf2:sha256:1")
    server.database.write(logins.add_account, study_name, quick_hash)
    return study_name


def log_in(server, name, password=PASSWORD, **fields):
    return Experimenter(server).post("/login", name=name, password=password, **fields)


def account(server, *arguments, password=PASSWORD):
    return server.run("account", *arguments, typed=password + "\r\n", check=False)


def test_accounts_come_from_the_command_line_and_a_change_logs_them_out(server):
    assert log_in(server, "admin", "admin").status == 403
    short = account(server, "add", "Ada", "--password-stdin", password="short")
    assert short.returncode == 1 and "at least 12" in short.stderr
    assert account(server, "add", "Ada", "--password-stdin").returncode == 0
    ada = log_in(server, " ADA")
    assert ada.get("/console/").status == 200
    assert account(server, "list").stdout.splitlines()[1].startswith("ada   20")

    account(server, "password", "ada", "--password-stdin", password=PASSWORD + "!")
    assert ada.get("/console/").status == log_in(server, "ada").status == 403
    ada = log_in(server, "ada", PASSWORD + "!")
    assert ada.status == 200
    account(server, "remove", "ada")
    assert ada.get("/console/").status == 403


def test_ten_wrong_tries_close_a_name_even_to_the_right_password(server, name):
    assert {log_in(server, name, "guess").status for _ in range(logins.MAX_ATTEMPTS)} == {403}
    assert log_in(server, name).status == 429
    assert Experimenter(server).log_in().status == 200, "a link still lets the owner in"


def test_a_copied_cookie_is_useless_after_logging_out_or_a_day(server, name):
    ada, copy = log_in(server, name), Experimenter(server)
    copy.cookies.update(ada.cookies)
    assert copy.get("/console/").status == 200
    ada.post("/logout")
    assert copy.get("/console/").status == 403
    ada = log_in(server, name)
    server.database.write(lambda session: session.execute(update(Login).values(valid_until=1)))
    assert ada.get("/console/").status == 403


@pytest.mark.parametrize(
    ("wanted", "reached"), [("/console/jobs/", "/console/jobs/"), ("/s/other", "/console/")]
)
def test_logging_in_leads_only_into_the_console(server, name, wanted, reached):
    assert log_in(server, name, wanted=wanted).response.url == server.url + reached


def test_a_post_needs_the_token_and_pages_have_a_strict_policy(server, name):
    assert log_in(server, name, csrf_token="").status == 400
    ada = log_in(server, name)
    assert ada.post("/logout", csrf_token="").status == 400
    policy = ada.get("/console/").response.headers["Content-Security-Policy"]
    assert ada.status == 200 and "unsafe" not in policy
    for part in ("default-src 'self'", "form-action 'self'", "frame-ancestors 'none'"):
        assert part in policy
