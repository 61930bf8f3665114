"""The websocket under Socket.IO.

Engine.IO's own driver reads and queues without limit, and compresses every frame for browsers.
This one bounds what a client can cost, and lets the loop send without waiting or switching tasks.
"""

import contextlib
import socket
import time
from collections import deque
from collections.abc import Callable
from typing import Any

import orjson
from websockets.datastructures import Headers
from websockets.frames import DATA_OPCODES, Frame, Opcode
from websockets.http11 import Request
from websockets.protocol import Protocol, Side, State
from websockets.server import ServerProtocol

ENVIRON_KEY = "hexlab.wire"

MAX_MESSAGE_BYTES = 65_536
# A message costs 1, and 1 more for each kB. Real play costs 10 to 25 a second.
ALLOWANCE_PER_S = 200
ALLOWANCE_BURST = 1500
# About half a minute of frames. A client that leaves this much unread is cut off.
SEND_BUFFER_BYTES = 131_072

# Engine.IO's close and pong, and Socket.IO's connect, disconnect and event.
_PACKET_PREFIXES = ("40", "41", "42")
_BARE_PACKETS = ("1", "3")


class Wire:
    """Engine.IO calls this as a WSGI app, and then uses `wait`, `send` and `close`."""

    def __init__(self, handler: Callable[["Wire"], object], _server: object) -> None:
        self._handler = handler
        self._protocol = Protocol(Side.SERVER, state=State.OPEN, max_size=MAX_MESSAGE_BYTES)
        self._frames: deque[Frame] = deque()
        self._allowance = float(ALLOWANCE_BURST)
        self._charged_at = time.monotonic()
        # Offered each packet first; returns True if it has dealt with it.
        self.shortcut: Callable[[str], bool] = lambda packet: False
        self.open = True
        # Whether we cut the client off for something that it did.
        self.at_fault = False

    def __call__(self, environ: dict[str, Any], _start_response: object) -> None:
        self._socket = environ["gunicorn.socket"]
        self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, SEND_BUFFER_BYTES)
        environ[ENVIRON_KEY] = self
        headers = Headers(
            (name[5:].replace("_", "-"), value)
            for name, value in environ.items()
            if name.startswith(("HTTP_SEC_WEBSOCKET_", "HTTP_CONNECTION", "HTTP_UPGRADE"))
        )
        response = ServerProtocol().accept(Request("/", headers))
        self._write(response.serialize())
        if response.status_code != 101:
            self._shut()
        self._handler(self)
        # This is how gunicorn is told that the connection is no longer HTTP.
        raise StopIteration

    def emit(self, event: str, payload: object) -> None:
        """Send a Socket.IO event now."""
        packet = b"42" + orjson.dumps((event, payload))
        self._write(Frame(Opcode.TEXT, packet).serialize(mask=False))

    def send(self, packet: str) -> None:
        self._write(Frame(Opcode.TEXT, packet.encode()).serialize(mask=False))

    def wait(self) -> str | None:
        """The next packet, or None once the connection has ended."""
        while (packet := self._next_message()) is not None:
            if not (packet.startswith(_PACKET_PREFIXES) or packet in _BARE_PACKETS):
                self.refuse("malformed message: not a Socket.IO text packet")
            elif not self.shortcut(packet):
                return packet
        return None

    def charge(self, cost: float) -> None:
        now = time.monotonic()
        earned = (now - self._charged_at) * ALLOWANCE_PER_S
        self._allowance = min(ALLOWANCE_BURST, self._allowance + earned) - cost
        self._charged_at = now
        if self._allowance < 0:
            self.refuse(f"too many messages: the limit is {ALLOWANCE_PER_S} a second")

    def refuse(self, reason: str) -> None:
        """Tell the client what it did wrong, and hang up."""
        self.at_fault |= self.open
        self.emit("fault", reason)
        self.close()

    def close(self) -> None:
        self._write(Frame(Opcode.CLOSE, b"").serialize(mask=False))
        self._shut()

    def _next_message(self) -> str | None:
        message = b""
        while frame := self._next_frame():
            if frame.opcode in DATA_OPCODES:
                message += frame.data
                if frame.fin:
                    return message.decode(errors="replace")
        return None

    def _next_frame(self) -> Frame | None:
        # Nothing is read until the last message has been handled, so a flood waits in TCP.
        while self.open and not self._frames:
            self._read()
        if not self.open:
            return None
        frame = self._frames.popleft()
        self.charge(1 + len(frame.data) / 1000)
        return frame if self.open else None

    def _read(self) -> None:
        protocol = self._protocol
        if protocol.state is not State.OPEN:
            self.close()
            return
        try:
            data = self._socket.recv(4096)
        except OSError:
            data = b""
        if not data:
            self._shut()
            return
        protocol.receive_data(data)
        self._frames.extend(e for e in protocol.events_received() if isinstance(e, Frame))
        replies = protocol.data_to_send()
        if protocol.parser_exc:
            self.refuse(f"malformed message: {protocol.parser_exc}")
        elif replies and protocol.state is State.OPEN:
            self._write(b"".join(replies))

    def _write(self, data: bytes) -> None:
        if not self.open:
            return
        try:
            sent = self._socket.send(data, 0, 0.0)
        except OSError:
            sent = 0
        if sent < len(data):
            self._shut()

    def _shut(self) -> None:
        # This also wakes the task that is waiting to read.
        self.open = False
        with contextlib.suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)
