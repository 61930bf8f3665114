"""A stretch of play together with its connection and its place in time."""

import time

from gevent.event import AsyncResult

from app.live.stretch import LiveStretch
from app.live.wire import Wire
from app.play_log import Cause


class Seat:
    def __init__(self, stretch: LiveStretch, wire: Wire, zero_s: float) -> None:
        self.stretch = stretch
        self.wire = wire
        # When, by the monotonic clock, the game would have begun had it never paused.
        self.zero_s = zero_s
        self.cause: Cause | None = None
        self.handed_in = False
        self.save_due_s = 0.0
        # Set once play has stopped and the last save has been tried: True if it was stored.
        self.closed = AsyncResult()

    @property
    def game_id(self) -> str:
        return self.stretch.saved.game_id

    def now_ms(self) -> float:
        return (time.monotonic() - self.zero_s) * 1000
