"""The usual way to serve a game, to compare against: a task per game that steps, emits and sleeps.

It runs Hexlab's engine and speaks just enough for Hexlab's bots. It stores nothing, applies keys
as they arrive and has compression off, all of which make it cheaper.
"""

import json
import time
from collections.abc import Iterable
from typing import Any

from flask import Flask, request
from flask_socketio import SocketIO

from app.capacity import prepare_for_many_connections
from simulation.games.contract import TICKS_PER_S, Input
from simulation.games.record import new_setup
from simulation.games.scene import Audience

COUNTDOWN_S = 3
SETUP = new_setup("youturn")
SPRITE_FIELDS = ("shape", "x", "y", "angle", "vx", "vy", "age")

flask_app = Flask(__name__)
socketio = SocketIO(flask_app, async_mode="gevent", async_handlers=False)
arrived: dict[str, list[Input]] = {}
confirmed: dict[str, int] = {}


def app(environ: dict[str, Any], start_response: Any) -> Iterable[bytes]:
    environ.pop("HTTP_SEC_WEBSOCKET_EXTENSIONS", None)
    return flask_app(environ, start_response)


@flask_app.route("/<path:_path>", methods=["GET", "POST"])
def page(_path: str) -> str:
    data = {
        "token": "",
        "game_id": "",
        "controls": {control.key_code: control.name for control in SETUP.rules.controls},
        "stage": {"last_tick": 5400},
    }
    return f'<script id="page-data">{json.dumps(data)}</script>'


def play(sid: str) -> None:
    game, _meter = SETUP.rules.start(SETUP.parameters, SETUP.seed)
    socketio.sleep(COUNTDOWN_S)
    while sid in arrived:
        inputs, arrived[sid] = arrived[sid], []
        events = [event.name for event in game.step(inputs)]
        sprites, values, _camera = game.scene(Audience.PLAYER)
        state = {"sprites": [dict(zip(SPRITE_FIELDS, s, strict=True)) for s in sprites]}
        progress = [confirmed[sid], confirmed[sid], values, 0]
        socketio.emit("frame", [game.tick, state, events, progress], to=sid)
        socketio.sleep(1 / TICKS_PER_S)


def resume() -> dict[str, object]:
    sid = _sid()
    if sid not in arrived:
        socketio.start_background_task(play, sid)
    arrived[sid] = []
    tick, start_ms = confirmed.setdefault(sid, 0), (time.monotonic() + COUNTDOWN_S) * 1000
    return {"status": "playing", "resume_number": 1, "tick": tick, "start_ms": start_ms}


def keys(message: list[Any]) -> None:
    confirmed[_sid()] = message[2]
    arrived[_sid()] += [Input(*edge[:3]) for edge in message[3]]


def open_game(leftover: list[Any] | None) -> dict[str, object]:
    confirmed[_sid()] = leftover[1] if leftover else 0
    return {"status": "ready", "tick": confirmed[_sid()]}


def _sid() -> str:
    return str(request.sid)  # type: ignore[attr-defined]


socketio.on_event("echo", lambda: time.monotonic() * 1000)
socketio.on_event("open", open_game)
socketio.on_event("resume", resume)
socketio.on_event("keys", keys)
socketio.on_event("disconnect", lambda _reason: arrived.pop(_sid(), None))
prepare_for_many_connections()
