"""The experimenter's pages."""

from datetime import UTC, datetime

from flask import Blueprint, render_template
from flask.typing import ResponseReturnValue
from flask_login import login_required

from app.current import database
from app.store import games, studies

blueprint = Blueprint("console", __name__, url_prefix="/console")
blueprint.before_request(login_required(lambda: None))

RECENT_GAMES = 100


@blueprint.app_template_filter()
def utc(unix_s: float) -> str:
    return datetime.fromtimestamp(unix_s, UTC).strftime("%Y-%m-%d %H:%M")


@blueprint.get("/")
def overview() -> ResponseReturnValue:
    return render_template(
        "console.html",
        study_names=database().read(studies.names),
        games=database().read(games.recent, RECENT_GAMES),
    )
