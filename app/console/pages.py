"""What the console's views share."""

import math
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from typing import Any, NamedTuple
from urllib.parse import urlencode

from flask import abort, request, stream_template

from app.analysis.sample import RULES, Choice
from app.cooperation import politely
from app.current import database
from app.store import census, players, studies
from app.store.tables import Player, Study, StudyState

ROWS_IN_A_PAGE = 100


class Paged(NamedTuple):
    rows: Sequence[Any]
    number: int
    pages: int
    total: int


def render(template: str, **shown: object) -> str:
    """A long table must not hold up the games."""
    return "".join(politely(stream_template(f"console/{template}.html", **shown)))


def render_for(study: Study, template: str, **shown: object) -> str:
    """A page under a study's tabs."""
    asking = database().read(census.awaiting_erasure)[study.name]
    return render(template, study=study, asking_for_erasure=asking, **shown)


def paged(rows: Sequence[Any]) -> Paged:
    pages = max(1, math.ceil(len(rows) / ROWS_IN_A_PAGE))
    number = min(max(1, request.args.get("page", 1, type=int)), pages)
    start = (number - 1) * ROWS_IN_A_PAGE
    return Paged(rows[start : start + ROWS_IN_A_PAGE], number, pages, len(rows))


def study_named(name: str) -> Study:
    return database().read(studies.newest, name) or abort(404, "There is no study of that name.")


def participant(player_id: str) -> tuple[Player, Study]:
    player = database().read(players.find, player_id)
    if player is None or player.study is None:
        abort(404, "There is no such participant.")
    return player, player.study


def choice_in(study: Study, form: Mapping[str, str]) -> Choice:
    """What the fields of `parts.choice` say."""
    rule = form.get("rule", "none")
    if rule not in RULES:
        abort(400, f"The rule must be one of {', '.join(RULES)}.")
    # A preview has nobody else.
    tests = "tests" in form or study.state == StudyState.PREVIEW
    return Choice(rule, "finishers" in form, tests)


def with_query(**changes: str | int) -> str:
    """This page's address, with some of its query changed."""
    return "?" + urlencode({**request.args.to_dict(), **changes})


def utc(unix_s: float) -> str:
    return datetime.fromtimestamp(unix_s, UTC).strftime("%Y-%m-%d %H:%M")
