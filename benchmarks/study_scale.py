"""A newcomer's pages, and the study and pay commands, when few and when many have taken part.

The earlier people are generated, and have each finished two sessions of 20 one-second games.
"""

import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import click

from app.cli import options
from tests.support.filled import crossed, fill
from tests.support.journey import Visitor
from tests.support.server import Server

STUDY = "scale"
GAMES_IN_A_SESSION = 20
NEWCOMERS = 9


def clock_ms(work: Callable[..., object], *arguments: object, **settings: object) -> int:
    start_s = time.perf_counter()
    work(*arguments, **settings)
    return round((time.perf_counter() - start_s) * 1000)


def newcomer_ms(server: Server, number: int) -> dict[str, int]:
    visitor = Visitor(server)
    link = f"workerId=NEWCOMER{number}&assignmentId=ASSIGNMENTOFNEWCOMER{number}"
    times_ms = {
        "welcome and consent pages": clock_ms(visitor.land, STUDY, link),
        "consent, device check and assignment": clock_ms(visitor.get_ready),
        "game page": clock_ms(visitor.reload),
    }
    assert visitor.player.condition is not None
    return times_ms


def figures(people: int) -> dict[str, int]:
    conditions = {"factors": {"first": ["youturn", "track"], "second": ["youturn", "track"]}}
    study = crossed(STUDY, GAMES_IN_A_SESSION, conditions=conditions | {"target": people})
    with tempfile.TemporaryDirectory() as folder, Server(Path(folder, "home")) as server:
        server.database.write(fill, study, people)
        visits = [newcomer_ms(server, number) for number in range(NEWCOMERS)]
        found = {page: statistics.median_low(one[page] for one in visits) for page in visits[0]}
        commands: dict[str, list[object]] = {
            "study status": [],
            "study due": [],
            "pay status": [],
            "pay list": ["--with-base", "--out", Path(folder, "list.csv")],
            "verify": [],
        }
        for name, arguments in commands.items():
            found[name] = clock_ms(server.run, *name.split(), STUDY, *arguments, typed="y\n")
    return found


@click.command(help=__doc__)
@click.option("--people", multiple=True, default=[12, 1200])
def main(people: tuple[int, ...]) -> None:
    found = {f"{count} people": figures(count) for count in people}
    names = next(iter(found.values()))
    options.show_table([{"ms": n, **{size: found[size][n] for size in found}} for n in names])


if __name__ == "__main__":
    main()
