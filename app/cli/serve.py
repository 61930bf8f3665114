"""The commands that run Hexlab's services."""

import os
import signal
import socket
import subprocess
import sys

import click

from app.cli import options
from simulation.errors import InputError

LOOPBACK = "127.0.0.1"
DEFAULT_PORT = 8000
# Live games come first when the two share a core.
WORKER_NICENESS = 10

port_option = click.option(
    "--port", type=click.IntRange(0, 65535), default=DEFAULT_PORT, help="0 takes any free port."
)


@click.command()
@port_option
@click.option("--seconds", type=click.IntRange(1, 3600), help="Shorten or lengthen the games.")
def demo(port: int, seconds: int | None) -> None:
    """Start the server and the job worker on this computer, with the bundled studies open."""
    from app.serving import become_server
    from app.store import logins, studies
    from app.store.schema import open_database
    from app.store.tables import StudyState
    from app.study.studyfile import bundled_paths, read_study_file
    from simulation.games.contract import TICKS_PER_S

    listener = _listen(LOOPBACK, port)
    url = _url(listener)
    database = open_database()
    links = {}
    for name, path in bundled_paths().items():
        definition, folder = read_study_file(path)
        if seconds:
            definition = definition.with_game_length(seconds * TICKS_PER_S)
        state = StudyState.OPEN if definition.play_again else StudyState.PREVIEW
        earlier = database.read(studies.newest, name)
        # A lab's own study of the same name is left as it is.
        if earlier is None or (earlier.state, earlier.definition.play_again) == (
            state,
            definition.play_again,
        ):
            database.write(studies.publish, definition, folder.pictures, state)
            links[definition.title if definition.play_again else f"Preview of {name}"] = (
                f"{url}/s/{name}"
            )
    links["Experimenter (works once)"] = f"{url}/login/{database.write(logins.issue)}"
    database.engine.dispose()
    click.echo("Hexlab is running. Press Ctrl-C to stop.\n")
    for title, link in links.items():
        click.echo(f"  {title:<32} {link}")
    worker_command = ["-P", "-m", "app.cli.main", "worker", "--parent", str(os.getpid())]
    subprocess.Popen([sys.executable, *worker_command])
    become_server(listener.fileno(), workers=1)


@click.command()
@click.option("--host", default=LOOPBACK, envvar="HEXLAB_HOST", help="The address to listen on.")
@port_option
@click.option(
    "--workers",
    type=click.IntRange(1, 256),
    default=1,
    envvar="HEXLAB_WORKERS",
    help="One for each core.",
)
def serve(host: str, port: int, workers: int) -> None:
    """Start the server. Run `hexlab worker` beside it."""
    from app import settings
    from app.serving import become_server
    from app.store.schema import open_database

    # A fault in this setting gets one line here, and not a traceback from each worker.
    settings.proxies()
    listener = _listen(host, port)
    open_database().engine.dispose()
    click.echo(f"Serving on {_url(listener)}")
    become_server(listener.fileno(), workers)


@click.command()
@click.option("--parent", type=int, hidden=True, help="Stop when this process has gone.")
def worker(parent: int | None) -> None:
    """Run slow jobs, such as the model for a replay."""
    # A job that is cut short is taken up again, so there is nothing to tidy.
    signal.signal(signal.SIGINT, lambda *_: sys.exit(0))

    from app.jobs.worker import work
    from app.logs import start_logging
    from app.store.schema import open_database

    start_logging()
    os.nice(WORKER_NICENESS)
    work(open_database(), lambda: parent in (None, os.getppid()))


@click.command()
@options.server_url
def login_link(url: str) -> None:
    """Print a link that logs an experimenter in, once, within a day."""
    from app.store import logins
    from app.store.schema import open_database

    click.echo(f"{url}/login/{open_database().write(logins.issue)}")


def _listen(host: str, port: int) -> socket.socket:
    """Bound before the server starts, so that a printed link works at once."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        raise InputError(f"cannot listen on {host}, port {port}: {error.strerror}") from None


def _url(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
