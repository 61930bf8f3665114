import json
from pathlib import Path

import click

from app.cli import options, sweeping
from simulation.errors import InputError

TRACK_SCHEDULES = "track-schedules"
NAVIGATION = "navigation"
NAMES = ("experiment-1", "experiment-2", "ablations", "controller", TRACK_SCHEDULES, NAVIGATION)
SONARS_NEEDED = {"any": 1, "all": 7}


@click.command(params=[options.seed("Another seed gives other models and courses.")])
@click.argument("name", type=click.Choice(NAMES))
@click.option(
    "--runs",
    type=int,
    help="Models in each condition.  [default: 100; in navigation, 10 repetitions]",
)
@click.option(
    "--people",
    type=click.Path(exists=True, path_type=Path),
    help="For track-schedules: a CSV file with condition, game_number, thrust and raw_points."
    " For navigation: the folder of a study's export.",
)
@click.option(
    "--focus-on",
    type=click.Choice(list(SONARS_NEEDED)),
    help="For navigation: the sonars that must be near to draw the focus.  [default: any]",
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
    runs: int | None,
    seed: int,
    people: Path | None,
    focus_on: str | None,
    logged_runs: int | None,
    seconds: int | None,
    jobs: int | None,
    scheduler: str | None,
    out: Path,
    as_json: bool,
) -> None:
    """Run one of the papers' experiments on the models, and write its data and a report.

    After an interruption, the same command continues where it stopped. Navigation, which is
    short, starts again.
    """
    if name == NAVIGATION:
        if logged_runs is not None or seconds:
            raise InputError(f"{NAVIGATION} takes neither --logged-runs nor --seconds")
        from app.cli.reproduce_navigation import reproduce_navigation
        from app.jobs.sweep import Workers

        needed = SONARS_NEEDED[focus_on or "any"]
        reproduce_navigation(runs, seed, needed, people, Workers(jobs, scheduler), out, as_json)
        return
    if focus_on:
        raise InputError(f"only {NAVIGATION} takes --focus-on")
    if (name == TRACK_SCHEDULES) != (people is not None) or (people and people.is_dir()):
        raise InputError(f"{TRACK_SCHEDULES} needs --people FILE; only {NAVIGATION} also takes it")

    from app.jobs import reproduction
    from app.jobs.sweep import Workers
    from app.people_means import read_people_means
    from app.report import wording
    from app.report.page import REPORT
    from simulation.replication.catalogue import REPRODUCTIONS
    from simulation.replication.design import PAPER_RUNS
    from simulation.replication.track_schedules import track_schedules

    chosen = track_schedules(read_people_means(people)) if people else REPRODUCTIONS[name]
    sample = reproduction.Sample(PAPER_RUNS if runs is None else runs, seed, logged_runs, seconds)
    workers = Workers(jobs, scheduler)
    claims = reproduction.reproduce(chosen, out, sample, workers, sweeping.progress).claims
    report = out / REPORT
    if as_json:
        click.echo(json.dumps({"report": str(report), "claims": [*map(wording.as_data, claims)]}))
        return
    for claim in claims:
        click.echo(f"{claim.verdict:<13}{claim.measure}: {wording.ours(claim)}")
    click.echo(f"\nThe report is {report}")
