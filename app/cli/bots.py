from pathlib import Path

import click

from app.cli import options
from simulation.errors import InputError


@click.command()
@click.argument("url")
@click.option("--study", required=True, help="The study to take part in.")
@click.option("--players", required=True, type=click.IntRange(1, 5000), help="How many bots.")
@click.option(
    "--keys",
    multiple=True,
    type=options.KEY_FILE,
    help="A key log to play. Repeat it to share several out.  [default: random taps]",
)
@click.option("--delay-ms", type=options.Amount(0, 2000), default=0, help="Added round trip.")
@click.option("--jitter-ms", type=options.Amount(0, 500), default=0, help="Most extra, each way.")
@click.option("--drop-every-s", type=options.Amount(5, 3600), help="Cut connections at random.")
@click.option("--seconds", type=options.Amount(0.1, 3600), help="Leave after this much play.")
@click.option("--games", type=click.IntRange(1, 1000), default=1, help="Games for each bot.")
@click.option("--preview-key", default="", help="From a recruiting study's preview link.")
@options.as_json
def bots(
    url: str,
    study: str,
    players: int,
    keys: tuple[Path, ...],
    delay_ms: float,
    jitter_ms: float,
    drop_every_s: float | None,
    seconds: float | None,
    games: int,
    preview_key: str,
    as_json: bool,
) -> None:
    """Send scripted participants to your server at URL. Their data is marked as test data."""
    import asyncio
    import re

    from app.bots.link import Network
    from app.bots.swarm import Plan, Swarm
    from app.capacity import prepare_for_many_connections
    from app.keyfile import read_key_file
    from simulation.games.catalogue import ALL_RULES

    if not re.fullmatch(r"https?://([\w.-]+|\[[\da-f:]+\])(:\d{1,5})?/?", url, re.ASCII):
        raise InputError(f"{url!r} should be a server's address, such as http://127.0.0.1:8000")
    controls = list(dict.fromkeys(c.name for rules in ALL_RULES for c in rules.controls))
    scripts = [read_key_file(path, controls) for path in keys]
    network = Network(delay_ms, jitter_ms, drop_every_s)
    prepare_for_many_connections()
    plan = Plan(url.rstrip("/"), study, players, scripts, network, seconds, games, preview_key)
    options.show(asyncio.run(Swarm(plan).run()), as_json)
