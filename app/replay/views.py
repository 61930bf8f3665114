"""A finished game beside a model's. Experimenters may watch any; a player, at most their own."""

from flask import Blueprint, Response, abort, render_template
from flask.typing import ResponseReturnValue
from flask_login import current_user

from app.console.login import manager
from app.current import database
from app.participant.views import participant
from app.replay.reel import describe_stage, reel_json
from app.store import games, jobs
from app.store.tables import Game, GameStatus

blueprint = Blueprint("replay", __name__)


def page(game_id: str, token: str | None = None) -> ResponseReturnValue:
    game = _watchable(game_id, token)
    title = f"A model beside game {game.id}"
    database().write(
        jobs.submit,
        "companion",
        title,
        {"game_id": game.id},
        player_ids=[game.player_id],
        once=True,
    )
    return render_template(
        "replay.html",
        game=game,
        token=token,
        rules=game.setup.rules,
        stage=describe_stage(game.setup),
    )


def player_reel(game_id: str, token: str | None = None) -> ResponseReturnValue:
    return _reel(_watchable(game_id, token))


def model_reel(game_id: str, token: str | None = None) -> ResponseReturnValue:
    """The model's game, or with status 202 how the job that plays it is going."""
    job = database().read(jobs.find_once, "companion", {"game_id": _watchable(game_id, token).id})
    if job is None:
        abort(404, "Open the replay page first; it asks for the model's game.")
    if job.result and (game := database().read(games.find, job.result["game_id"])):
        return _reel(game)
    return {"status": job.status, "progress": job.progress, "error": job.error}, 202


for prefix in ("/console", "/p/<token>"):
    for suffix, view in (("", page), ("/player", player_reel), ("/model", model_reel)):
        blueprint.add_url_rule(f"{prefix}/replay/<game_id>{suffix}", view_func=view)


def _watchable(game_id: str, token: str | None) -> Game:
    game = database().read(games.find, game_id)
    if token is not None:
        player, definition = participant(token)
        if not (definition.players_see_replays and game and game.player_id == player.id):
            abort(403, "This replay is not open to you.")
    elif not current_user.is_authenticated:
        manager.unauthorized()
    if game is None or game.status != GameStatus.FINISHED:
        abort(404, "There is no finished game at this link.")
    return game


def _reel(game: Game) -> Response:
    record = database().read(games.record, game.id)
    return Response(reel_json(record, game.digest), mimetype="application/json")
