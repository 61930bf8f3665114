import csv
from pathlib import Path

import click

from app.cli import options
from simulation.errors import InputError


@click.command(params=[options.seed("The seed of the game's random numbers.")])
@click.argument("game")
@click.option("--keys", required=True, type=options.KEY_FILE, help="CSV with tick, key, action.")
@click.option("--ticks", type=int, help="The length of the game.  [default: 5400]")
@click.option("--set", "settings", multiple=True, metavar="NAME=NUMBER", help="Set a parameter.")
@click.option(
    "--states",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write the state after each tick to this CSV file.",
)
@options.as_json
def play(
    game: str,
    keys: Path,
    seed: int,
    ticks: int | None,
    settings: tuple[str, ...],
    states: Path | None,
    as_json: bool,
) -> None:
    """Run a key log through GAME (a name or a .py file) and print the measures."""
    from app.keyfile import read_key_file
    from simulation.games.catalogue import rules_for
    from simulation.games.game_file import read_source
    from simulation.games.record import Run, new_setup
    from simulation.games.trial import load_game

    length = [] if ticks is None else [f"ticks={ticks}"]
    parameters = options.parse_parameters([*settings, *length])
    if game.endswith(".py"):
        rules = load_game(read_source(Path(game)), game)
    else:
        rules = rules_for(game.lower())
    setup = new_setup(rules.name, parameters, seed, rules.version)
    if states and states.exists() and states.samefile(keys):
        raise InputError(f"--states would overwrite the key file {keys}")
    inputs = read_key_file(keys, [control.name for control in rules.controls], rules.axes)
    run = Run(setup)
    rows = [{"tick": tick, **run.game.state()} for tick in run.follow(inputs) if states]
    if states:
        with states.open("w", newline="") as file:
            writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
            writer.writeheader()
            writer.writerows({name: _tidy(value) for name, value in row.items()} for row in rows)
    if unused := len(inputs) - len(run.inputs):
        click.echo(f"Left out {unused} edges after the last tick, {run.game.tick}.", err=True)
    options.show(run.outcome().measures, as_json)


def _tidy(value: float) -> float:
    return int(value) if value == int(value) else round(value, 6)
