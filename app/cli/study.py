"""The commands that write, check, open and follow a study."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from app.cli import options
from simulation.errors import InputError

if TYPE_CHECKING:
    from app.store.tables import Study

study_file = click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))


@click.group()
def study() -> None:
    """Write, check, open and close studies."""


@study.command()
@click.argument("name")
@click.option("--from", "template", default="experiment-1", help="The bundled study to copy.")
def new(name: str, template: str) -> None:
    """Make the folder NAME, with a study file and pages to edit."""
    from app.study.scaffold import copy_bundled

    path = copy_bundled(template, Path(name))
    click.echo(f"Wrote {path} and its pages. Edit them, then run: hexlab study check {path}")


@study.command()
@study_file
def check(file: Path) -> None:
    """Say what is wrong with a study file, or what it would take and cost."""
    from app.study import readiness
    from app.study.pay import money
    from app.study.studyfile import read_study_file

    definition = read_study_file(file, may_run_code=True).definition
    rows = []
    for condition, target in definition.conditions.wanted().items():
        for session in range(1, len(definition.sessions) + 1):
            blocks = definition.blocks(condition, session).values()
            terms = definition.terms(condition, session)
            rows.append(
                {
                    "condition": condition,
                    "target": target,
                    "session": session,
                    "games": ", ".join(
                        f"{b.count or f'{b.minutes:g} min'} {b.game}" for b in blocks
                    ),
                    "minutes": round(definition.expected_s(condition, session) / 60),
                    "base": terms and money(terms.base_cents, terms.currency),
                    "for 1,000 points": terms and money(terms.bonus_cents(1000), terms.currency),
                    "bonus cap": terms and money(terms.bonus_cap_cents, terms.currency),
                }
            )
    click.echo(f"{file} is a sound study file.\n")
    options.show_table(rows)
    for warning in readiness.warnings(definition):
        click.echo(f"\nWarning: {warning}")
    if obstacles := readiness.obstacles(definition):
        click.echo("\n  ".join(["\nIt can be previewed. Before it can recruit:", *obstacles]))


@study.command("open")
@study_file
@click.option("--preview", is_flag=True, help="Anyone may try it, and nobody is counted or paid.")
@options.server_url
def open_study(file: Path, preview: bool, url: str) -> None:
    """Freeze a study in the database and let people in. An edited file is a new version."""
    from app.recruiters import prolific
    from app.store import studies
    from app.store.schema import open_database
    from app.store.tables import StudyState
    from app.study import readiness
    from app.study.studyfile import read_study_file

    definition, folder = read_study_file(file, may_run_code=True)
    obstacles = readiness.obstacles(definition)
    if definition.recruiter.verification == "api" and not prolific.api_token():
        obstacles.append(f"recruiter.verify: expected {prolific.TOKEN_VARIABLE} to be set")
    if obstacles and not preview:
        raise InputError("\n  ".join([f"{file} cannot recruit yet (try --preview):", *obstacles]))
    for warning in readiness.warnings(definition):
        click.echo(f"Warning: {warning}")
    state = StudyState.PREVIEW if preview else StudyState.OPEN
    database = open_database()
    earlier = database.read(studies.newest, definition.name)
    _show_links(database.write(studies.publish, definition, folder.pictures, state), url)
    if earlier and earlier.state == StudyState.CLOSED:
        click.echo("\nIt was closed, and is now recruiting again.")


@study.command()
@click.argument("name")
def close(name: str) -> None:
    """Let nobody new in. Those who have begun can finish, and come back for later sessions."""
    from app.store import studies
    from app.store.schema import open_database

    open_database().write(studies.close, name)
    click.echo(f"{name} is closed.")


@study.command()
@click.argument("name")
@options.server_url
def status(name: str, url: str) -> None:
    """Show a study's links, how full its conditions are, and who has asked for erasure."""
    from app.store import census, places, studies
    from app.store.schema import open_database

    database = open_database()
    found = database.read(studies.require, name)
    _show_links(found, url)
    click.echo()
    options.show_table(
        [
            {"condition": name, "target": c.target, "finished": c.finishers, "under way": c.holders}
            for name, c in database.read(places.cells, found).items()
        ]
    )
    if asking := database.read(census.ids_in, name, "asking for erasure"):
        click.echo(f"\nTo be erased in the console, at their request: {', '.join(asking)}")


@study.command()
@click.argument("name")
@click.argument("recruiter_id")
@options.server_url
def link(name: str, recruiter_id: str, url: str) -> None:
    """Print the personal link of someone who has lost theirs. It opens their data."""
    from app.participant import roll
    from app.store.schema import open_database

    click.echo(f"{url}/p/{open_database().read(roll.token_of, name, recruiter_id)}")


@study.command()
@click.argument("name")
@click.argument("labels", nargs=-1, required=True)
@options.server_url
def invite(name: str, labels: tuple[str, ...], url: str) -> None:
    """Print a personal link for each label. The same label always gets the same link."""
    from app.participant import roll
    from app.store.schema import open_database

    tokens = open_database().write(roll.invite, name, labels)
    for label, token in zip(labels, tokens, strict=True):
        click.echo(f"{label},{url}/p/{token}")


@study.command()
@click.argument("name")
@click.option("--ids", is_flag=True, help="Only the IDs that are due now, for an allowlist.")
@options.server_url
def due(name: str, ids: bool, url: str) -> None:
    """List who is to come back for another session, and when."""
    import time

    from app.participant import roll
    from app.store.schema import open_database

    now = time.time()
    people = open_database().read(roll.due, name)
    if ids:
        for person in people:
            if person.opens_at <= now < person.closes_at:
                click.echo(person.recruiter_id or person.player_id)
        return
    options.show_table(
        [
            {
                "player": p.player_id,
                "recruiter ID": p.recruiter_id,
                "session": p.session,
                "state": "early" if now < p.opens_at else "due" if now < p.closes_at else "missed",
                "from (UTC)": time.strftime("%Y-%m-%d %H:%M", time.gmtime(p.opens_at)),
                "until (UTC)": time.strftime("%Y-%m-%d %H:%M", time.gmtime(p.closes_at)),
                "personal link": f"{url}/p/{p.token}",
            }
            for p in people
        ],
        if_empty="Nobody is between sessions.",
    )


def _show_links(found: "Study", url: str) -> None:
    from app.participant.admission import public_links

    click.echo(f"{found.name}, version {found.version}: {found.state}")
    options.show(public_links(found, url), as_json=False)
