"""Asks the app itself for its routes and socket events, so that a new one cannot be forgotten."""

import json
import re
import subprocess
import sys
from itertools import product

import pytest
from websockets.exceptions import InvalidState

from app.store import games, jobs
from app.store.tables import Base
from tests.support.client import raw_client
from tests.support.console import Experimenter
from tests.support.filled import crossed, fill, recruiter_id, submission_id
from tests.support.journey import Visitor
from tests.support.server import environment

LIST_THEM = """
import json
from app.web import create_app
app = create_app()
routes = [(r.rule, m) for r in app.url_map.iter_rules() for m in r.methods & {"GET", "POST"}]
assert all(r.methods <= {"GET", "POST", "HEAD", "OPTIONS"} for r in app.url_map.iter_rules())
print(json.dumps([routes, list(app.extensions["sockets"]._server.handlers["/"])]))
"""
REMARK = "A private remark"
# Every other route must refuse a stranger.
PUBLIC = {"/", "/healthz", "/login", "/logout", "/s/<name>", "/static/<path:filename>"}


class Scene:
    """A study with one finished participant, every kind of job, and a second participant."""

    def __init__(self, server):
        self.server, database = server, server.database
        study = crossed("private", count=1, players_see_replays=True)
        [self.owner] = database.write(fill, study, 1, points=lambda *_: 987654, comments=REMARK)
        self.game = database.read(games.begun_by, self.owner.id)[0]
        self.other = Visitor(server).land("private", "workerId=OTHER").get_ready()
        self.lab = Experimenter(server).log_in()
        self.lab.post("/console/studies/private/linking", understood="on")
        self.lab.post("/console/studies/private/export")
        self.lab.get(f"/console/replay/{self.game.id}")
        self.secrets = [self.owner.id, self.owner.token, self.game.id, self.game.digest, REMARK]
        self.secrets += [recruiter_id(0), submission_id(0, 1), "987654", "987,654"]

    def paths(self, rule, token):
        job_ids = [job.id for job in self.server.database.read(jobs.recent, 10)]
        values = {
            "name": ["private"],
            "token": [token],
            "player_id": [self.owner.id],
            "game_id": [self.game.id],
            "side": ["player", "model", self.game.id],
            "job_id": job_ids,
            "action": ["cancel", "retry", "remove"],
            "filename": ["icon.svg"],
        }
        names = re.findall(r"<(?:[^>]*:)?(\w+)>", rule)
        template = re.sub(r"<[^>]*>", "{}", rule)
        return [template.format(*chosen) for chosen in product(*(values[n] for n in names))]

    def owners_rows(self):
        """All that is stored about the owner, and every job."""

        def rows(session):
            found = (session.execute(table.select()).all() for table in Base.metadata.sorted_tables)
            return [str(row) for table in found for row in table]

        marks = (self.owner.id, self.game.id, "JobStatus")
        return [row for row in self.server.database.read(rows) if any(m in row for m in marks)]

    def leaks(self, text):
        return [secret for secret in self.secrets if secret in text]


@pytest.fixture(scope="module")
def scene(server):
    return Scene(server)


@pytest.fixture(scope="module")
def declared(server):
    listing = subprocess.check_output(
        [sys.executable, "-c", LIST_THEM], env=environment(server.home)
    )
    return json.loads(listing)


@pytest.mark.parametrize("who", ["stranger", "another participant"])
def test_no_route_gives_or_changes_anything_of_a_participant_s(
    server, scene, declared, do_jobs, who
):
    do_jobs()
    before, visitor = scene.owners_rows(), Experimenter(server)
    token = "a-guess" if who == "stranger" else scene.other.player.token
    if who != "stranger":
        visitor.cookies.update(scene.other.cookies)
    fields = {"confirm": scene.owner.id, "reason": "None", "understood": "on", "runs": 20}
    asked = {"player_id": scene.owner.id, "game": scene.game.id, "with": scene.game.id}
    for rule, method in declared[0]:
        for path in scene.paths(rule, token):
            # A post carries a good CSRF token, as anyone can get one.
            visitor.get(path, **asked) if method == "GET" else visitor.post(path, **fields, **asked)
            # The login page repeats the address that was asked for.
            shown = re.sub(r'name="wanted" value="[^"]*"', "", visitor.html)
            assert scene.leaks(shown + str(visitor.response.headers)) == [], (method, path)
            own = rule.startswith("/p/") and who != "stranger" and "<game_id>" not in rule
            assert own or rule in PUBLIC or visitor.status in (400, 403, 404), (method, path)
            assert visitor.status == 403 or not rule.startswith("/console"), (method, path)
    assert scene.owners_rows() == before


def test_the_same_walk_finds_the_data_for_those_who_may_see_it(scene, declared, do_jobs):
    do_jobs()
    rules = [rule for rule, method in declared[0] if method == "GET"]
    paths = [path for rule in rules for path in scene.paths(rule, scene.owner.token)]
    found = {secret for path in paths for secret in scene.leaks(scene.lab.get(path).html)}
    assert found >= {scene.owner.id, scene.game.id, REMARK, recruiter_id(0), "987,654"}


def test_knowing_a_recruiter_s_id_opens_nothing(server, scene):
    visitor = Visitor(server).land("private", f"workerId={recruiter_id(0)}&assignmentId=GUESS")
    assert visitor.status == 403 and scene.leaks(visitor.html) == []


def test_no_socket_event_gives_or_changes_anything_of_a_participant_s(server, scene, declared):
    before, token = scene.owners_rows(), scene.other.player.token
    own_game = server.database.read(games.latest_of, scene.other.player.id).id
    wanted = {"game_id": scene.game.id, "player_id": scene.owner.id}
    credentials = [
        {},
        {"token": "a-guess", "game_id": scene.game.id},
        {"token": token, "game_id": scene.game.id},
        {"token": token},
        {"token": token, "game_id": own_game},
    ]
    heard = []
    for auth, event, arguments in product(credentials, declared[1], ([], [wanted])):
        with raw_client(server, auth) as client:
            greeting = client.next("4")
            assert ("sid" in greeting) == (auth in credentials[3:])
            client.send("421" + json.dumps([event, *arguments]))
            with pytest.raises((ConnectionError, InvalidState)):
                if "sid" in greeting:
                    heard.append(json.dumps(client.next("4")))
                # An unknown message makes the server hang up, so nothing more can follow.
                client.emit("goodbye")
                while True:
                    heard.append(json.dumps(client.next("4")))
    assert any('"scene"' in text for text in heard), f"they can open their own game: {heard}"
    assert scene.leaks(" ".join(heard)) == [] and scene.owners_rows() == before
