from pathlib import Path
from typing import TYPE_CHECKING

import click

from simulation.errors import InputError

if TYPE_CHECKING:
    from app.analysis.band import Band
    from app.store.tables import Study


@click.command()
@click.argument("studies", nargs=-1, required=True)
@click.option("--out", required=True, type=click.Path(dir_okay=False, path_type=Path))
@click.option(
    "--rule",
    type=click.Choice(["none", "learning", "score"]),
    default="none",
    help="Leave out those who fail the rule of the paper's Experiment 1, or of Experiment 2.",
)
@click.option("--finishers-only", is_flag=True, help="Leave out those who did not finish.")
@click.option("--include-tests", is_flag=True, help="Include bots and previews.")
@click.option(
    "--runs",
    type=click.IntRange(1, 1000),
    help="Run so many models in each condition. [default: use those that the console has run]",
)
def analyse(
    studies: tuple[str, ...],
    out: Path,
    rule: str,
    finishers_only: bool,
    include_tests: bool,
    runs: int | None,
) -> None:
    """Write the paper's analyses of STUDIES as an HTML report. Several are compared."""
    from app.analysis import models, report
    from app.analysis.sample import Choice
    from app.jobs.checkpoints import write_whole
    from app.jobs.sweep import ALL_CORES
    from app.store.schema import open_database

    if out.suffix != ".html" or not out.parent.is_dir():
        raise InputError(f"--out should be an .html file in a folder that exists, not {out}")
    database = open_database()

    def band_for(study: "Study") -> "Band | None":
        if runs:
            click.echo(f"Running {runs} models in each condition of {study.name}.", err=True)
            return models.simulate(study.definition, runs, ALL_CORES, lambda share_done: None)
        if not (found := report.stored_band(database, study)):
            click.echo(f"No model has sat {study.name}; for a fit, add --runs 20.", err=True)
        return found

    choice = Choice(rule, finishers_only, include_tests)
    page = report.analyse(database, list(dict.fromkeys(studies)), choice, band_for)
    write_whole(out, page.encode())
    click.echo(f"Wrote {out}.")
