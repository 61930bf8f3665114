"""Opens, resumes and stops games. A game is in memory only while it is being played.

Every pause ends the same way, whatever its cause: the browser hands in what it holds, and play
resumes from the database. So a reload, a lost connection and a server crash are one case.
"""

import logging
import time

import gevent

from app.cooperation import PooledDatabase, politely
from app.live.loop import beat_after, run_loop
from app.live.messages import Leftover
from app.live.saver import Saver
from app.live.seat import Seat
from app.live.stretch import LiveStretch
from app.live.timeline import Timeline, releases
from app.live.wire import Wire
from app.participant import gate
from app.play_log import Cause
from app.store import progress
from app.store.progress import SavedGame
from app.store.tables import GameStatus
from simulation.games.contract import TICKS_PER_S
from simulation.games.record import Run
from simulation.games.scene import Audience

log = logging.getLogger(__name__)

COUNTDOWN_S = 3
# Before the first tick of an episode, of which someone plays hundreds.
EPISODE_COUNTDOWN_S = 1
HAND_IN_GRACE_S = 1

Answer = dict[str, object]
# Nothing is lost; the browser should ask again shortly.
NOT_SAVED: Answer = {"status": "not_saved"}
ELSEWHERE: Answer = {"status": "elsewhere"}
# The participant's session has ended or moved on; their page should reload.
OVER: Answer = {"status": "over"}
RESTARTING: Answer = {"status": "restarting"}


class Host:
    def __init__(self, database: PooledDatabase) -> None:
        self._database = database
        self.seats: dict[str, Seat] = {}
        self.closing = False
        self._saver = Saver(database, self.seats, self.stop)
        self._tasks = [gevent.spawn(run_loop, self.seats, self.stop), gevent.spawn(self._saver.run)]

    @property
    def healthy(self) -> bool:
        return not self.closing and not any(task.dead for task in self._tasks)

    def open(self, game_id: str, leftover: Leftover | None, wire: Wire) -> Answer:
        """Store the browser's leftover, if it has one, and say how the game stands."""
        if leftover and not self._hand_in(game_id, leftover, wire):
            return NOT_SAVED
        if self.closing:
            # Replaying games that cannot resume here would hold up the saving of the others.
            return RESTARTING
        self._wait_for_last_save(game_id)
        saved = self._database.read(progress.load, game_id)
        game = saved.game
        if game.status == GameStatus.FINISHED:
            # An episode's last scene stays on the screen as its result.
            still = _still(saved) if game.setup.rules.episodic else {}
            return {"status": "finished", "measures": game.measures, **still}
        if game.lease_until > time.time():
            return ELSEWHERE
        verdict = self._database.read(gate.judge, game_id)
        if not verdict.may_play:
            self._database.write(gate.enforce, game_id)
            return OVER
        return {"status": "ready", "pauses_left": verdict.pauses_left, **_still(saved)}

    def resume(self, game_id: str, wire: Wire) -> Answer:
        """Start a countdown. Play begins when it ends, with every key up."""
        if self.closing:
            return RESTARTING
        saved = self._database.read(progress.load, game_id)
        tick = saved.position.tick
        forced = releases(saved.edges, tick + 1)
        saved.edges.extend(forced)
        timeline = _restore(saved)
        if self.closing:
            return RESTARTING
        if game_id in self.seats:
            return ELSEWHERE
        brief = saved.game.setup.rules.episodic and tick == 0
        countdown_s = EPISODE_COUNTDOWN_S if brief else COUNTDOWN_S
        position = self._database.write(gate.begin_stretch, saved.position, forced, countdown_s)
        if position is None or game_id in self.seats:
            return ELSEWHERE
        start_s = beat_after(time.monotonic() + countdown_s)
        seat = Seat(LiveStretch(timeline, position), wire, start_s - tick / TICKS_PER_S)
        seat.save_due_s = start_s
        self.seats[game_id] = seat
        return {
            "status": "playing",
            "resume_number": position.resume_number,
            "tick": tick,
            "scene": timeline.live.scene(Audience.PLAYER),
            "motion": timeline.live.motion(),
            "start_ms": start_s * 1000,
        }

    def stop(self, seat: Seat, cause: Cause) -> None:
        """End a stretch, keeping all that the browser has confirmed."""
        if seat.cause is None:
            seat.cause = cause
            self._saver.wake()
            if not seat.handed_in:
                seat.wire.emit("stopped", cause)
            timeline = seat.stretch.timeline
            try:
                timeline.settle(timeline.confirmed_tick)
            except Exception:
                # The loop calls this, and one lab's faulty game must not stop all the others.
                log.exception("game %s failed", seat.game_id)

    def shut_down(self) -> None:
        """Pause and save every game, and give browsers a moment to hand in their last ticks."""
        self.closing = True
        if self.seats:
            for seat in list(self.seats.values()):
                self.stop(seat, Cause.SHUTDOWN)
            gevent.sleep(HAND_IN_GRACE_S)
        while self.seats:
            seat = next(iter(self.seats.values()))
            self.stop(seat, Cause.SHUTDOWN)
            seat.closed.wait()

    def _wait_for_last_save(self, game_id: str) -> None:
        if (seat := self.seats.get(game_id)) and seat.cause:
            seat.closed.wait()

    def _hand_in(self, game_id: str, leftover: Leftover, wire: Wire) -> bool:
        """Returns whether the browser may let go of its leftover."""
        seat = self.seats.get(game_id)
        if seat and seat.stretch.saved.resume_number > leftover.resume_number:
            return True
        if seat and seat.stretch.saved.resume_number < leftover.resume_number:
            # Play has since moved to another worker, and come back.
            self.stop(seat, Cause.NETWORK)
        if seat is None or seat.cause:
            self._wait_for_last_save(game_id)
            saved = self._database.read(progress.load, game_id)
            seat = _reseat(saved, leftover.resume_number, wire)
            if seat is None:
                return True
            if game_id in self.seats:
                return False
        seat.stretch.take_leftover(leftover, seat.now_ms())
        seat.handed_in = True
        self.seats[game_id] = seat
        self.stop(seat, Cause(leftover.cause))
        return bool(seat.closed.get())


def _restore(saved: SavedGame) -> Timeline:
    run = Run(saved.game.setup)
    tick = saved.position.tick
    inputs = [edge.input() for edge in saved.edges]
    for _ in politely(run.follow(inputs, until_tick=tick)):
        pass
    return Timeline(run, [entry for entry in inputs if entry.tick > tick])


def _still(saved: SavedGame) -> Answer:
    return {"tick": saved.game.saved_tick, "scene": _restore(saved).live.scene(Audience.PLAYER)}


def _reseat(saved: SavedGame, resume_number: int, wire: Wire) -> Seat | None:
    """Take up a stretch that has stopped, if it can still take its browser's last ticks."""
    stretch = saved.stretch
    if stretch is None or stretch.resume_number != resume_number or stretch.handed_in:
        return None
    if saved.game.status == GameStatus.FINISHED:
        return None
    live = LiveStretch(_restore(saved), saved.position)
    played_s = time.time() - stretch.started_at + stretch.after_tick / TICKS_PER_S
    return Seat(live, wire, time.monotonic() - played_s)
