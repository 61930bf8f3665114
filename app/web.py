"""The web app's factory."""

import logging

from flask import Flask, Response, abort, render_template, request
from flask.typing import ResponseReturnValue
from flask_wtf import CSRFProtect
from sqlalchemy import select
from sqlalchemy.exc import SQLAlchemyError
from werkzeug.exceptions import HTTPException

from app import resources, settings
from app.console import login
from app.console import views as console
from app.cooperation import PooledDatabase
from app.jobs import views as jobs
from app.limits import limiter
from app.live.host import Host
from app.live.sockets import Sockets
from app.logs import start_logging
from app.participant import landing
from app.participant import views as participant
from app.proxy import BehindProxy, SecureOverTls
from app.replay import orders
from app.replay import views as replay
from app.store import installation

log = logging.getLogger(__name__)

MAX_REQUEST_BYTES = 500_000
SECURITY_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; base-uri 'none'; object-src 'none'; frame-ancestors 'none'"
    ),
    # A participant's link is their key, so it must not travel to other sites.
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


def create_app() -> Flask:
    start_logging()
    app = Flask(__name__, static_folder=resources.STATIC, template_folder=resources.TEMPLATES)
    app.config.update(
        SECRET_KEY=installation.secret_key(),
        SESSION_COOKIE_NAME="hexlab",
        SESSION_COOKIE_SAMESITE="Lax",
        MAX_CONTENT_LENGTH=MAX_REQUEST_BYTES,
        # The check of the Referer header cannot pass, since our pages send none.
        WTF_CSRF_SSL_STRICT=False,
        WTF_CSRF_TIME_LIMIT=None,
    )
    database = app.extensions["database"] = PooledDatabase(settings.database_url())
    host = Host(database)
    app.extensions["sockets"] = Sockets(app, database, host)
    # Outside the sockets' own layer, so that it too sees the address that the browser used.
    app.wsgi_app = BehindProxy(app.wsgi_app)  # type: ignore[method-assign]
    app.session_interface = SecureOverTls()
    app.before_request(_refuse_nul)
    login.manager.init_app(app)
    # A participant's secret is in their link, not in a cookie, so no other site can post as them.
    csrf = CSRFProtect(app)
    limiter.init_app(app)
    for blueprint in (landing.blueprint, participant.blueprint):
        app.register_blueprint(csrf.exempt(blueprint))
    for blueprint in (console.blueprint, login.blueprint, replay.blueprint, jobs.blueprint):
        app.register_blueprint(blueprint)
    app.register_blueprint(orders.blueprint)

    @app.get("/healthz")
    def healthz() -> ResponseReturnValue:
        database.read(lambda session: session.scalar(select(1)))
        return ("ok", 200) if host.healthy else ("not serving games", 503)

    app.after_request(_add_headers)
    app.register_error_handler(HTTPException, _error_page)
    app.register_error_handler(SQLAlchemyError, _storage_error_page)
    return app


def _refuse_nul() -> None:
    # PostgreSQL cannot even look for text that holds one.
    if "\0" in request.path or b"%00" in request.query_string:
        abort(404)


def _add_headers(response: Response) -> Response:
    for name, value in SECURITY_HEADERS.items():
        response.headers.setdefault(name, value)
    if request.endpoint != "static":
        response.cache_control.no_store = True
    return response


def _error_page(error: HTTPException) -> ResponseReturnValue:
    page = render_template("message.html", heading=error.name, message=error.description)
    return page, error.code or 500


def _storage_error_page(error: SQLAlchemyError) -> ResponseReturnValue:
    log.error("database error: %s", error)
    message = "The server cannot use its database just now. Please reload this page in a minute."
    return render_template("message.html", heading="Please wait", message=message), 503
