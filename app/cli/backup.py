"""The commands that back the data up and bring it back. The server may be running."""

import time
from pathlib import Path

import click

from app.cli import options
from simulation.errors import InputError

DROPPED_COLUMNS = ("study", "recruiter_id", "session", "reason", "state")


@click.command()
@click.argument("file", type=click.Path())
@options.as_json
def backup(file: str, as_json: bool) -> None:
    """Copy all studies, games and pay into FILE, or into a dated file if FILE is a folder."""
    from app.store.backup import contents, write_backup
    from app.store.schema import open_database

    database = open_database()
    if not database.read(contents).studies:
        raise InputError("there are no studies to back up; is HEXLAB_HOME the right folder?")
    if file.endswith("/"):
        Path(file).mkdir(parents=True, exist_ok=True)
    path = Path(file, _dated("hexlab")) if Path(file).is_dir() else Path(file)
    written = database.read(write_backup, path)
    options.show({"file": str(path), **written._asdict()}, as_json)


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--yes", is_flag=True, help="Do not ask first.")
def restore(file: Path, yes: bool) -> None:
    """Replace all data with the backup FILE. What is there now is backed up first."""
    from app import settings
    from app.store.backup import contents, open_backup, write_backup
    from app.store.restore import restore as replace_data
    from app.store.schema import open_database
    from app.study.pay import money

    with open_backup(file) as source:
        database = open_database()
        now, then = database.read(contents), source.read(contents)
        options.show_table([{"": "now", **now._asdict()}, {"": "backup", **then._asdict()}])
        if now.studies:
            if not yes:
                click.confirm("Replace what is there now with the backup?", abort=True)
            kept = settings.home() / _dated("before-restore")
            database.read(write_backup, kept)
            click.echo(f"What was there is now in {kept}.")
        done = source.read(lambda session: database.write(replace_data, session))
    click.echo("Restored.")
    for name in done.closed:
        click.echo(f"{name} has changed since the backup, so it is now closed to newcomers.")
    if done.dropped:
        click.echo("These ledger entries are newer than the backup. Pay by hand what is not paid:")
        options.show_table(
            [
                {
                    **{name: getattr(entry, name) for name in DROPPED_COLUMNS},
                    "amount": money(entry.cents, entry.currency),
                }
                for entry in done.dropped
            ]
        )
    if done.now_unknown:
        click.echo(
            f"{done.now_unknown} ledger entries were owed in the backup and may have been paid"
            " since. They are now unknown, and will not be paid until you have checked them and"
            " run `hexlab pay mark`."
        )


def _dated(name: str) -> str:
    return f"{name}-{time.strftime('%Y%m%d-%H%M%S', time.gmtime())}.sqlite"
