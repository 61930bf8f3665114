"""A real Hexlab in processes of its own, for tests and benchmarks to use as people would."""

import csv
import os
import signal
import socket
import subprocess
import sys
import time
import urllib.request
from pathlib import Path

from app.store import studies
from app.store.schema import open_database
from app.store.tables import StudyState
from app.study.definition import StudyDefinition
from tests.support.databases import database_url, url_setting

# .ci/check-install points this at a Hexlab outside the checkout.
HEXLAB = os.environ.get("HEXLAB_TEST_COMMAND") or str(Path(sys.executable).with_name("hexlab"))


def environment(home, **more):
    """Whatever the shell has set, a test reaches no real database or recruiter."""
    kept = ("HEXLAB_UNCOMPILED",)
    inherited = {n: v for n, v in os.environ.items() if n in kept or not n.startswith("HEXLAB_")}
    return {
        **inherited,
        "HEXLAB_HOME": str(home or ""),
        "HEXLAB_DATABASE_URL": url_setting(home),
        **more,
    }


def hexlab(*arguments, home=None, check=True, typed="", env=None, cwd=None):
    done = subprocess.run(
        [HEXLAB, *map(str, arguments)],
        env=environment(home, **env or {}),
        cwd=cwd,
        input=typed,
        capture_output=True,
        text=True,
    )
    assert not check or done.returncode == 0, done.stderr
    return done


def read_csv(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def wait_until(condition, within_s=20):
    deadline = time.monotonic() + within_s
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited too long"
        time.sleep(0.05)
    return result


def child_pid(parent_pid, command):
    found = subprocess.run(["pgrep", "-P", str(parent_pid), "-f", command], capture_output=True)
    return int(found.stdout or 0)


class Server:
    def __init__(self, home, *arguments, launcher=(), env=None):
        self.env = env or {}
        self.home = home
        self.port = 0
        self.log_path = home / "server.log"
        self.database_url = self.env.get("HEXLAB_DATABASE_URL") or database_url(home)
        self._command = [*launcher, HEXLAB, *(arguments or ["serve"])]

    def __enter__(self):
        self.home.mkdir(exist_ok=True)
        self.start()
        self.database = open_database(self.database_url)
        return self

    def __exit__(self, *_):
        self.kill()
        self.database.close()

    def start(self):
        """Starts on the same port as before, if there was a before."""
        links_path = self.home / "links.txt"
        with self.log_path.open("a") as log, links_path.open("w") as links:
            self.process = subprocess.Popen(
                [*self._command, "--port", str(self.port)],
                env=environment(self.home, **self.env),
                stdout=links,
                stderr=log,
                start_new_session=True,
            )
        wait_until(lambda: "http://" in links_path.read_text() or self.process.poll() is not None)
        assert self.process.poll() is None, self.log_path.read_text()
        self.port = int(links_path.read_text().split("127.0.0.1:")[1].split("/")[0].split()[0])
        self.url = f"http://127.0.0.1:{self.port}"
        with urllib.request.urlopen(f"{self.url}/healthz", timeout=30):
            self.links = [word for word in links_path.read_text().split() if "://" in word]

    def kill(self):
        """kill -9, on the server and all its workers."""
        if self.process.poll() is None:
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        wait_until(self._port_is_free)

    def worker_pid(self):
        return child_pid(self.process.pid, "app.serving")

    def publish(self, name, game="youturn", ticks=5400, count=1, **settings):
        block = {"type": "games", "game": game, "count": count, "parameters": {"ticks": ticks}}
        plain = {"title": name, "welcome": "Play.", "sessions": [{"steps": [block]}]}
        definition = StudyDefinition(name=name, **plain | settings)
        self.database.write(studies.publish, definition, {}, StudyState.OPEN)
        return name

    def run(self, *arguments, **options):
        return hexlab(*arguments, home=self.home, env=self.env, **options)

    def export(self, study, *options):
        folder = self.home / f"export-{study}"
        self.run("export", study, "--out", folder, *options)
        return {path.stem: read_csv(path) for path in folder.glob("*.csv")}

    def _port_is_free(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) != 0
