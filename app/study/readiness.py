"""What must be true of a sound study file before it may recruit, or replace one that does."""

from collections import Counter

from app.study.definition import HOUR_S, StudyDefinition
from app.study.pay import money

TEMPLATE_MARK = "TEMPLATE"
PLACEHOLDER = "REPLACE"
PROLIFIC_FLOOR_CENTS_AN_HOUR = {"USD": 800, "GBP": 600}


def obstacles(study: StudyDefinition) -> list[str]:
    found = []
    if study.consent is None and not study.play_again:
        found.append("consent: expected a consent page")
    if study.consent and TEMPLATE_MARK in study.consent.text:
        found.append(f"consent: expected your lab's own text, without the word {TEMPLATE_MARK}")
    if PLACEHOLDER in (study.contact or PLACEHOLDER) and not study.play_again:
        found.append("contact: expected an address that participants can write to")
    prolific = study.recruiter.kind == "prolific"
    all_codes = [session.codes.model_dump(exclude_none=True) for session in study.sessions]
    uses = Counter(code for codes in all_codes for code in codes.values())
    for number, codes in enumerate(all_codes, 1):
        if uses[codes.get("completed")] > 1:
            found.append(f"sessions[{number}].codes.completed: expected a code used nowhere else")
        if study.recruiter.kind in ("prolific", "sona"):
            codes.setdefault("completed", PLACEHOLDER)
        found += [
            f"sessions[{number}].codes.{ending}: expected your recruiter's completion code"
            for ending, code in codes.items()
            if PLACEHOLDER in code
        ]
    if prolific and not (study.pay and study.pay.currency in PROLIFIC_FLOOR_CENTS_AN_HOUR):
        found.append("pay: expected pay in USD or GBP, as in your Prolific workspace")
    if study.pay and study.recruiter.kind == "anyone":
        found.append("recruiter.kind: expected a recruiter, or nobody could be told apart or paid")
    return found


def forbidden_change(before: StudyDefinition, now: StudyDefinition, has_people: bool) -> str | None:
    """What a new version of a study that has been open fails to keep."""
    if before.recruiter.kind != now.recruiter.kind:
        return f"the recruiter {before.recruiter.kind}"
    if before.pay and (now.pay is None or now.pay.currency != before.pay.currency):
        return f"pay in {before.pay.currency}"
    for session in range(1, min(len(before.sessions), len(now.sessions)) + 1):
        old, new = before.terms(None, session), now.terms(None, session)
        # A recruiter's study has one reward for everyone, so the ledger could not be true to both.
        by_approval = has_people and before.recruiter.kind != "personal"
        if by_approval and old and new and old.base_cents != new.base_cents:
            return f"a base pay of {money(old.base_cents, old.currency)} in session {session}"
    return None


def warnings(study: StudyDefinition) -> list[str]:
    """These rest on an estimate of a session's length, so they stop nothing."""
    found = []
    for session in range(1, len(study.sessions) + 1):
        terms = study.terms(None, session)
        floor = PROLIFIC_FLOOR_CENTS_AN_HOUR.get(terms.currency, 0) if terms else 0
        hours = max(study.expected_s(name, session) for name in study.conditions.cells()) / HOUR_S
        if terms and study.recruiter.kind == "prolific" and terms.base_cents < floor * hours:
            hourly = money(int(terms.base_cents / hours), terms.currency)
            found.append(
                f"session {session} pays about {hourly} an hour, under Prolific's floor of"
                f" {money(floor, terms.currency)}"
            )
    return found
