"""A study's public link, which leads each person to a private one."""

import hmac
import logging
import mimetypes
from dataclasses import replace
from typing import NoReturn

from flask import (
    Blueprint,
    Response,
    abort,
    make_response,
    redirect,
    render_template,
    request,
    url_for,
)
from flask.typing import ResponseReturnValue

from app.current import database
from app.limits import limiter
from app.participant import admission
from app.participant.admission import Caller, Refusal
from app.recruiters import links, prolific
from app.recruiters.links import Link
from app.store import players, studies
from app.store.tables import Player, PlayerKind, Study, StudyState
from app.study.definition import MAX_SESSIONS
from app.study.recruiting import Recruiter
from app.study.steps import Block
from simulation.errors import InputError

log = logging.getLogger(__name__)
blueprint = Blueprint("landing", __name__)

COOKIE = "hexlab-participant"
COOKIE_S = 400 * 24 * 3600
_arrivals = limiter.limit("3000 per minute")


@blueprint.get("/")
def home() -> ResponseReturnValue:
    message = "To take part in a study, open the link that you were given."
    return render_template("message.html", heading="Hexlab", message=message)


@blueprint.get("/s/<name>")
@_arrivals
def welcome(name: str) -> ResponseReturnValue:
    study = _study(name)
    recruiter = study.definition.recruiter
    if links.is_only_looking(recruiter, request.args):
        return welcome_page(study, Caller())
    caller = _caller(study)
    if caller.link:
        player = _admit(study, _verified(study, caller, caller.link))
        return remember(welcome_page(player.study or study, caller, token=player.token), player)
    earlier = database().read(players.with_token, caller.token) if caller.token else None
    if earlier and earlier.is_test == caller.is_test and recruiter.kind == "anyone":
        # It may be the next person at a shared computer.
        return welcome_page(study, caller, token=earlier.token, may_begin=True, begun=True)
    _require_anonymous_entry(study, caller)
    if not (caller.is_test or database().read(admission.has_room, study)):
        _refuse(study, Refusal.CLOSED)
    return welcome_page(study, caller, may_begin=True)


@blueprint.post("/s/<name>")
@_arrivals
def enrol(name: str) -> ResponseReturnValue:
    study = _study(name)
    caller = replace(_caller(study), link=None)
    _require_anonymous_entry(study, caller)
    if "bot" in request.form:
        caller = replace(caller, kind=PlayerKind.BOT, is_test=True)
    player = _admit(study, caller)
    return remember(redirect(url_for("participant.step", token=player.token), 303), player)


@blueprint.get("/pictures/<name>")
def picture(name: str) -> ResponseReturnValue:
    data = database().read(studies.picture, name) or abort(404)
    response = Response(data, mimetype=mimetypes.guess_type(name)[0])
    # An SVG file can hold a script.
    response.headers["Content-Security-Policy"] = "sandbox; style-src 'unsafe-inline'"
    return response


def remember(page: ResponseReturnValue, player: Player) -> Response:
    """A convenience for coming back. Nothing depends on the browser keeping it."""
    response = make_response(page)
    if player.study and player.token:
        path = url_for("landing.welcome", name=player.study.name)
        response.set_cookie(
            COOKIE,
            player.token,
            COOKIE_S,
            path=path,
            secure=request.is_secure,
            httponly=True,
            samesite="Lax",
        )
    return response


def _study(name: str) -> Study:
    return database().read(studies.newest, name) or abort(404, "There is no study at this link.")


def _caller(study: Study) -> Caller:
    key = request.args.get("preview")
    if key and not hmac.compare_digest(key.encode(), admission.preview_key(study.name).encode()):
        abort(403, "This preview link is not one of ours. Check that all of it was copied.")
    session = request.args.get("session", 1, type=int)
    if not 1 <= session <= MAX_SESSIONS:
        abort(404, "This study has no such session.")
    try:
        link = links.read_link(study.definition.recruiter, request.args)
    except InputError as error:
        abort(400, f"This link does not say who you are. {error}")
    return Caller(
        is_test=bool(key) or study.state == StudyState.PREVIEW,
        link=link,
        session=session,
        token=request.cookies.get(COOKIE),
        condition=request.args.get("condition"),
    )


def _require_anonymous_entry(study: Study, caller: Caller) -> None:
    if study.definition.recruiter.kind != "anyone" and not caller.is_test:
        abort(403, "Please open this study from the link that you were given for it.")


def _verified(study: Study, caller: Caller, link: Link) -> Caller:
    recruiter = study.definition.recruiter
    if caller.is_test or database().read(admission.seen_before, study.name, caller):
        return caller
    try:
        if not _is_real(recruiter, link):
            abort(403, "Prolific does not know this link. Please open the study from Prolific.")
    except prolific.UnpayableError:
        _refuse(study, Refusal.RETURNED)
    except prolific.ProlificError as error:
        log.error("could not check a link to %s: %s", study.name, error)
        abort(503, "We cannot check your link with Prolific just now. Please reload in a minute.")
    return replace(caller, verified=recruiter.verification != "none")


def _is_real(recruiter: Recruiter, link: Link) -> bool:
    if recruiter.study_ids and link.recruiter_study_id not in recruiter.study_ids:
        return False
    if recruiter.verification == "signature":
        return prolific.is_signed(link, request.args.get("prolific_token", ""))
    return recruiter.verification == "none" or prolific.client().confirms(link)


def _admit(study: Study, caller: Caller) -> Player:
    admitted = database().write(admission.admit, study.name, caller)
    if isinstance(admitted, Refusal):
        _refuse(study, admitted)
    return admitted


def _refuse(study: Study, refusal: Refusal) -> NoReturn:
    definition = study.definition
    page = render_template(
        "message.html", heading=definition.title, message=refusal, contact=definition.contact
    )
    abort(make_response(page, 403))


def welcome_page(study: Study, caller: Caller, **shown: object) -> Response:
    definition = study.definition
    first = definition.sessions[0].steps[0]
    block = first if isinstance(first, Block) and not first.when else None
    shown |= {"is_test": caller.is_test, "terms": definition.terms(None, caller.session)}
    response = make_response(
        render_template("journey/welcome.html", study=definition, block=block, **shown)
    )
    if definition.recruiter.kind in ("mturk", "link"):
        # These sites show a study in a frame. Only this page may be framed; play opens a tab.
        response.headers["Content-Security-Policy"] = "default-src 'self'; base-uri 'none'"
    return response
