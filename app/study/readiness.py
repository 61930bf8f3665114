"""What must be true of a sound study file before it may recruit real people."""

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
    for number, session in enumerate(study.sessions, 1):
        codes = session.codes.model_dump(exclude_none=True)
        if prolific:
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
