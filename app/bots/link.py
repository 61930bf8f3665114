"""A Socket.IO client over a real websocket, behind a simulated network."""

import asyncio
import random
import time
from collections import deque
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from typing import Any

import orjson
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed

from simulation.errors import InputError

ANSWER_WITHIN_S = 30


@dataclass(frozen=True)
class Network:
    """Each way, a message takes half the round trip plus up to `jitter_ms`, and none overtakes."""

    round_trip_ms: float = 0
    jitter_ms: float = 0
    # The mean life of a connection, which is then cut without a word. None never cuts.
    drop_every_s: float | None = None


class DelayLine:
    def __init__(self, network: Network, deliver: Callable[[str], None]) -> None:
        self._network = network
        self._deliver = deliver
        self._waiting: deque[str] = deque()
        self._last_due_s = 0.0

    def put(self, packet: str) -> None:
        delay_ms = self._network.round_trip_ms / 2 + random.random() * self._network.jitter_ms
        if not delay_ms:
            self._deliver(packet)
            return
        loop = asyncio.get_running_loop()
        self._waiting.append(packet)
        self._last_due_s = max(self._last_due_s, loop.time() + delay_ms / 1000)
        loop.call_at(self._last_due_s, lambda: self._deliver(self._waiting.popleft()))


class Link:
    def __init__(self, socket: ClientConnection, network: Network) -> None:
        self.on_event: Callable[[str, Any], None] = lambda event, value: None
        # Called as a frame really arrives, before any simulated delay.
        self.on_frame_arrival: Callable[[float], None] = lambda arrival_s: None
        self.fault: str | None = None
        self.closed = False
        self._socket = socket
        self._outbox: asyncio.Queue[str] = asyncio.Queue()
        self._up = DelayLine(network, self._outbox.put_nowait)
        self._down = DelayLine(network, self._take)
        self._answer: asyncio.Future[Any] | None = None

    def emit(self, event: str, value: object) -> None:
        self._up.put("42" + orjson.dumps([event, value], default=tuple).decode())

    async def ask(self, event: str, *values: object) -> Any:
        # One question at a time, so every answer can have the same number.
        answer = await self.request("420" + orjson.dumps([event, *values], default=tuple).decode())
        return answer[0] if answer else None

    async def request(self, packet: str) -> Any:
        if self.closed:
            raise ConnectionError("the server hung up")
        self._answer = asyncio.get_running_loop().create_future()
        self._up.put(packet)
        return await asyncio.wait_for(self._answer, ANSWER_WITHIN_S)

    async def read(self) -> None:
        with suppress(ConnectionClosed):
            while True:
                packet = str(await self._socket.recv())
                if packet.startswith('42["frame"'):
                    self.on_frame_arrival(time.monotonic())
                self._down.put(packet)
        self._down.put("1")

    async def write(self) -> None:
        with suppress(ConnectionClosed):
            while True:
                await self._socket.send(await self._outbox.get())

    def _take(self, packet: str) -> None:
        if packet.startswith("42"):
            event, value = orjson.loads(packet[2:])
            if event == "fault":
                self.fault = value
            self.on_event(event, value)
        elif packet == "2":
            self._up.put("3")
        elif packet == "1":
            self.closed = True
            self._resolve(ConnectionError("the server hung up"))
        elif packet.startswith("44"):
            self._resolve(InputError(f"the server refused a bot: {packet[2:]}"))
        elif packet.startswith(("40", "430")):
            self._resolve(orjson.loads(packet.removeprefix("430").removeprefix("40")))

    def _resolve(self, answer: object) -> None:
        if self._answer is None or self._answer.done():
            return
        if isinstance(answer, Exception):
            self._answer.set_exception(answer)
        else:
            self._answer.set_result(answer)


async def _drop(socket: ClientConnection, mean_s: float) -> None:
    await asyncio.sleep(random.expovariate(1 / mean_s))
    socket.transport.abort()


@asynccontextmanager
async def open_link(url: str, auth: object, network: Network) -> AsyncIterator[Link]:
    address = "ws" + url.removeprefix("http") + "/socket.io/?EIO=4&transport=websocket"
    # It offers compression, as browsers do.
    async with connect(address, ping_interval=None, proxy=None, close_timeout=1) as socket:
        link = Link(socket, network)
        tasks = [asyncio.create_task(link.read()), asyncio.create_task(link.write())]
        if network.drop_every_s:
            tasks.append(asyncio.create_task(_drop(socket, network.drop_every_s)))
        try:
            await link.request("40" + orjson.dumps(auth).decode())
            yield link
        finally:
            for task in tasks:
                task.cancel()
