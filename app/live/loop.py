"""The one 30 Hz loop that advances and streams every game in this process."""

import logging
import math
import time
from collections.abc import Callable, Mapping

import gevent

from app.live.seat import Seat
from app.play_log import Cause
from simulation.games.contract import TICKS_PER_S

log = logging.getLogger(__name__)


def beat_after(moment_s: float) -> float:
    """The first of the loop's deadlines after a moment on the monotonic clock."""
    return (math.floor(moment_s * TICKS_PER_S) + 1) / TICKS_PER_S


def run_loop(seats: Mapping[str, Seat], stop: Callable[[Seat, Cause], None]) -> None:
    """Deadlines are fixed in advance, so lateness never adds up. A missed one is skipped."""
    beat = math.floor(time.monotonic() * TICKS_PER_S)
    while True:
        beat += 1
        # Even when late, sleep: sockets are read only while the loop rests.
        gevent.sleep(max(0.001, beat / TICKS_PER_S - time.monotonic()))
        missed = max(0, math.floor(time.monotonic() * TICKS_PER_S) - beat)
        beat += missed
        for seat in list(seats.values()):
            if seat.cause is not None:
                continue
            try:
                cause = _serve(seat, beat / TICKS_PER_S, missed)
            except Exception:
                log.exception("game %s failed", seat.game_id)
                cause = Cause.FAULT
            if cause:
                stop(seat, cause)


def _serve(seat: Seat, deadline_s: float, missed: int) -> Cause | None:
    stretch = seat.stretch
    clock_tick = round((deadline_s - seat.zero_s) * TICKS_PER_S)
    if clock_tick <= stretch.first_tick:
        return None
    stretch.evidence.server_overruns += missed
    seat.wire.emit("frame", stretch.frame(clock_tick, seat.now_ms()))
    return stretch.reason_to_stop(clock_tick)
