import os
from pathlib import Path
from typing import TYPE_CHECKING

import click

from app.cli import options
from simulation.errors import InputError

if TYPE_CHECKING:
    from app.study.definition import Block


@click.command(params=[options.seed("The same seed gives the same files.")])
@click.option(
    "--play",
    "plays",
    required=True,
    multiple=True,
    metavar="GAME:COUNT[:NAME=NUMBER...]",
    help="A block of games, such as youturn:20:thrust=0.2. Repeat for more blocks.",
)
@click.option("--runs", required=True, type=click.IntRange(1, 100_000), help="How many models.")
@click.option("--jobs", type=click.IntRange(1, 1024), help="Processes.  [default: all cores]")
@click.option("--compilation/--no-compilation", default=True, help="Production compilation.")
@options.out_folder
@options.as_json
def simulate(
    plays: tuple[str, ...],
    runs: int,
    seed: int,
    jobs: int | None,
    compilation: bool,
    out: Path,
    as_json: bool,
) -> None:
    """Have ACT-R models play blocks of games, and write an export."""
    from rich.console import Console
    from rich.progress import track

    from app.export.writer import write_export
    from app.jobs import cohort

    blocks = [parse_block(text) for text in plays]
    models = cohort.simulate(blocks, runs, seed, jobs or os.cpu_count() or 1, compilation)
    console = Console(stderr=True)
    shown = track(models, "Models", total=runs, console=console, disable=not console.is_terminal)
    source = {"simulated": plays, "runs": runs, "seed": seed, "compilation": compilation}
    options.show_export(out, write_export(out, shown, source), as_json)


def parse_block(text: str) -> "Block":
    from app.study.definition import MAX_GAMES_IN_A_BLOCK, Block
    from simulation.games.record import new_setup

    game, count, *settings = text.split(":") if ":" in text else (text, "")
    game, count = game.strip().lower(), count.strip()
    try:
        parameters = options.parse_parameters(settings)
        new_setup(game, parameters)
        if not (count.isdecimal() and len(count) < 9 and 1 <= int(count) <= MAX_GAMES_IN_A_BLOCK):
            raise InputError(f"expected a count from 1 to {MAX_GAMES_IN_A_BLOCK}, as in {game}:20")
    except InputError as error:
        raise InputError(f"--play {text}: {error}") from None
    return Block(game=game, count=int(count), parameters=parameters)
