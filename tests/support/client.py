"""Clients for a test's own server: a swarm of bots, and a socket that says anything."""

import asyncio
import json
import socket
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from websockets.client import ClientProtocol
from websockets.extensions.permessage_deflate import ClientPerMessageDeflateFactory
from websockets.frames import Opcode
from websockets.http11 import Response
from websockets.uri import parse_uri

from app.bots import visitor
from app.bots.swarm import Plan, Swarm


@contextmanager
def bots_playing(*arguments, **options):
    """Bots play while the block runs. Afterwards the swarm has its `figures`."""
    swarm = Swarm(Plan(*arguments, **options))
    with ThreadPoolExecutor(1) as pool:
        playing = pool.submit(asyncio.run, swarm.run())
        yield swarm
        swarm.figures = playing.result()


def new_game(server, study):
    page = visitor.next_game(visitor.enrol(server.url, study))
    return {"token": page["token"], "game_id": page["game_id"]}


class RawClient:
    """It reads only when asked to, and raises ConnectionError once the server has hung up."""

    def __init__(self, connection, origin, headers):
        self._connection = connection
        self._packets = deque()
        address = f"127.0.0.1:{connection.getpeername()[1]}"
        self.protocol = ClientProtocol(
            parse_uri(f"ws://{address}/socket.io/?EIO=4&transport=websocket"),
            origin=origin,
            extensions=[ClientPerMessageDeflateFactory()],
        )
        request = self.protocol.connect()
        request.headers.update(headers)
        self.protocol.send_request(request)
        self.flush()
        self.response = None
        while self.response is None:
            self._read()

    def flush(self):
        self._connection.sendall(b"".join(self.protocol.data_to_send()))

    def send(self, packet):
        if isinstance(packet, bytes):
            self.protocol.send_binary(packet)
        else:
            self.protocol.send_text(packet.encode())
        self.flush()

    def emit(self, *message):
        self.send("42" + json.dumps(message))

    def ask(self, *message):
        self.send("421" + json.dumps(message))
        return self.next("431")[0]

    def next(self, prefix):
        while True:
            while not self._packets:
                self._read()
            if (packet := self._packets.popleft()).startswith(prefix):
                return json.loads(packet.lstrip("0123456789"))

    def event(self, name):
        return self.next(f'42["{name}"')[1]

    def _read(self):
        if not (data := self._connection.recv(65536)):
            raise ConnectionError("the server hung up")
        self.protocol.receive_data(data)
        for event in self.protocol.events_received():
            if isinstance(event, Response):
                self.response = event
            elif event.opcode is Opcode.TEXT:
                self._packets.append(bytes(event.data).decode())


@contextmanager
def raw_client(server, auth, origin=None, headers=()):
    with socket.create_connection(("127.0.0.1", server.port), timeout=20) as connection:
        client = RawClient(connection, origin, headers)
        if client.response.status_code == 101:
            client.send("40" + json.dumps(auth))
        yield client
