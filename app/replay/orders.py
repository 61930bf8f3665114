"""What an experimenter can order from a replay: a best-fitting twin, and a video."""

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_login import login_required

from app.current import database
from app.replay import sides
from app.replay.showing import KIND_WORDS
from app.replay.views import bad_request, has_twin, link, watchable
from app.store import companions, jobs
from app.store.job_tables import Job
from app.video.cut import Cut
from simulation.errors import InputError

blueprint = Blueprint("orders", __name__, url_prefix="/console")
blueprint.before_request(login_required(lambda: None))
blueprint.register_error_handler(InputError, bad_request)


@blueprint.post("/replay/<game_id>/twin")
def find_twin(game_id: str) -> ResponseReturnValue:
    """Fit a twin to all that this game's player has finished. From a replay, go back to it."""
    game = watchable(game_id)
    if not has_twin(game.game):
        raise InputError(f"no model can play {game.game}")
    player = game.player
    arguments = {"last_game_id": database().read(companions.finished_like, game)[-1].id}
    title = f"Best-fitting twin for {KIND_WORDS[player.kind].lower()} {player.id}"
    job = database().write(jobs.submit, "twin", title, arguments, player_ids=[player.id], once=True)
    if "with" in request.form:
        return redirect(link(game_id, [*request.form.getlist("with"), f"twin:{job.id}"]), 303)
    return redirect(url_for(".twin", job_id=job.id), 303)


@blueprint.get("/twins/<job_id>")
def twin(job_id: str) -> ResponseReturnValue:
    job = _job(job_id, "twin")
    return render_template("replay/twin.html", job=job, fit=job.result)


@blueprint.post("/replay/<game_id>/video")
def video(game_id: str) -> ResponseReturnValue:
    game = watchable(game_id)
    others = sides.others_among(game, request.form.getlist("with"))
    shown = [game]
    for side in others:
        found = database().read(sides.resolve, game, side)
        if isinstance(found, Job):
            abort(409, "A model in this replay has not played yet. Wait for it, or remove it.")
        shown.append(found)
    cut = Cut(**{name: _number(name) for name in vars(Cut()) if request.form.get(name)})
    cut.ticks(max(one.saved_tick for one in shown))
    arguments = {"game_ids": [one.id for one in shown], **vars(cut)}
    title = f"Video of game {game.game_number} of {game.player_id}"
    player_ids = {one.player_id for one in shown}
    job = database().write(jobs.submit, "video", title, arguments, player_ids=player_ids, once=True)
    return redirect(url_for(".film", job_id=job.id), 303)


@blueprint.get("/videos/<job_id>")
def film(job_id: str) -> ResponseReturnValue:
    return render_template("replay/video.html", job=_job(job_id, "video"))


def _job(job_id: str, kind: str) -> Job:
    job = database().read(jobs.find, job_id)
    if job is None or job.kind != kind:
        abort(404, f"There is no {kind} at this link. It may have been deleted.")
    return job


def _number(field: str) -> float:
    text = request.form[field]
    try:
        return float(text)
    except ValueError:
        raise InputError(f"{field} must be a number, not {text[:20]!r}") from None
