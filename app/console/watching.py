"""Who is playing now, and their games as they go.

A watcher follows what has been saved, a second or two behind. So any worker on any host can show
a game, and watching cannot touch it.
"""

import time
from collections import OrderedDict, deque
from dataclasses import asdict
from typing import NamedTuple

import orjson
from flask import Blueprint, Response, request
from flask.typing import ResponseReturnValue

from app.console.pages import participant, render, render_for, study_named
from app.cooperation import politely
from app.current import database
from app.export.quality import quality_of
from app.store import games, playing
from app.store.playing import Playing
from app.store.tables import Game, GameStatus, Study
from app.study.device import DeviceLimits
from simulation.games.contract import TICKS_PER_S
from simulation.games.record import Run
from simulation.games.scene import Audience

blueprint = Blueprint("watching", __name__)

KEPT_TICKS = 3 * TICKS_PER_S
MOST_FOLLOWED = 20


class Followed(NamedTuple):
    run: Run
    # The latest, each with its tick.
    scenes: deque[tuple[int, bytes]]


# Kept between requests, so that each has only a second of play to run.
_followed: OrderedDict[str, Followed] = OrderedDict()


@blueprint.get("/studies/<name>/playing")
def who_is_playing(name: str) -> ResponseReturnValue:
    study = study_named(name)
    return render("playing", study=study, playing=playing_in(study))


def playing_in(study: Study) -> list[tuple[Playing, dict[str, float]]]:
    found = (one for one in database().read(playing.now) if one.study_name == study.name)
    return [(one, quality_of(one.evidence, ())) for one in politely(found)]


@blueprint.app_template_filter()
def grade(quality: dict[str, float], limits: DeviceLimits) -> str:
    """Poor would fail the study's device check. Fair has one round trip in twenty that would."""
    if "round_trip_median_ms" not in quality:
        return ""
    slow = quality.get("frame_rate_hz", limits.least_frame_rate_hz) < limits.least_frame_rate_hz
    if slow or quality["round_trip_median_ms"] > limits.most_round_trip_ms:
        return "poor"
    return "fair" if quality["round_trip_p95_ms"] > limits.most_round_trip_ms else "good"


@blueprint.get("/people/<player_id>/watch")
def watch(player_id: str) -> ResponseReturnValue:
    player, study = participant(player_id)
    return render_for(study, "watch", player=player)


@blueprint.get("/people/<player_id>/scenes")
def scenes(player_id: str) -> ResponseReturnValue:
    """Their present game, after the game and tick that the watcher has."""
    player, _ = participant(player_id)
    if player.erasure:
        return {"status": "They have asked for erasure"}
    game = database().read(games.latest_of, player.id)
    if game is None:
        return {"status": "No game has begun"}
    is_new = request.args.get("game") != game.id
    after = -1 if is_new else request.args.get("after", -1, type=int)
    answer = {
        "status": f"{game.setup.rules.title}, game {game.game_number}: {_status(game)}",
        "game": game.id,
        "tick": game.saved_tick,
        "stage": asdict(game.setup.stage(Audience.REVIEWER)) if is_new else None,
        "scenes": [
            orjson.Fragment(s) for tick, s in _follow(game) if after < tick <= game.saved_tick
        ],
    }
    return Response(orjson.dumps(answer, default=tuple), mimetype="application/json")


def _status(game: Game) -> str:
    if game.status == GameStatus.FINISHED:
        return f"finished with {game.points:,} points"
    if game.lease_until > time.time():
        return "playing"
    return "paused" if game.resume_number else "not started"


def _follow(game: Game) -> deque[tuple[int, bytes]]:
    # Taken out while it runs, since this gives way to other requests.
    earlier = _followed.pop(game.id, None)
    run, kept = earlier or Followed(Run(game.setup), deque(maxlen=KEPT_TICKS))
    if not kept:
        kept.append((0, orjson.dumps(run.game.scene(Audience.REVIEWER))))
    if run.game.tick < game.saved_tick:
        inputs = database().read(games.record, game.id).inputs
        for tick in politely(run.follow(inputs, game.saved_tick)):
            if tick > game.saved_tick - KEPT_TICKS:
                kept.append((tick, orjson.dumps(run.game.scene(Audience.REVIEWER))))
    _followed[game.id] = Followed(run, kept)
    if len(_followed) > MOST_FOLLOWED:
        _followed.popitem(last=False)
    return kept
