"""A participant's pages. The secret in their link is their identity, so no cookie is needed."""

import secrets
from collections.abc import Iterable

from flask import Blueprint, abort, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue
from markdown_it import MarkdownIt
from markupsafe import Markup
from pydantic import ValidationError

from app.current import database
from app.replay.reel import describe_stage
from app.store import games, players, studies
from app.store.tables import Game, GameStatus, Player, PlayerKind, Study
from app.study.definition import StudyDefinition
from app.study.device import DeviceReport, obstacles
from simulation.games.catalogue import rules_for
from simulation.games.contract import Control

blueprint = Blueprint("participant", __name__)

_markdown = MarkdownIt("commonmark", {"html": False})


@blueprint.app_template_filter()
def by_key_code(controls: Iterable[Control]) -> dict[str, str]:
    return {control.key_code: control.name for control in controls}


@blueprint.get("/")
def home() -> ResponseReturnValue:
    message = "To take part in a study, open the link that you were given."
    return render_template("message.html", heading="Hexlab", message=message)


@blueprint.get("/s/<name>")
def landing(name: str) -> ResponseReturnValue:
    study = _study(name)
    definition = study.definition
    rules = rules_for(definition.blocks[0].game)
    token = session.get("tokens", {}).get(name)
    return render_template(
        "landing.html",
        study=definition,
        instructions=Markup(_markdown.render(definition.instructions)),
        controls=rules.controls,
        earlier_token=token if token and database().read(players.with_token, token) else None,
    )


@blueprint.post("/s/<name>")
def enrol(name: str) -> ResponseReturnValue:
    kind = PlayerKind.BOT if "bot" in request.form else PlayerKind.HUMAN
    token = database().write(players.enrol, _study(name).id, kind)
    session["tokens"] = {**session.get("tokens", {}), name: token}
    return redirect(url_for(".step", token=token), 303)


@blueprint.get("/p/<token>")
def step(token: str) -> ResponseReturnValue:
    """Whatever this participant should see now."""
    player, definition = participant(token)
    if not player.device_accepted:
        controls = rules_for(definition.blocks[0].game).controls
        return render_template("device.html", study=definition, token=token, controls=controls)
    game = database().read(games.latest_of, player.id) or _make_game(player, definition, 1)
    return render_template(
        "play.html",
        study=definition,
        token=token,
        game=game,
        stage=describe_stage(game.setup),
        has_next=definition.block_for(game.game_number + 1) is not None,
    )


@blueprint.post("/p/<token>/device")
def check_device(token: str) -> ResponseReturnValue:
    player, definition = participant(token)
    try:
        report = DeviceReport.model_validate_json(request.get_data())
    except ValidationError as error:
        fault = error.errors()[0]
        return {"error": f"{'.'.join(map(str, fault['loc'])) or 'report'}: {fault['msg']}"}, 400
    if player.device_accepted:
        return {"obstacles": []}
    found = obstacles(report, definition.device)
    database().write(players.record_device, player.id, report, not found)
    return {"obstacles": found}


@blueprint.post("/p/<token>/next")
def next_game(token: str) -> ResponseReturnValue:
    player, definition = participant(token)
    last = database().read(games.latest_of, player.id)
    if last and last.status == GameStatus.FINISHED:
        _make_game(player, definition, last.game_number + 1)
    return redirect(url_for(".step", token=token), 303)


def participant(token: str) -> tuple[Player, StudyDefinition]:
    player = database().read(players.with_token, token)
    if player is None or player.study is None:
        abort(404, "This link is not one of ours. Check that all of it was copied.")
    return player, player.study.definition


def _study(name: str) -> Study:
    return database().read(studies.newest, name) or abort(404, "There is no study at this link.")


def _make_game(player: Player, definition: StudyDefinition, game_number: int) -> Game:
    block = definition.block_for(game_number) or abort(409, "You have played every game.")
    # 31 bits survive every spreadsheet and R's integers.
    return database().write(games.ensure, player.id, game_number, block.setup(secrets.randbits(31)))
