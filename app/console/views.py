"""The console's front page, and each study's progress and ledger. All of it needs a login."""

import time
from collections import Counter

from flask import Blueprint, request
from flask.typing import ResponseReturnValue
from flask_login import login_required

from app.analysis.sample import RULES
from app.console import curves, data, pages, people, watching
from app.console.pages import paged, render, render_for, study_named
from app.current import database
from app.figure import figure
from app.participant.admission import public_links
from app.store import census, games, ledger, places, playing
from app.store.study_tables import PaymentState
from app.store.tables import StudyState

blueprint = Blueprint("console", __name__, url_prefix="/console")
blueprint.before_request(login_required(lambda: None))
for part in (curves, data, people, watching):
    blueprint.register_blueprint(part.blueprint)
blueprint.add_app_template_filter(pages.utc)
blueprint.add_app_template_filter(figure)
blueprint.add_app_template_global(pages.with_query)
blueprint.add_app_template_global(RULES, "exclusion_rules")  # type: ignore[arg-type]

RECENT_GAMES = 20
WARN_FOR_S = 24 * 3600


@blueprint.get("/")
def overview() -> ResponseReturnValue:
    return render(
        "overview",
        studies=database().read(census.summaries),
        playing=Counter(one.study_name for one in database().read(playing.now)),
        asking=database().read(census.awaiting_erasure),
        lapses=database().read(playing.lapses, time.time() - WARN_FOR_S),
        games=database().read(games.recent, RECENT_GAMES),
    )


@blueprint.get("/studies/<name>")
def progress(name: str) -> ResponseReturnValue:
    study = study_named(name)
    is_test = study.state == StudyState.PREVIEW
    lapses = database().read(playing.lapses, time.time() - WARN_FOR_S)
    return render_for(
        study,
        "progress",
        is_test=is_test,
        links=public_links(study, request.url_root.rstrip("/")),
        census=database().read(census.take, study, is_test),
        cells=database().read(places.cells, study, is_test),
        lapses=[lapse for lapse in lapses if lapse.study_name == name],
        playing=watching.playing_in(study),
    )


@blueprint.get("/studies/<name>/ledger")
def money(name: str) -> ResponseReturnValue:
    study = study_named(name)
    accounts = database().read(ledger.accounts, name)
    rows = [(account, entry) for account in reversed(accounts) for entry in account.entries]
    totals: dict[str, Counter[str]] = {state: Counter() for state in PaymentState}
    for _, entry in rows:
        totals[entry.state][entry.currency] += entry.cents
    if state := request.args.get("state"):
        rows = [(account, entry) for account, entry in rows if entry.state == state]
    return render_for(study, "ledger", totals=totals, paged=paged(rows))
