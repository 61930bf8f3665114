"""Runs the web app under gunicorn, on a socket that the command line has already bound.

It is a program of its own so that gevent can patch each worker before Flask and SQLAlchemy load.
"""

import os
import sys
from typing import Any

from gunicorn.app.base import BaseApplication

from app.capacity import MAX_CONNECTIONS, prepare_for_many_connections


def _prepare_worker(worker: Any) -> None:
    import gevent

    def watch() -> None:
        while worker.alive:
            gevent.sleep(0.1)
        _save_games(worker)

    gevent.spawn(watch)
    prepare_for_many_connections()


def _save_games(worker: Any) -> None:
    if app := getattr(worker, "wsgi", None):
        app.extensions["sockets"].shut_down()


class Server(BaseApplication):  # type: ignore[misc]
    def __init__(self, descriptor: int, workers: int) -> None:
        self._options = {
            "bind": f"fd://{descriptor}",
            "workers": workers,
            "worker_class": "gevent",
            "worker_connections": MAX_CONNECTIONS,
            "loglevel": "warning",
            "control_socket_disable": True,
            "post_worker_init": _prepare_worker,
            "worker_int": _save_games,
        }
        super().__init__()

    def load_config(self) -> None:
        for name, value in self._options.items():
            self.cfg.set(name, value)

    def load(self) -> object:
        from app.web import create_app

        return create_app()


def become_server(descriptor: int, workers: int) -> None:
    """Replace this process with the server, so that signals sent to it reach gunicorn."""
    os.set_inheritable(descriptor, True)
    sys.stdout.flush()
    # -P: a file named app.py in the current folder must not stand in for this package.
    os.execv(sys.executable, [sys.executable, "-P", "-m", __name__, str(descriptor), str(workers)])


if __name__ == "__main__":
    Server(int(sys.argv[1]), int(sys.argv[2])).run()
