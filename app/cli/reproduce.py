import json
from pathlib import Path

import click

from app.cli import options, sweeping
from simulation.errors import InputError

TRACK_SCHEDULES = "track-schedules"
NAMES = ("experiment-1", "experiment-2", "ablations", "controller", TRACK_SCHEDULES)


@click.command(params=[options.seed("Another seed gives other models and courses.")])
@click.argument("name", type=click.Choice(NAMES))
@click.option("--runs", type=int, default=100, help="Models in each condition.")
@click.option(
    "--people",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="For track-schedules: a CSV file with condition, game_number, thrust and raw_points.",
)
@click.option(
    "--logged-runs",
    type=click.IntRange(0),
    help="Models in each condition whose keys, events and payoff curves are exported."
    "  [default: all; 2 in ablations and controller]",
)
@click.option("--seconds", type=click.IntRange(1, 179), help="Shorter games, to try it out.")
@sweeping.jobs
@sweeping.scheduler
@options.out_folder
@options.as_json
def reproduce(
    name: str,
    runs: int,
    seed: int,
    people: Path | None,
    logged_runs: int | None,
    seconds: int | None,
    jobs: int | None,
    scheduler: str | None,
    out: Path,
    as_json: bool,
) -> None:
    """Run one of the paper's experiments on the model, and write its data and a report.

    After an interruption, the same command continues where it stopped.
    """
    if (name == TRACK_SCHEDULES) != (people is not None):
        raise InputError(f"{TRACK_SCHEDULES} needs --people FILE, and nothing else takes it")

    from app.jobs import reproduction
    from app.jobs.sweep import Workers
    from app.people_means import read_people_means
    from app.report import wording
    from app.report.page import REPORT
    from simulation.replication.catalogue import REPRODUCTIONS
    from simulation.replication.track_schedules import track_schedules

    chosen = track_schedules(read_people_means(people)) if people else REPRODUCTIONS[name]
    sample = reproduction.Sample(runs, seed, logged_runs, seconds)
    workers = Workers(jobs, scheduler)
    claims = reproduction.reproduce(chosen, out, sample, workers, sweeping.progress).claims
    report = out / REPORT
    if as_json:
        click.echo(json.dumps({"report": str(report), "claims": [*map(wording.as_data, claims)]}))
        return
    for claim in claims:
        click.echo(f"{claim.verdict:<13}{claim.measure}: {wording.ours(claim)}")
    click.echo(f"\nThe report is {report}")
