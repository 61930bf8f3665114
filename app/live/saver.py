"""Writes live games to the database, many to a transaction, while the loop runs on."""

import logging
import time
from collections.abc import Callable, Sequence
from typing import NamedTuple

from gevent.event import Event
from sqlalchemy.orm import Session

from app.cooperation import PooledDatabase
from app.live.seat import Seat
from app.play_log import Cause
from app.store import progress
from app.store.progress import Save
from simulation.games.record import Outcome
from simulation.games.trial import check_storable

log = logging.getLogger(__name__)

# Together these bring every settled edge to the database within a second.
SAVE_EVERY_S = 0.7
LOOK_EVERY_S = 0.1
# Ending a game is slower than saving one, and must not hold up the saves.
MAX_ENDINGS_AT_ONCE = 10


class Ending(NamedTuple):
    save: Save
    cause: Cause
    handed_in: bool
    outcome: Outcome | None


class Saver:
    """The only writer for a seated game, so its saves cannot overtake one another."""

    def __init__(
        self, database: PooledDatabase, seats: dict[str, Seat], stop: Callable[[Seat, Cause], None]
    ) -> None:
        self._database = database
        self._seats = seats
        self._stop = stop
        self._woken = Event()
        # Stretches that a failed save stopped. The browser's hand-in will blame the network.
        self._failed: set[tuple[str, int]] = set()

    def wake(self) -> None:
        self._woken.set()

    def run(self) -> None:
        while True:
            self._woken.wait(LOOK_EVERY_S)
            self._woken.clear()
            now_s = time.monotonic()
            seats = self._seats.values()
            playing = [seat for seat in seats if not seat.cause and seat.save_due_s <= now_s]
            stopped = [seat for seat in seats if seat.cause]
            if len(stopped) > MAX_ENDINGS_AT_ONCE:
                self.wake()
            for seat in playing:
                seat.save_due_s = now_s + SAVE_EVERY_S
            if playing or stopped:
                self._save(playing, stopped[:MAX_ENDINGS_AT_ONCE])

    def _save(self, playing: Sequence[Seat], stopped: Sequence[Seat]) -> None:
        saves = [seat.stretch.take_save() for seat in playing]
        endings = [self._ending(seat) for seat in stopped]
        try:
            stored, failure = self._database.write_first(_write, saves, endings), Cause.NETWORK
        except Exception as error:
            # Whatever went wrong, browsers still hold all that is unsaved, and will hand it in.
            log.error("could not save %d games: %s", len(saves) + len(stopped), error)
            stored, failure = set(), Cause.STORAGE
        for seat, save in zip(playing, saves, strict=True):
            if seat.game_id in stored:
                seat.stretch.mark_saved(save)
            else:
                self._stop(seat, failure)
        for seat in stopped:
            del self._seats[seat.game_id]
            if failure != Cause.STORAGE:
                self._failed.discard(_stretch_key(seat))
            elif seat.cause == Cause.STORAGE:
                self._failed.add(_stretch_key(seat))
            seat.closed.set(seat.game_id in stored)

    def _ending(self, seat: Seat) -> Ending:
        assert seat.cause
        cause = Cause.STORAGE if _stretch_key(seat) in self._failed else seat.cause
        try:
            outcome = _outcome(seat)
        except Exception:
            # One lab's faulty game must not fail the write that all the others share.
            log.exception("game %s failed", seat.game_id)
            cause, outcome = Cause.FAULT, None
        return Ending(seat.stretch.take_save(), cause, seat.handed_in, outcome)


def _stretch_key(seat: Seat) -> tuple[str, int]:
    return seat.game_id, seat.stretch.saved.resume_number


def _outcome(seat: Seat) -> Outcome | None:
    settled = seat.stretch.timeline.settled
    if not settled.game.finished:
        return None
    outcome = settled.outcome()
    check_storable(outcome)
    return outcome


def _write(session: Session, saves: Sequence[Save], endings: Sequence[Ending]) -> set[str]:
    stored = progress.save_all(session, saves) if saves else set()
    for ending in endings:
        if progress.end_stretch(session, *ending):
            stored.add(ending.save.after.game_id)
    return stored
