import hashlib
import json
import zipfile

from playwright.sync_api import expect
from werkzeug.security import generate_password_hash

from app.store import logins
from tests.support.client import bots_playing
from tests.support.filled import crossed, fill, recruiter_id, submission_id
from tests.support.jobs import running_worker

PASSWORD = "correct horse battery"


def log_in(page, password):
    page.get_by_label("Name").fill("ada")
    page.get_by_label("Password").fill(password)
    page.get_by_role("button", name="Log in").click()


def download(page, title):
    with page.expect_download() as arriving:
        page.locator(".job", has_text=title).get_by_role("link", name="Download").click()
    with zipfile.ZipFile(arriving.value.path()) as archive:
        return {name.split("/")[1]: archive.read(name) for name in archive.namelist()}


def test_an_experimenter_logs_in_exports_and_logs_out(person, server, study_name):
    page = person.page
    server.database.write(logins.add_account, "ada", generate_password_hash(PASSWORD))
    server.database.write(fill, crossed(study_name), 2, comments=f"I am {recruiter_id(0)}")
    page.goto(f"{server.url}/console/studies/{study_name}")
    log_in(page, "a wrong password")
    person.reads("do not match")
    log_in(page, PASSWORD)
    person.reads("From landing to finish")

    page.get_by_role("link", name="Export").click()
    page.get_by_role("button", name="Export").click()
    person.reads("Waiting for a worker")
    page.get_by_label("I need a file that identifies people").check()
    page.get_by_role("button", name="Make the linking file").click()
    with running_worker(server.home, server.database):
        data, linking = download(page, "as CSV"), download(page, "Linking file")
    listed = json.loads(data["manifest.json"])["files"]
    assert listed["games.csv"]["rows"] == 16
    assert all(hashlib.sha256(data[f]).hexdigest() == listed[f]["sha256"] for f in listed)
    for planted in (recruiter_id(0), recruiter_id(1), submission_id(0, 1)):
        assert planted not in str(data) and planted in str(linking)
    assert "127.0.0.1" not in str(data)

    page.get_by_role("button", name="Log out").click()
    expect(page.get_by_label("Password")).to_be_visible()
    assert page.goto(f"{server.url}/console/").status == 403


def test_a_game_appears_by_itself_and_can_be_watched(person, server, study_name):
    page = person.page
    page.goto(f"{server.url}/login/{server.database.write(logins.issue)}")
    page.goto(f"{server.url}/console/studies/{server.publish(study_name, ticks=150)}")
    person.reads("Nobody is in a game")
    with bots_playing(server.url, study_name, 1):
        page.get_by_role("link", name="Watch").click()
        person.reads("game 1: ")
        picture = "document.querySelector('canvas').toDataURL()"
        pictures = set()
        while len(pictures) < 4:
            pictures.add(before := page.evaluate(picture))
            page.wait_for_function(f"before => {picture} !== before", arg=before)
    person.reads("finished with")
