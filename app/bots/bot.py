"""A scripted participant. It plays a key log by the same rules as a browser, pauses included."""

import asyncio
import math
import time
from collections import deque
from collections.abc import Sequence
from typing import Any

from websockets.exceptions import WebSocketException

from app.bots.link import Link, Network, open_link
from app.bots.tally import Tally
from app.live.messages import Keys, Leftover, Report, WireEdge
from simulation.errors import InputError
from simulation.games.contract import TICK_MS, TICKS_PER_S, Input

CONFIRM_EVERY_TICKS = 6
STALL_S = 1
RETRY_S = 0.5
GIVE_UP_AFTER_S = 60


class Bot:
    """Plays one game. `page` is what the game page tells its script."""

    def __init__(
        self, page: dict[str, Any], script: Sequence[Input], tally: Tally, seconds: float | None
    ) -> None:
        self.game_id: str = page["game_id"]
        self.measures: dict[str, float | None] | None = None
        self.sent: list[WireEdge] = []
        self.saved_tick = 0
        self._auth = {"token": page["token"], "game_id": self.game_id}
        self._script = script
        self._tally = tally
        self._last_tick: int = page["stage"]["last_tick"]
        self._leave_tick = math.ceil(seconds * TICKS_PER_S) if seconds else math.inf
        self.leftover: Leftover | None = None
        self._progress_s = time.monotonic()

    async def play(self, url: str, network: Network) -> None:
        while True:
            try:
                async with open_link(url, self._auth, network) as link:
                    await self._visit(link)
                    return
            except (OSError, WebSocketException) as error:
                await self._wait_to_retry(str(error) or "the server did not answer")

    async def _visit(self, link: Link) -> None:
        while link.fault is None:
            game = await link.ask("open", self.leftover)
            if game["status"] == "finished":
                self.measures, self.saved_tick = game["measures"], self._last_tick
                return
            if game["status"] == "ready":
                self.leftover, self.saved_tick = None, game["tick"]
                if self.saved_tick >= self._leave_tick:
                    return
                if await self._resume(link):
                    continue
            await self._wait_to_retry(game["status"])
        raise InputError(f"the server cut a bot off: {link.fault}")

    async def _wait_to_retry(self, reason: str) -> None:
        if time.monotonic() - self._progress_s > GIVE_UP_AFTER_S:
            raise InputError(f"a bot could not play for {GIVE_UP_AFTER_S} s: {reason}")
        await asyncio.sleep(RETRY_S)

    async def _resume(self, link: Link) -> bool:
        asked_s = time.monotonic()
        server_s = await link.ask("echo") / 1000
        round_trip_s = time.monotonic() - asked_s
        start = await link.ask("resume")
        if start["status"] != "playing":
            return False
        start_s = asked_s + round_trip_s / 2 + start["start_ms"] / 1000 - server_s
        stretch = _Stretch(link, start, start_s, round_trip_s)
        link.on_frame_arrival = self._tally.watch_frames()
        end_tick = int(min(self._last_tick, self._leave_tick))
        script = [entry for entry in self._script if start["tick"] < entry.tick <= end_tick]
        cause = await stretch.play(script, end_tick, ends_game=end_tick == self._last_tick)
        if cause == "network" and stretch.tick < end_tick:
            self._tally.pauses += 1
        self.sent += stretch.edges
        unsaved = [edge for edge in stretch.edges if edge[0] > stretch.saved_tick]
        self.leftover = Leftover(start["resume_number"], stretch.tick, unsaved, cause)
        self._progress_s = time.monotonic()
        return True


class _Stretch:
    def __init__(self, link: Link, start: dict[str, Any], start_s: float, round_trip_s: float):
        self.tick = self.saved_tick = self._settled_tick = self._confirmed_tick = start["tick"]
        self.edges: list[WireEdge] = []
        self._link = link
        self._resume_number = start["resume_number"]
        self._zero_s = start_s - self.tick / TICKS_PER_S
        self._stall_ticks = (STALL_S + round_trip_s) * TICKS_PER_S
        self._sequence = 0
        self._stopped = False
        self._server_clock_offset_ms: float | None = None
        link.on_event = self._hear

    async def play(self, script: Sequence[Input], end_tick: int, ends_game: bool) -> Any:
        """Returns why play stopped."""
        coming = deque(script)
        while self._confirmed_tick < end_tick:
            confirm_tick = min(end_tick, self._confirmed_tick + CONFIRM_EVERY_TICKS)
            while coming and coming[0].tick <= confirm_tick:
                tick = coming[0].tick
                if not await self._reach(tick - 0.5):
                    return "network"
                # A whole tick's edges go together, so a pause never splits them.
                while coming and coming[0].tick == tick:
                    self._press(coming.popleft())
            if not await self._reach(confirm_tick):
                return "network"
            self.tick = self._confirmed_tick = confirm_tick
            self._send([], self._report())
        waited = 0
        while ends_game and await self._reach(end_tick + waited):
            waited += 1
        return "network" if ends_game else "requested"

    async def _reach(self, time_ticks: float) -> bool:
        """Wait until then. Returns whether play goes on."""
        await asyncio.sleep(self._zero_s + time_ticks / TICKS_PER_S - time.monotonic())
        stalled = time_ticks - self._settled_tick > self._stall_ticks
        return not (stalled or self._stopped or self._link.closed)

    def _press(self, entry: Input) -> None:
        self.tick = entry.tick
        edge = (*entry, round((entry.tick - 0.5) * TICK_MS, 1), False)
        self.edges.append(edge)
        self._send([edge], None)

    def _report(self) -> Report | None:
        offset_ms, self._server_clock_offset_ms = self._server_clock_offset_ms, None
        if offset_ms is None:
            return None
        return Report(0, 0, 0, round(time.monotonic() * 1000 + offset_ms))

    def _send(self, edges: list[WireEdge], report: Report | None) -> None:
        self._sequence += 1
        keys = Keys(self._resume_number, self._sequence, self._confirmed_tick, edges, report)
        self._link.emit("keys", keys)

    def _hear(self, event: str, value: Any) -> None:
        if event != "frame":
            self._stopped = True
        elif len(value) > 3:
            self._settled_tick, self.saved_tick, _motion, server_ms = value[3]
            self._server_clock_offset_ms = server_ms - time.monotonic() * 1000
