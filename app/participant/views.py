"""A participant's pages. The secret in their link is their identity, so no cookie is needed."""

import time
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import NoReturn

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from markupsafe import Markup
from pydantic import ValidationError

from app.current import database
from app.participant import admission, moves
from app.participant.admission import Caller, Refusal
from app.participant.journey import NotOpenError, Stage
from app.participant.landing import remember, welcome_page
from app.participant.moves import Screen
from app.recruiters.links import way_back
from app.replay.reel import describe_stage
from app.store import players
from app.store.tables import Player
from app.study.definition import StudyDefinition
from app.study.device import DeviceReport
from app.study.pages import Page
from app.study.pay import Terms, money
from app.study.steps import Block, Reading
from simulation.games.contract import Control

blueprint = Blueprint("participant", __name__)
blueprint.add_app_template_filter(money)


@blueprint.app_template_filter()
def by_key_code(controls: Iterable[Control]) -> dict[str, str]:
    return {code: c.name for c in controls for code in (c.key_code, c.other_key_code) if code}


@blueprint.app_template_filter()
def markdown(page: Page, terms: Terms | None) -> Markup:
    pay_sentence = terms.sentence() if terms else "This study is not paid."
    return Markup(page.html(lambda name: url_for("landing.picture", name=name), pay_sentence))


@blueprint.app_template_filter()
def moment(unix_s: float) -> Markup:
    """The page's script turns this into the reader's own time."""
    when = datetime.fromtimestamp(unix_s, UTC)
    text = when.strftime("%d %B %Y, %H:%M UTC")
    return Markup('<time datetime="{}">{}</time>').format(when.isoformat(timespec="seconds"), text)


@blueprint.errorhandler(NotOpenError)
def not_open(_error: NotOpenError) -> ResponseReturnValue:
    return render_template("message.html", heading="Not open", message=Refusal.CLOSED), 403


@blueprint.get("/p/<token>")
def step(token: str) -> ResponseReturnValue:
    """Whatever this participant should see now."""
    if study := database().read(admission.invited_to, token):
        return welcome_page(study, Caller(), may_begin=True)
    screen = _look(token)
    return remember(_page(screen), screen.player)


@blueprint.post("/p/<token>")
def move(token: str) -> ResponseReturnValue:
    screen = database().write(moves.move, token, request.form.to_dict(flat=False)) or _unknown()
    if screen.prompts:
        return _page(screen), 422
    return redirect(url_for(".step", token=token), 303)


@blueprint.get("/p/<token>/standing")
def standing(token: str) -> ResponseReturnValue:
    """For pages that change without a reload: the score screen and the waiting page."""
    screen = _look(token)
    return {"stage": screen.stage, **_progress(screen)}


@blueprint.get("/p/<token>/withdraw")
def confirm_withdrawal(token: str) -> ResponseReturnValue:
    return _render("withdraw", _look(token))


@blueprint.post("/p/<token>/device")
def check_device(token: str) -> ResponseReturnValue:
    try:
        report = DeviceReport.model_validate_json(request.get_data())
    except ValidationError as error:
        fault = error.errors()[0]
        return {"error": f"{'.'.join(map(str, fault['loc'])) or 'report'}: {fault['msg']}"}, 400
    found = database().write(moves.check_device, token, report)
    return _unknown() if found is None else {"obstacles": found}


def participant(token: str) -> tuple[Player, StudyDefinition]:
    player = database().read(players.with_token, token)
    if player is None or player.study is None:
        _unknown()
    return player, player.study.definition


def _unknown() -> NoReturn:
    abort(404, "This link is not one of ours. Check that all of it was copied.")


def _look(token: str) -> Screen:
    return database().write(moves.look, token) or _unknown()


def _page(screen: Screen) -> str:
    place = screen.visit.step
    if screen.game:
        return _render("games", screen, game=screen.game, stage=describe_stage(screen.game.setup))
    if screen.step:
        coming = (step for step in screen.steps[place:] if isinstance(step, Block))
        read = [step.page for step in screen.steps[:place] if isinstance(step, Reading)]
        return _render(screen.step.type, screen, next_block=next(coming, None), pages_read=read)
    if screen.stage == Stage.ENDED:
        code, url = way_back(screen.study.recruiter, screen.code, screen.recruiter_id)
        return _render("ended", screen, code=code, url=url, now=time.time())
    return _render(screen.stage, screen)


def _render(template: str, screen: Screen, **shown: object) -> str:
    return render_template(
        f"journey/{template}.html",
        screen=screen,
        study=screen.study,
        step=screen.step,
        token=screen.player.token,
        is_test=screen.player.is_test,
        terms=screen.study.terms(screen.player.condition, screen.visit.session),
        progress=_progress(screen),
        **shown,
    )


def _progress(screen: Screen) -> dict[str, object]:
    pay, bonus_cents = screen.study.pay, screen.standing.bonus_cents
    return {
        "percent": int(screen.standing.share_played * 100),
        "bonus": money(bonus_cents, pay.currency) if pay and bonus_cents is not None else None,
    }
