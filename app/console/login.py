"""Experimenters log in with a password or a one-time link. Neither exists by default."""

from dataclasses import dataclass

import gevent
from flask import (
    Blueprint,
    Response,
    abort,
    make_response,
    redirect,
    render_template,
    request,
    session,
    url_for,
)
from flask.typing import ResponseReturnValue
from flask_login import LoginManager, UserMixin, current_user, login_user
from gevent.lock import Semaphore
from werkzeug.security import check_password_hash, generate_password_hash

from app.current import database
from app.limits import limiter
from app.store import logins

blueprint = Blueprint("login", __name__)
manager = LoginManager()

_tries = limiter.limit("30 per minute", error_message="Too many tries. Please wait a minute.")
# One at a time, so that guesses cannot fill the threads that save games.
_hashing = Semaphore()


@dataclass
class Visitor(UserMixin):  # type: ignore[misc]
    # The secret of their login.
    id: str
    name: str | None = None


def _load(token: str) -> Visitor | None:
    login = database().read(logins.find, token)
    return Visitor(token, login.name) if login else None


def _refuse() -> None:
    wanted = request.full_path.rstrip("?") if request.method == "GET" else ""
    page = render_template("console/login.html", wanted=request.script_root + wanted)
    abort(make_response(page, 403))


manager.user_loader(_load)
manager.unauthorized_handler(_refuse)


@blueprint.after_app_request
def keep_forms_here(response: Response) -> Response:
    """Stricter than participants' pages can be, since theirs lead on to a recruiter."""
    if request.path.startswith(("/console", "/login")):
        response.headers["Content-Security-Policy"] = (
            "default-src 'self'; base-uri 'none'; object-src 'none'; frame-ancestors 'none';"
            " form-action 'self'"
        )
    return response


@blueprint.get("/login")
def form() -> ResponseReturnValue:
    return render_template("console/login.html")


@blueprint.post("/login")
@_tries
def with_password() -> ResponseReturnValue:
    name, wanted = logins.tidy(request.form.get("name", "")), request.form.get("wanted", "")
    shown = {"name": name, "wanted": wanted}
    if not database().write(logins.count_attempt, name):
        fault = f"Too many tries. Wait {logins.ATTEMPTS_COUNT_FOR_S // 60} minutes."
        return render_template("console/login.html", fault=fault, **shown), 429
    stored = database().read(logins.password_hash, name)
    with _hashing:
        arguments = (stored, request.form.get("password", ""))
        right = gevent.get_hub().threadpool.apply(_is_right, arguments)
    if not right:
        fault = "That name and password do not match."
        return render_template("console/login.html", fault=fault, **shown), 403
    _begin(database().write(logins.log_in, name))
    home = url_for("console.overview")
    return redirect(wanted if wanted.startswith(home) and wanted.isprintable() else home, 303)


@blueprint.get("/login/<token>")
@_tries
def with_link(token: str) -> ResponseReturnValue:
    # Link checkers send HEAD, which must not use the link up.
    if request.method == "GET":
        login = database().write(logins.redeem, token)
        if login is None:
            abort(403, "This link is used or out of date. Run “hexlab login-link” for a new one.")
        _begin(login)
    return redirect(url_for("console.overview"))


@blueprint.post("/logout")
def log_out() -> ResponseReturnValue:
    if current_user.is_authenticated:
        database().write(logins.log_out, current_user.id)
    session.clear()
    return redirect(url_for(".form"), 303)


def _begin(token: str) -> None:
    # A CSRF token from before the login could have been planted.
    session.clear()
    login_user(Visitor(token))


def _is_right(stored: str | None, password: str) -> bool:
    if stored is None:
        # As slow as a real check, so that the time does not tell which names exist.
        generate_password_hash(password)
        return False
    return check_password_hash(stored, password)
