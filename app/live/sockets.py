"""The Socket.IO handlers: who may speak, and what each message does."""

import logging
import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

import orjson
from flask import Flask
from flask_socketio import ConnectionRefusedError, SocketIO
from sqlalchemy.exc import NoResultFound, SQLAlchemyError
from sqlalchemy.orm import Session

from app.live import messages
from app.live.host import NOT_SAVED, OVER, Answer, Host
from app.live.messages import Credentials
from app.live.seat import Seat
from app.live.wire import ENVIRON_KEY, MAX_MESSAGE_BYTES, Wire
from app.play_log import Cause
from app.store import games, players
from app.store.database import Database
from simulation.errors import InputError

log = logging.getLogger(__name__)

# Opening or resuming replays the game so far, so it uses much of a client's allowance.
REPLAY_COST = 100
CONNECT_COST = 20

_EVENT_NAME = re.compile(r'2\d*\[\s*"([^"]*)"')
_NOT_AN_EVENT = "malformed message: expected a JSON array of an event and its argument"


@dataclass
class Client:
    wire: Wire
    game_id: str | None

    def game(self) -> str:
        if self.game_id is None:
            raise InputError("this connection named no game")
        return self.game_id


class Sockets:
    def __init__(self, app: Flask, database: Database, host: Host) -> None:
        self._database = database
        self._host = host
        self._clients: dict[str, Client] = {}
        # Handlers run one at a time for each client, so that edges keep their order.
        self._server = server = SocketIO(
            app,
            async_mode="gevent",
            async_handlers=False,
            transports=["websocket"],
            max_http_buffer_size=MAX_MESSAGE_BYTES,
        ).server
        server.eio._async = {**server.eio._async, "websocket": Wire}
        server.eio.on("message", partial(self._guard, server.eio.handlers["message"]))
        # Registered on the server itself: a Flask request context costs more than a key does.
        server.on("connect", self._connect)
        server.on("disconnect", self._disconnect)
        self._events: dict[str, Callable[..., object]] = {
            "echo": lambda sid: time.monotonic() * 1000,
            "open": self._open,
            "resume": self._resume,
            "keys": self._keys,
        }
        for event, handler in self._events.items():
            server.on(event, handler)

    def shut_down(self) -> None:
        self._host.shut_down()
        for environ in list(self._server.environ.values()):
            if wire := environ.get(ENVIRON_KEY):
                wire.close()

    def _guard(self, dispatch: Callable[[str, str], None], eio_sid: str, packet: str) -> None:
        with _refusing(self._server.environ[eio_sid][ENVIRON_KEY]):
            # Checked here, or Socket.IO would let a client send "connect" and "disconnect".
            if packet.startswith("2"):
                named = _EVENT_NAME.match(packet)
                if named is None:
                    raise InputError(_NOT_AN_EVENT)
                if named[1] not in self._events:
                    raise InputError(f"unknown message {named[1][:40]!r}")
            dispatch(eio_sid, packet)

    def _connect(self, sid: str, environ: dict[str, Any], auth: object = None) -> None:
        wire = environ[ENVIRON_KEY]
        wire.charge(CONNECT_COST)
        try:
            credentials = messages.CREDENTIALS.read(auth)
            if not self._database.read(_may_play, credentials):
                raise InputError("this link does not lead to that game")
        except InputError as error:
            raise ConnectionRefusedError(str(error)) from None
        except SQLAlchemyError as error:
            # Hanging up, unlike refusing, makes the browser try again.
            log.error("could not check a link: %s", error)
            wire.close()
            raise ConnectionRefusedError("the database is not answering") from None
        self._clients[sid] = Client(wire, credentials.game_id)
        wire.shortcut = partial(self._take_keys, sid, wire)

    def _take_keys(self, sid: str, wire: Wire, packet: str) -> bool:
        """Keys are nearly all the traffic, and Socket.IO's routing costs more than they do."""
        if not packet.startswith('42["keys",'):
            return False
        with _refusing(wire):
            self._keys(sid, *orjson.loads(packet[2:])[1:])
        return True

    def _disconnect(self, sid: str, _reason: str) -> None:
        client = self._clients.pop(sid, None)
        if client and (seat := self._seat(client)):
            self._host.stop(seat, Cause.FAULT if client.wire.at_fault else Cause.NETWORK)

    def _open(self, sid: str, message: object = None) -> Answer:
        client = self._clients[sid]
        leftover = messages.LEFTOVER.read(message)
        return _answer(client, lambda: self._host.open(client.game(), leftover, client.wire))

    def _resume(self, sid: str) -> Answer:
        client = self._clients[sid]
        return _answer(client, lambda: self._host.resume(client.game(), client.wire))

    def _keys(self, sid: str, message: object = None) -> None:
        keys = messages.KEYS.read(message)
        # Keys that were on their way when play stopped come again in the browser's leftover.
        if seat := self._seat(self._clients[sid]):
            seat.stretch.receive(keys, seat.now_ms())

    def _seat(self, client: Client) -> Seat | None:
        seat = self._host.seats.get(client.game_id or "")
        return seat if seat and seat.wire is client.wire and seat.cause is None else None


@contextmanager
def _refusing(wire: Wire) -> Iterator[None]:
    """A client that sends nonsense is told why and cut off, alone."""
    try:
        yield
    except InputError as error:
        wire.refuse(str(error))
    except (ValueError, TypeError, LookupError, RecursionError) as error:
        log.warning("refused a message: %s", type(error).__name__)
        wire.refuse(_NOT_AN_EVENT)


def _answer(client: Client, work: Callable[[], Answer]) -> Answer:
    client.wire.charge(REPLAY_COST)
    try:
        return work()
    except NoResultFound:
        # The game has been erased, or is newer than a backup that was restored.
        return OVER
    except SQLAlchemyError as error:
        log.error("could not open game %s: %s", client.game_id, error)
        return NOT_SAVED


def _may_play(session: Session, credentials: Credentials) -> bool:
    player = players.with_token(session, credentials.token)
    if player is None or credentials.game_id is None:
        return player is not None
    game = games.find(session, credentials.game_id)
    # A game that a restore has removed is let in, so that its page is told to move on.
    return game is None or game.player_id == player.id
