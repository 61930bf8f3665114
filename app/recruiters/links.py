"""Reads who someone is from the link that their recruiter sent them to, and where they go after."""

import re
from collections.abc import Mapping
from typing import NamedTuple
from urllib.parse import quote

from app.study.recruiting import Recruiter
from simulation.errors import InputError

PROLIFIC_COMPLETION = "https://app.prolific.com/submissions/complete?cc="
MTURK_PREVIEW = "ASSIGNMENT_ID_NOT_AVAILABLE"
# It cannot begin as a spreadsheet formula does, or break a line of a payment list.
ID_PATTERN = r"\w[\w.@+:=-]{0,127}"
# A shorter one could be guessed, so it does not show who is asking.
LEAST_SECRET_LENGTH = 16


class Convention(NamedTuple):
    """The names of a link's parameters, what their values look like, and the query to paste."""

    person: str
    submission: str | None = None
    study: str | None = None
    pattern: str = ID_PATTERN
    query: str = ""


_CONVENTIONS = {
    "prolific": Convention(
        "PROLIFIC_PID",
        "SESSION_ID",
        "STUDY_ID",
        r"[0-9a-f]{24}",
        "PROLIFIC_PID={{%PROLIFIC_PID%}}&STUDY_ID={{%STUDY_ID%}}&SESSION_ID={{%SESSION_ID%}}",
    ),
    "mturk": Convention("workerId", "assignmentId", "hitId"),
    "connect": Convention("participantId", "assignmentId", "projectId"),
    "sona": Convention("id", pattern=r"[1-9]\d{1,6}", query="id=%SURVEY_CODE%"),
}


class Link(NamedTuple):
    recruiter_id: str
    submission_id: str | None = None
    recruiter_study_id: str | None = None


class WayBack(NamedTuple):
    code: str | None = None
    url: str | None = None


def convention(recruiter: Recruiter) -> Convention | None:
    """None where links carry no ID."""
    if name := recruiter.id_parameter:
        parameters = filter(None, [name, recruiter.secret_parameter])
        query = "&".join(f"{parameter}=..." for parameter in parameters)
        return Convention(name, recruiter.secret_parameter, query=query)
    return _CONVENTIONS.get(recruiter.kind)


def entry_link(server_url: str, study_name: str, recruiter: Recruiter, session: int) -> str:
    """The link to give the recruiter for a session."""
    names = convention(recruiter)
    parts = [f"session={session}" if session > 1 else "", names.query if names else ""]
    query = "&".join(filter(None, parts))
    return f"{server_url}/s/{study_name}" + (query and f"?{query}")


def is_only_looking(recruiter: Recruiter, query: Mapping[str, str]) -> bool:
    return recruiter.kind == "mturk" and query.get("assignmentId") == MTURK_PREVIEW


def read_link(recruiter: Recruiter, query: Mapping[str, str]) -> Link | None:
    """None if the link names nobody."""
    names = convention(recruiter)
    if names is None or not query.get(names.person):
        return None

    def value(name: str | None) -> str | None:
        text = query.get(name or "", "").strip()
        if (text or recruiter.kind == "prolific") and not re.fullmatch(names.pattern, text, re.A):
            raise InputError(f"Its {name} is missing, or was not filled in by the recruiting site.")
        return text or None

    person = value(names.person)
    return Link(person, value(names.submission), value(names.study)) if person else None


def way_back(recruiter: Recruiter, code: str | None, recruiter_id: str | None) -> WayBack:
    if code and code.startswith("https://"):
        return WayBack(url=code.replace("{id}", quote(recruiter_id or "", safe="")))
    return WayBack(
        code, code and PROLIFIC_COMPLETION + code if recruiter.kind == "prolific" else None
    )
