"""Pays a study's ledger through Prolific, never twice.

Prolific pays a bonus batch again each time that it is asked. So a batch is recorded as unknown
before it is sent, is sent once, and is settled afterwards from what Prolific shows.
"""

import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from app.recruiters.prolific import BonusBatch, Prolific, ProlificError, Status, Submission
from app.store import ledger, studies
from app.store.database import Database
from app.store.ledger import Account, cents
from app.store.study_tables import LedgerEntry, PaymentState
from app.study.pay import Reason

MAX_BATCH_PEOPLE = 200
# A submission stays active until the participant's browser has reached Prolific.
ACTIVE_RETRIES = 3
ACTIVE_WAIT_S = 2
# Prolific pays nothing itself for these, so part pay can go as a bonus.
_UNPAID = (Status.RETURNED, Status.TIMED_OUT, Status.REJECTED)


class Payment(NamedTuple):
    submission: Submission
    entries: list[LedgerEntry]


class Held(NamedTuple):
    account: Account
    cents: int
    why: str


@dataclass
class Plan:
    approvals: list[Payment] = field(default_factory=list)
    bonuses: list[Payment] = field(default_factory=list)
    held: list[Held] = field(default_factory=list)
    # Submissions that await review but finished no session here. Prolific approves them in time.
    strays: list[str] = field(default_factory=list)
    confirmed_cents: int = 0


class Batch(NamedTuple):
    prepared: BonusBatch
    payments: Sequence[Payment]


def total_cents(payments: Sequence[Payment]) -> int:
    return sum(cents(payment.entries) for payment in payments)


class Payout:
    def __init__(
        self, database: Database, prolific: Prolific, sleep: Callable[[float], None] = time.sleep
    ) -> None:
        self._database = database
        self._prolific = prolific
        self._sleep = sleep

    def plan(self, study_name: str) -> Plan:
        """Confirm what Prolific shows as paid, and work out what is left. Nothing is paid."""
        plan = Plan()
        accounts = self._database.read(ledger.accounts, study_name)
        unsettled = [
            a for a in accounts if any(e.state != PaymentState.CONFIRMED for e in a.entries)
        ]
        found = [self._submissions(account) for account in unsettled]
        for _ in range(ACTIVE_RETRIES):
            if not (racing := [i for i, a in enumerate(unsettled) if _is_racing(a, found[i])]):
                break
            self._sleep(ACTIVE_WAIT_S)
            for place in racing:
                found[place] = self._submissions(unsettled[place])
        study = self._database.read(studies.require, study_name).definition
        for account, submissions in zip(unsettled, found, strict=True):
            terms = study.terms(None, account.session)
            self._consider(plan, account, submissions, terms.common_base_cents if terms else 0)
        approving = {payment.submission.id for payment in plan.approvals}
        study_ids = {arrival.recruiter_study_id for a in accounts for arrival in a.arrivals}
        for study_id in sorted(filter(None, study_ids)):
            plan.strays += [
                submission_id
                for submission_id, status in self._prolific.statuses(study_id)
                if status == Status.AWAITING_REVIEW and submission_id not in approving
            ]
        return plan

    def prepare(self, bonuses: Sequence[Payment]) -> list[Batch]:
        """Have Prolific price the bonuses. Nothing is paid."""
        by_study = defaultdict(list)
        for payment in bonuses:
            by_study[payment.submission.study_id].append(payment)
        batches = []
        for study_id, payments in by_study.items():
            for start in range(0, len(payments), MAX_BATCH_PEOPLE):
                part = payments[start : start + MAX_BATCH_PEOPLE]
                amounts = {payment.submission.id: cents(payment.entries) for payment in part}
                prepared = self._prolific.prepare_bonuses(study_id, amounts)
                if round(prepared.amount) != total_cents(part):
                    raise ProlificError(
                        f"Prolific read bonuses of {total_cents(part)} cents as"
                        f" {prepared.amount:g}; nothing was paid"
                    )
                batches.append(Batch(prepared, part))
        return batches

    def approve(self, payment: Payment) -> None:
        self._prolific.approve(payment.submission.id)
        self._move(payment.entries, PaymentState.CONFIRMED, "approved on Prolific")

    def pay(self, batch: Batch) -> None:
        entries = [entry for payment in batch.payments for entry in payment.entries]
        why = f"Prolific's bonus batch {batch.prepared.id}"
        entries = self._move(entries, PaymentState.UNKNOWN, why)
        try:
            self._prolific.pay_bonuses(batch.prepared)
        except ProlificError as error:
            raise ProlificError(
                f"{error}. The batch may have been paid, so it is marked unknown and will not be"
                " sent again. Run this command again in an hour to check it"
            ) from None
        self._move(entries, PaymentState.SENT, why)

    def _submissions(self, account: Account) -> list[Submission]:
        found = [self._prolific.submission(arrival.submission_id) for arrival in account.arrivals]
        return [one for one in found if one and one.participant == account.recruiter_id]

    def _consider(
        self, plan: Plan, account: Account, submissions: list[Submission], reward_cents: int
    ) -> None:
        base, extras = (
            [entry for entry in entries if entry.state != PaymentState.CONFIRMED]
            for entries in (account.base, account.extras)
        )
        if not submissions:
            plan.held.append(Held(account, cents(base + extras), "Prolific has no such submission"))
            return
        # Someone may have several; the one that Prolific has paid, or else would pay, counts.
        rank: dict[str, int] = {
            Status.APPROVED: 3,
            Status.SCREENED_OUT: 2,
            Status.AWAITING_REVIEW: 1,
        }
        submission = max(reversed(submissions), key=lambda one: rank.get(one.status, 0))
        status = submission.status
        if base and status == Status.APPROVED:
            self._confirm(plan, base)
            base = []
        paid_cents = [amount for one in submissions for amount in one.bonus_payments]
        if extras and cents(extras) in paid_cents:
            self._confirm(plan, extras)
            extras = []
        if account.finished:
            payable = status in (Status.AWAITING_REVIEW, Status.APPROVED)
        elif status == Status.APPROVED:
            extras = self._beyond_the_reward(plan, extras, reward_cents)
            payable = all(entry.reason == Reason.BONUS for entry in extras)
        else:
            payable = status in _UNPAID
        if not payable:
            if base or extras:
                why = f"{account.ending} here, but {status} on Prolific"
                plan.held.append(Held(account, cents(base + extras), why))
            return
        if any(entry.state == PaymentState.SENT for entry in base):
            plan.held.append(Held(account, cents(base), "base pay is marked as sent"))
        elif base:
            plan.approvals.append(Payment(submission, base))
        if gone := {entry.state for entry in extras} - {PaymentState.OWED}:
            why = f"{gone.pop()}, and not shown on Prolific yet"
            plan.held.append(Held(account, cents(extras), why))
        elif extras and paid_cents:
            plan.held.append(Held(account, cents(extras), "has had a bonus of another amount"))
        elif extras:
            plan.bonuses.append(Payment(submission, extras))

    def _beyond_the_reward(
        self, plan: Plan, extras: list[LedgerEntry], reward_cents: int
    ) -> list[LedgerEntry]:
        """Approving someone who left early pays them the whole base, which covers their time."""
        for_time = [entry for entry in extras if entry.reason != Reason.BONUS]
        untouched = all(entry.state == PaymentState.OWED for entry in extras)
        if not (untouched and 0 < cents(for_time) <= reward_cents):
            return extras
        self._confirm(plan, for_time, "covered by the approval on Prolific")
        return [entry for entry in extras if entry not in for_time]

    def _confirm(
        self, plan: Plan, entries: list[LedgerEntry], why: str = "shown as paid on Prolific"
    ) -> None:
        self._move(entries, PaymentState.CONFIRMED, why)
        plan.confirmed_cents += cents(entries)

    def _move(self, entries: list[LedgerEntry], to: PaymentState, why: str) -> list[LedgerEntry]:
        return self._database.write(ledger.move, entries, to, why)


def _is_racing(account: Account, submissions: Sequence[Submission]) -> bool:
    return account.finished and any(s.status == Status.ACTIVE for s in submissions)
