"""What `simulate` and `reproduce` share: where to run, and progress bars."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

import click

Item = TypeVar("Item")

jobs = click.option("--jobs", type=click.IntRange(1, 1024), help="Processes.  [default: all cores]")
scheduler = click.option(
    "--scheduler", metavar="ADDRESS", help="Run on the Dask cluster at tcp://HOST:PORT."
)


def progress(items: Iterable[Item], label: str, done: int, total: int) -> Iterator[Item]:
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    console = Console(stderr=True)
    if done:
        console.print(f"{label}: {done} of {total} are done already.", highlight=False)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=console, disable=not console.is_terminal) as bars:
        # Not `track`, which ends by forgetting those that were done already.
        bar = bars.add_task(label, total=total, completed=done)
        for item in items:
            yield item
            bars.advance(bar)
