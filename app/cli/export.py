from pathlib import Path

import click

from app.cli import options


@click.command()
@click.argument("study")
@options.out_folder
@click.option("--include-tests", is_flag=True, help="Include bots.")
@options.as_json
def export(study: str, out: Path, include_tests: bool, as_json: bool) -> None:
    """Write STUDY's participants, games, keys and events as CSV files."""
    from app.export.study import export_study
    from app.store.schema import open_database

    row_counts = open_database().read(export_study, study, out, include_tests)
    options.show_export(out, row_counts, as_json)
