"""One stretch of play: holds a browser to the clock, makes its frames and gathers evidence."""

from collections.abc import Iterable, Sequence

from app.live.messages import Keys, Leftover, Report, WireEdge
from app.live.timeline import Timeline
from app.play_log import Cause, Edge, Evidence
from app.store.progress import Position, Save
from simulation.errors import InputError
from simulation.games.contract import TICK_MS, TICKS_PER_S
from simulation.games.scene import Audience

MAX_AHEAD_OF_CLOCK_TICKS = 3 * TICKS_PER_S
MAX_SILENCE_TICKS = 3 * TICKS_PER_S
MAX_UNSAVED_TICKS = 3 * TICKS_PER_S
# A browser pauses itself long before it has this much that is not saved.
MAX_LEFTOVER_TICKS = 15 * TICKS_PER_S
# People send 4 edges a second, and 18 at most.
MAX_EDGES_PER_TICK = 4
EDGE_BURST = 1200


class LiveStretch:
    """All times are game time: ms since the game began, without its pauses, by our clock."""

    def __init__(self, timeline: Timeline, saved: Position) -> None:
        self.timeline = timeline
        self.saved = saved
        self.evidence = Evidence()
        self.first_tick = saved.tick
        self._edge_count = 0
        self._sequence = 0
        self._told_tick = saved.tick

    def receive(self, keys: Keys, now_ms: float) -> None:
        if keys.resume_number != self.saved.resume_number or keys.sequence <= self._sequence:
            return
        if keys.sequence != self._sequence + 1:
            raise InputError(f"message {keys.sequence} follows message {self._sequence}")
        self._sequence = keys.sequence
        if keys.edges:
            self._add(_edges(keys.edges, now_ms), now_ms)
        self._check_clock(keys.confirmed_tick, now_ms)
        self.timeline.confirm(keys.confirmed_tick)
        if keys.report:
            self._note(keys.report, now_ms)

    def take_leftover(self, leftover: Leftover, now_ms: float) -> None:
        """Take the browser's last ticks, which it drew before it stopped."""
        self._check_clock(leftover.tick, now_ms)
        if leftover.tick > self.saved.tick + MAX_LEFTOVER_TICKS:
            raise InputError(f"tick {leftover.tick} is too far past the last saved tick")
        timeline = self.timeline
        self._add(timeline.missing_from(_edges(leftover.edges, now_ms)), now_ms)
        timeline.confirm(max(leftover.tick, timeline.confirmed_tick))

    def frame(self, clock_tick: int, now_ms: float) -> list[object]:
        """Advance to the clock and describe the live copy."""
        timeline = self.timeline
        events = timeline.advance(clock_tick)
        live, settled = timeline.live, timeline.settled.game
        frame: list[object] = [live.tick, live.scene(Audience.PLAYER), events]
        if settled.tick != self._told_tick:
            self._told_tick = settled.tick
            frame.append((settled.tick, self.saved.tick, settled.motion(), int(now_ms)))
        return frame

    def reason_to_stop(self, clock_tick: int) -> Cause | None:
        settled = self.timeline.settled.game
        if settled.finished:
            return Cause.FINISHED
        if clock_tick - self.timeline.confirmed_tick > MAX_SILENCE_TICKS:
            return Cause.NETWORK
        if settled.tick - self.saved.tick > MAX_UNSAVED_TICKS:
            return Cause.STORAGE
        return None

    def take_save(self) -> Save:
        """All that is settled and not saved. The evidence starts afresh."""
        timeline = self.timeline
        evidence, self.evidence = self.evidence, Evidence()
        return Save(self.saved, timeline.settled.game.tick, timeline.unsaved_edges(), evidence)

    def mark_saved(self, save: Save) -> None:
        self.saved = self.saved._replace(tick=save.tick)
        self.timeline.mark_saved(save.tick)

    def _add(self, edges: Sequence[Edge], now_ms: float) -> None:
        self._edge_count += len(edges)
        ticks_played = self._clock_tick(now_ms) - self.first_tick
        if self._edge_count > EDGE_BURST + MAX_EDGES_PER_TICK * ticks_played:
            raise InputError(f"more than {MAX_EDGES_PER_TICK * TICKS_PER_S} key edges a second")
        for edge in edges:
            self._check_clock(edge.tick, now_ms)
            self.evidence.late_edges += self.timeline.add(edge)

    def _check_clock(self, tick: int, now_ms: float) -> None:
        clock_tick = self._clock_tick(now_ms)
        if tick > clock_tick + MAX_AHEAD_OF_CLOCK_TICKS:
            raise InputError(f"tick {tick} is in the future; the game is at tick {clock_tick}")

    def _clock_tick(self, now_ms: float) -> int:
        return max(self.first_tick, int(now_ms / TICK_MS))

    def _note(self, report: Report, now_ms: float) -> None:
        evidence = self.evidence
        evidence.drawn_frames += report.drawn_frames
        evidence.drawn_ms += report.drawn_ms
        evidence.longest_frame_ms = max(evidence.longest_frame_ms, report.longest_frame_ms)
        if report.echo_ms is not None:
            evidence.round_trips_ms.append(max(0, int(now_ms - report.echo_ms)))


def _edges(sent: Iterable[WireEdge], now_ms: float) -> list[Edge]:
    arrival_ms = round(now_ms, 1)
    return [
        Edge(tick, control, value, browser_ms, arrival_ms, "moved" if moved else "")
        for tick, control, value, browser_ms, moved in sent
    ]
