"""Finished games side by side. Experimenters may watch any; a player, at most their own."""

import gzip

import gevent
from flask import Blueprint, Response, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_login import current_user, login_required

from app.console.login import manager
from app.current import database
from app.participant.views import participant
from app.replay import sides
from app.replay.reel import reel_json
from app.replay.showing import KIND_WORDS, MAX_SIDE_BY_SIDE
from app.store import companions, games, showings
from app.store.job_tables import Job
from app.store.tables import Game, GameStatus
from simulation.errors import InputError
from simulation.players.roster import models_for

blueprint = Blueprint("replay", __name__)


@blueprint.get("/console/replay/<game_id>")
@blueprint.get("/p/<token>/replay/<game_id>")
def page(game_id: str, token: str | None = None) -> ResponseReturnValue:
    game = watchable(game_id, token)
    models = sides.model_choices(game)
    named = request.args.getlist("with") or list(models)[:1]
    if companion := database().read(companions.find, game.id):
        # Its practice, and so that of any other model beside it, is the person's.
        return redirect(link(companion.beside_game_id, [game.id, *request.args.getlist("with")]))
    others = sides.others_among(game, named)
    _check_sides(game, others, token)
    database().write(sides.request_all, game, others)
    return render_template(
        "replay/page.html",
        game=game,
        token=token,
        others=others,
        has_room=len(others) + 1 < MAX_SIDE_BY_SIDE,
        models=models,
        own_games=[] if token else database().read(companions.finished_by, game.player_id),
        peers=[] if token else database().read(showings.peers, game),
        kind_words=KIND_WORDS,
    )


@blueprint.get("/console/replay/<game_id>/<side>")
@blueprint.get("/p/<token>/replay/<game_id>/<side>")
def reel(game_id: str, side: str, token: str | None = None) -> ResponseReturnValue:
    """One side's game, or with status 202 how the job that plays it is going."""
    game = watchable(game_id, token)
    _check_sides(game, [side], token)
    try:
        found = database().read(sides.resolve, game, side)
        if isinstance(found, Job):
            return {"status": found.status, "progress": found.progress, "error": found.error}, 202
        body = reel_json(database().read(showings.load, found.id))
    except InputError as error:
        return {"error": str(error)}, 404
    response = Response(body, mimetype="application/json")
    if request.accept_encodings["gzip"]:
        response.data = gevent.get_hub().threadpool.apply(gzip.compress, (body, 1))
        response.content_encoding = "gzip"
    return response


@blueprint.get("/console/compare")
@login_required  # type: ignore[untyped-decorator]
def compare() -> ResponseReturnValue:
    """Takes a form on which games were ticked."""
    first, *others = request.args.getlist("game") or abort(400, "Choose the games to compare.")
    return redirect(link(first, others) if others else url_for(".page", game_id=first))


@blueprint.errorhandler(InputError)
def bad_request(error: InputError) -> ResponseReturnValue:
    message = f"{str(error)[:1].upper()}{str(error)[1:]}."
    return render_template("message.html", heading="This cannot be shown", message=message), 400


@blueprint.app_template_global("replay_link")
def link(game_id: str, others: list[str], token: str | None = None) -> str:
    """The replay of a game beside these sides. With none, it is shown alone."""
    return url_for("replay.page", game_id=game_id, token=token, **{"with": others or ""})  # type: ignore[arg-type]


@blueprint.app_template_global()
def has_twin(game_name: str) -> bool:
    return bool(models_for(game_name))


def watchable(game_id: str, token: str | None = None) -> Game:
    if token is None and not current_user.is_authenticated:
        abort(manager.unauthorized())
    game = database().read(games.find, game_id)
    if token is not None:
        player, definition = participant(token)
        if not (definition.players_see_replays and game and game.player_id == player.id):
            abort(403, "This replay is not open to you.")
    if game is None or game.status != GameStatus.FINISHED or game.player.erasure:
        abort(404, "There is no finished game at this link.")
    return game


def _check_sides(game: Game, asked: list[str], token: str | None) -> None:
    if token is not None and not {"player", *sides.model_choices(game)}.issuperset(asked):
        abort(403, "This replay is not open to you.")
