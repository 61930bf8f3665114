"""Experimenters log in through a one-time link. There is no password."""

from flask import Blueprint, abort, redirect, request, url_for
from flask.typing import ResponseReturnValue
from flask_login import LoginManager, UserMixin, login_user

from app.current import database
from app.store import logins

blueprint = Blueprint("login", __name__)
manager = LoginManager()


class Experimenter(UserMixin):  # type: ignore[misc]
    id = "experimenter"


def _refuse() -> None:
    abort(403, "This page is for experimenters. Run “hexlab login-link” to get a way in.")


manager.user_loader(lambda user_id: Experimenter())
manager.unauthorized_handler(_refuse)


@blueprint.get("/login/<token>")
def log_in(token: str) -> ResponseReturnValue:
    # Link checkers send HEAD, which must not use the link up.
    if request.method == "GET":
        if not database().write(logins.redeem, token):
            abort(403, "This link is used or out of date. Run “hexlab login-link” for a new one.")
        login_user(Experimenter())
    return redirect(url_for("console.overview"))
