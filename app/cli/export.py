import os
from pathlib import Path

import click

from app.cli import options


@click.command()
@click.argument("study")
@options.out_folder
@click.option("--include-tests", is_flag=True, help="Include bots and previews.")
@click.option("--format", "file_format", type=click.Choice(["csv", "parquet"]), default="csv")
@click.option("--states", is_flag=True, help="Add the state after every tick. Large, and slow.")
@click.option("--linking", is_flag=True, help="Write only who each player is to the recruiter.")
@options.as_json
def export(
    study: str,
    out: Path,
    include_tests: bool,
    file_format: str,
    states: bool,
    linking: bool,
    as_json: bool,
) -> None:
    """Write STUDY's participants, games, keys, events and answers, with a codebook."""
    from app.export.study import export_linking, export_study
    from app.store.schema import open_database

    if linking and (states or file_format != "csv"):
        raise click.UsageError("--linking writes one CSV table; leave out --states and --format")
    database = open_database()
    if linking:
        os.umask(0o077)
        row_counts = database.read(export_linking, study, out, include_tests)
    else:
        row_counts = database.read(export_study, study, out, include_tests, file_format, states)
    options.show_export(out, row_counts, as_json)
