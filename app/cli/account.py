"""The commands that give experimenters a way into the console."""

import sys

import click

from app.cli import options
from simulation.errors import InputError

LEAST_PASSWORD_LENGTH = 12

name_argument = click.argument("name")
from_stdin = click.option("--password-stdin", is_flag=True, help="Read it from standard input.")


@click.group()
def account() -> None:
    """Add, list and remove the console's accounts. There is none by default."""


@account.command()
@name_argument
@from_stdin
def add(name: str, password_stdin: bool) -> None:
    """Make an account, asking for its password."""
    from app.store import logins
    from app.store.schema import open_database

    open_database().write(logins.add_account, logins.tidy(name), _new_hash(password_stdin))
    click.echo(f"{logins.tidy(name)} can now log in at /console.")


@account.command()
@name_argument
@from_stdin
def password(name: str, password_stdin: bool) -> None:
    """Change an account's password, and log it out everywhere."""
    from app.store import logins
    from app.store.schema import open_database

    open_database().write(logins.set_password, logins.tidy(name), _new_hash(password_stdin))
    click.echo("The password is changed.")


@account.command()
@name_argument
def remove(name: str) -> None:
    """Remove an account, and log it out everywhere."""
    from app.store import logins
    from app.store.schema import open_database

    open_database().write(logins.remove_account, logins.tidy(name))
    click.echo("The account is removed.")


@account.command("list")
def list_accounts() -> None:
    """Show each account, and whether it is logged in."""
    from app.export.journey import utc
    from app.store import logins
    from app.store.schema import open_database

    accounts = open_database().read(logins.accounts)
    rows = [{"name": name, "logged in since": utc(since)} for name, since in accounts.items()]
    options.show_table(rows, if_empty="There is no account. Run: hexlab account add NAME")


def _new_hash(password_stdin: bool) -> str:
    from werkzeug.security import generate_password_hash

    if password_stdin:
        typed = sys.stdin.readline().rstrip("\r\n").removeprefix("\ufeff")
    else:
        typed = click.prompt("Password", hide_input=True, confirmation_prompt=True)
    if len(typed) < LEAST_PASSWORD_LENGTH:
        raise InputError(f"a password needs at least {LEAST_PASSWORD_LENGTH} characters")
    return generate_password_hash(typed)
