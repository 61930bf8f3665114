import sys

import click

from app.cli import options, sweeping


@click.command()
@click.argument("study", required=False)
@sweeping.jobs
@options.as_json
def verify(study: str | None, jobs: int | None, as_json: bool) -> None:
    """Replay every stored game, or those of STUDY, against its stored result.

    The exit status is 1 if any game differs. Nothing is changed, and the server may be running.
    """
    from app.jobs.sweep import Workers
    from app.replay import verification
    from app.store import games
    from app.store.schema import open_database

    database = open_database()
    game_ids = database.read(games.played_ids, study)
    if not game_ids:
        click.echo("There are no games to verify. Is HEXLAB_HOME the right folder?", err=True)
    verdicts = verification.verify(database, game_ids, Workers(jobs))
    counts = {"games": 0, "verified": 0, "unfinished": 0, "failed": 0}
    problems = {}
    for verdict in sweeping.progress(verdicts, "Games", 0, len(game_ids)):
        counts["games"] += 1
        counts[
            "failed" if verdict.problems else "verified" if verdict.finished else "unfinished"
        ] += 1
        if verdict.problems:
            problems[verdict.game_id] = verdict.problems
            click.echo(f"{verdict.game_id}: {'; '.join(verdict.problems)}", err=True)
    options.show({**counts, "problems": problems} if as_json else counts, as_json)
    sys.exit(1 if problems else 0)
