"""The two copies of a game in play. No I/O and no clock: time comes in as a tick number.

*Settled* has run only ticks that the browser has confirmed, so it is what the keys really did.
*Live* runs on by the clock with the edges heard so far, and is only ever shown.
"""

from collections.abc import Iterable, Sequence

from app.play_log import Edge
from simulation.errors import InputError
from simulation.games.contract import Event, Input
from simulation.games.record import Run

LIVE_DELAY_TICKS = 2
MAX_LIVE_LEAD_TICKS = 15


class Timeline:
    def __init__(self, settled: Run, saved_ahead: Iterable[Input] = ()) -> None:
        """`saved_ahead` are inputs for coming ticks that are in the store already."""
        self.settled = settled
        self.live = settled.game.copy()
        self.confirmed_tick = settled.game.tick
        self._allowed = settled.setup.rules.allowed_values()
        self._inputs: dict[int, list[Input]] = {}
        for entry in saved_ahead:
            self._inputs.setdefault(entry.tick, []).append(entry)
        self._unsaved: list[Edge] = []
        self._live_is_stale = False
        self._announced: set[tuple[int, str]] = set()

    def add(self, edge: Edge) -> bool:
        """Take an edge from the browser. Returns whether it came too late for the live copy."""
        if edge.control not in self._allowed:
            raise InputError(f"this game has no key named {edge.control!r}")
        if edge.value not in self._allowed[edge.control]:
            raise InputError(f"{edge.control} cannot take the value {edge.value}")
        if edge.tick <= self.confirmed_tick:
            raise InputError(f"an edge is for tick {edge.tick}, which is already confirmed")
        if self._unsaved and edge.tick < self._unsaved[-1].tick:
            raise InputError(f"an edge for tick {edge.tick} follows one for a later tick")
        self._unsaved.append(edge)
        self._inputs.setdefault(edge.tick, []).append(edge.input())
        late = edge.tick <= self.live.tick
        self._live_is_stale |= late
        return late

    def confirm(self, tick: int) -> None:
        """The browser has sent every edge up to this tick."""
        if tick < self.confirmed_tick:
            raise InputError(f"tick {tick} is confirmed after tick {self.confirmed_tick}")
        self.confirmed_tick = tick

    def missing_from(self, resent: Sequence[Edge]) -> Sequence[Edge]:
        """Of all the edges that a browser sends again, those that have not been heard yet."""
        heard = sum(edge.tick > self.confirmed_tick for edge in self._unsaved)
        return [edge for edge in resent if edge.tick > self.confirmed_tick][heard:]

    def advance(self, clock_tick: int) -> list[str]:
        """Bring both copies up to the clock. Returns the names of events not announced before."""
        # A confirmation from a fast clock waits here for ours.
        horizon = clock_tick - LIVE_DELAY_TICKS
        settle_to = min(self.confirmed_tick, horizon)
        if self._live_is_stale:
            self.live = self.settled.game.copy()
            self._live_is_stale = False
        live = self.live
        live_to = min(horizon, settle_to + MAX_LIVE_LEAD_TICKS)
        names: list[str] = []
        while live.tick < live_to and not live.finished:
            if events := live.step(self._inputs.get(live.tick + 1, ())):
                names += self._unannounced(events)
        if settle_to > self.settled.game.tick:
            self.settle(settle_to)
        return names

    def settle(self, tick: int) -> None:
        """Run the settled copy up to a tick that is confirmed."""
        game = self.settled.game
        while game.tick < tick and not game.finished:
            self.settled.step(self._inputs.pop(game.tick + 1, ()))
        if self._announced:
            self._announced = {seen for seen in self._announced if seen[0] > game.tick}

    def unsaved_edges(self) -> list[Edge]:
        """The settled edges that the store does not have yet."""
        tick = self.settled.game.tick
        return [edge for edge in self._unsaved if edge.tick <= tick]

    def mark_saved(self, tick: int) -> None:
        self._unsaved = [edge for edge in self._unsaved if edge.tick > tick]

    def _unannounced(self, events: Sequence[Event]) -> list[str]:
        # A rebuilt live copy meets the same events again; each should sound once.
        fresh = [event for event in events if (event.tick, event.name) not in self._announced]
        self._announced.update((event.tick, event.name) for event in fresh)
        return [event.name for event in fresh]


def releases(edges: Iterable[Edge], tick: int) -> list[Edge]:
    """The edges that let go, at `tick`, of whatever these edges leave held."""
    values = {edge.control: edge.value for edge in edges}
    return [Edge(tick, control, 0, flag="forced") for control, value in values.items() if value]
