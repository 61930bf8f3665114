"""The commands that pay participants. Each that moves money shows the total and asks first."""

from collections import Counter
from collections.abc import Iterable, Sequence
from http import HTTPStatus
from pathlib import Path
from typing import TYPE_CHECKING

import click

from app.cli import options
from simulation.errors import InputError

if TYPE_CHECKING:
    from app.store.ledger import Account
    from app.store.study_tables import LedgerEntry

STATES = click.Choice(["owed", "unknown", "sent", "confirmed"])
HOUR_S = 3600


@click.group()
def pay() -> None:
    """See what is owed, and pay it."""


@pay.command()
@click.argument("study")
def status(study: str) -> None:
    """Show the ledger, and what people who have gone idle have earned."""
    from app.participant import roll
    from app.store import ledger, studies
    from app.store.schema import open_database
    from app.study.pay import money

    database = open_database()
    accounts = database.read(ledger.accounts, study)
    rows = [
        {
            "player": account.player_id,
            "recruiter ID": account.recruiter_id,
            "session": account.session,
            "ending": account.ending,
            "for": entry.reason,
            "amount": money(entry.cents, entry.currency),
            "state": entry.state,
        }
        for account in accounts
        for entry in account.entries
    ]
    options.show_table(rows, if_empty="The ledger is empty.")
    click.echo()
    entries = [entry for account in accounts for entry in account.entries]
    totals = {state: _total(e for e in entries if e.state == state) for state in STATES.choices}
    options.show(totals, as_json=False)
    terms = database.read(studies.require, study).definition.pay
    if terms and (idle := [p for p in database.read(roll.idle, study, 0) if p.earned_cents]):
        click.echo("\nIdle, and free to come back until you run `hexlab pay end-idle`:")
        options.show_table(
            [{"player": p.player_id, "earned": money(p.earned_cents, terms.currency)} for p in idle]
        )


@pay.command()
@click.argument("study")
def send(study: str) -> None:
    """Approve and pay through Prolific's API, and confirm earlier payments. Safe to repeat."""
    from app.recruiters import prolific
    from app.recruiters.payout import Payout, total_cents
    from app.store import studies
    from app.store.schema import open_database
    from app.study.pay import money

    database = open_database()
    definition = database.read(studies.require, study).definition
    if definition.recruiter.kind != "prolific" or definition.pay is None:
        raise InputError(f"{study} does not pay through Prolific; use `hexlab pay list`")
    currency = definition.pay.currency
    payout = Payout(database, prolific.client())
    plan = payout.plan(study)
    if plan.confirmed_cents:
        click.echo(f"Confirmed from Prolific's records: {money(plan.confirmed_cents, currency)}\n")
    if plan.held:
        click.echo("Not paid now:")
        options.show_table(
            [
                {
                    "player": account.player_id,
                    "Prolific ID": account.recruiter_id,
                    "session": account.session,
                    "earned": money(cents, currency),
                    "why": why,
                }
                for account, cents, why in plan.held
            ]
        )
        click.echo()
    if plan.strays:
        click.echo("These await review on Prolific but finished no session here:")
        click.echo("\n".join(plan.strays) + "\n")
    if not (plan.approvals or plan.bonuses):
        click.echo("There is nothing to pay now.")
        return
    batches = payout.prepare(plan.bonuses)
    base_cents, bonus_cents = total_cents(plan.approvals), total_cents(plan.bonuses)
    with_fees_cents = round(sum(batch.prepared.total_amount for batch in batches))
    click.echo(f"To approve: {len(plan.approvals)}, for base pay of {money(base_cents, currency)}")
    click.echo(
        f"Bonuses: {len(plan.bonuses)}, for {money(bonus_cents, currency)}"
        f" ({money(with_fees_cents, currency)} with Prolific's fees and tax)"
    )
    click.confirm(f"Pay participants {money(base_cents + bonus_cents, currency)}?", abort=True)
    refusals = []
    for approval in plan.approvals:
        try:
            payout.approve(approval)
        except prolific.ProlificError as error:
            # One submission that Prolific will not approve must not hold up everyone's pay.
            if error.status_code != HTTPStatus.BAD_REQUEST:
                raise
            refusals.append(f"{approval.submission.id}: {error}")
    for batch in batches:
        payout.pay(batch)
    click.echo("Sent. Run this again in an hour to confirm the bonuses.")
    if refusals:
        raise InputError("\n".join(["these submissions could not be approved:", *refusals]))


@pay.command("list")
@click.argument("study")
@click.option("--session", default=1, help="Each session is a study of its own on Prolific.")
@click.option("--out", required=True, type=click.Path(dir_okay=False, path_type=Path))
@click.option("--with-base", is_flag=True, help="For a recruiter that does not pay the base.")
@click.option(
    "--with-leavers",
    is_flag=True,
    help="On Prolific, once they have all returned their submissions.",
)
def write_list(study: str, session: int, out: Path, with_base: bool, with_leavers: bool) -> None:
    """Write what is owed as Prolific's bulk bonus list, and mark it as sent.

    Base pay is left out, since approving pays it, except in a study with personal links.
    """
    from app.recruiters import by_hand
    from app.store import ledger
    from app.store.schema import open_database

    database = open_database()
    owed, base, leavers = database.read(by_hand.owed, study, session, with_base, with_leavers)
    if base:
        click.echo(
            f"Base pay of {_total(base)} is owed, and left out. Approve it with your recruiter and"
            " record that with `hexlab pay mark`. Outside Prolific, --with-base lists it too."
        )
    if leavers:
        click.echo(
            f"These left early, and are left out: {', '.join(leavers)}. Once their submissions are"
            " returned, timed out or rejected, so that Prolific will not pay them too, list them"
            " with --with-leavers."
        )
    _name_the_rest(database.read(ledger.accounts, study), session)
    if not owed:
        click.echo(f"There is nothing to list for session {session}.")
        return
    total = _total(entry for entries in owed.values() for entry in entries)
    click.confirm(f"List {total} for {len(owed)} people, and mark it as sent?", abort=True)
    by_hand.write_list(database, owed, out)
    click.echo(f"Wrote {out}. Pay it once: no later list will hold these amounts.")


@pay.command()
@click.argument("study")
@click.option("--from", "before", required=True, type=STATES)
@click.option("--to", "after", required=True, type=STATES)
@click.option("--player", "player_ids", multiple=True, help="Either ID; repeatable. [default: all]")
@click.option("--session", type=int, help="[default: all]")
@click.option("--only", type=click.Choice(["base", "bonus"]), help="bonus is all but the base.")
@click.option("--why", required=True, help="Kept in the ledger.")
def mark(
    study: str,
    before: str,
    after: str,
    player_ids: tuple[str, ...],
    session: int | None,
    only: str | None,
    why: str,
) -> None:
    """Record what you have paid, or found out, outside Hexlab."""
    from app.store import ledger
    from app.store.schema import open_database
    from app.store.study_tables import PaymentState

    database = open_database()
    accounts = database.read(ledger.accounts, study)
    if unknown := set(player_ids) - {i for a in accounts for i in (a.player_id, a.recruiter_id)}:
        raise InputError(f"the ledger of {study} has no player {unknown.pop()!r}")
    entries = [
        entry
        for a in accounts
        if a.player_id in player_ids or a.recruiter_id in player_ids or not player_ids
        if session in (None, a.session)
        for entry in {"base": a.base, "bonus": a.extras, None: a.entries}[only]
        if entry.state == before
    ]
    if not entries:
        raise InputError(f"none of those entries is {before}")
    if after == PaymentState.OWED:
        click.echo("What is owed gets paid. Be sure that this has not been, and will not be.")
    click.confirm(f"Mark {_total(entries)} in {len(entries)} entries as {after}?", abort=True)
    database.write(ledger.move, entries, PaymentState(after), why)


@pay.command()
@click.argument("study")
@click.option("--hours", type=options.Amount(0), default=48, help="Idle for at least this long.")
def end_idle(study: str, hours: float) -> None:
    """End the sessions that people have left, so that their part pay enters the ledger.

    Nobody counts as idle before the study's abandon_after_minutes have passed.
    """
    from app.participant import roll
    from app.store.schema import open_database

    database = open_database()
    count = len(database.read(roll.idle, study, hours * HOUR_S))
    if count:
        click.confirm(f"End {count} sessions? They could then not be taken up again.", abort=True)
        count = database.write(roll.end_idle, study, hours * HOUR_S)
    click.echo(f"Ended {count} sessions.")
    if not count:
        click.echo("People are idle once both --hours and abandon_after_minutes have passed.")


def _name_the_rest(accounts: "Sequence[Account]", session: int) -> None:
    for number in sorted({account.session for account in accounts} - {session}):
        entries = (entry for a in accounts if a.session == number for entry in a.entries)
        if owed := [entry for entry in entries if entry.state == "owed"]:
            click.echo(f"{_total(owed)} is owed for session {number}; use --session {number}.")
    if unknown := [entry for a in accounts for entry in a.entries if entry.state == "unknown"]:
        click.echo(f"{_total(unknown)} is unknown, and on no list until you mark it as owed.")


def _total(entries: "Iterable[LedgerEntry]") -> str:
    from app.study.pay import money

    cents: Counter[str] = Counter()
    for entry in entries:
        cents[entry.currency] += entry.cents
    return " and ".join(money(total, currency) for currency, total in cents.items()) or "nothing"
