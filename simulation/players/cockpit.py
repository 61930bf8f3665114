"""Joins a model to a game: frames and outcomes go in, and key edges come out."""

from collections.abc import Sequence
from typing import Final

from simulation.actr.mind import Mind
from simulation.games.contract import TICKS_PER_S, Event, Input
from simulation.games.fortress import Fortress
from simulation.games.record import Run
from simulation.games.track import Track
from simulation.players.fortress_view import FortressView
from simulation.players.instructions import FINGER_KEYS
from simulation.players.track_view import TrackView
from simulation.players.variants import Feedback
from simulation.players.view import View

# The outcome that every tracker follows when the feedback is the score.
SCORE: Final = "score"
POINTS_PER_OUTCOME: Final = 10
NO_EDGES: Final[tuple[Input, ...]] = ()
# Makes a named tuple without running its constructor, which mypyc cannot compile.
_new_tuple: Final = tuple.__new__


class Cockpit:
    def __init__(self, mind: Mind, run: Run, feedback: Feedback) -> None:
        self._mind = mind
        self._run = run
        self._feedback = feedback
        self._points = 0
        game, name = run.game, run.setup.game
        if isinstance(game, Fortress):
            self._view: View = FortressView(mind.perception, name, game)
        else:
            assert isinstance(game, Track)
            self._view = TrackView(mind.perception, name, game)
        self._last_tick = self._view.ship.handling.last_tick

    def fly(self) -> None:
        """Play the game to its end. A key that moves between two frames acts on the second."""
        mind, run, view = self._mind, self._run, self._view
        start_ms = mind.scheduler.now_ms
        view.look()
        for tick in range(1, self._last_tick + 1):
            mind.run_until(start_ms + tick * 1000 // TICKS_PER_S)
            events = run.step(self._edges(tick)) if mind.motor.strokes else run.step(NO_EDGES)
            view.look()
            if events or view.judgements:
                self._give_feedback(events)

    def _edges(self, tick: int) -> list[Input]:
        strokes = self._mind.motor.strokes
        edges = [_new_tuple(Input, (tick, FINGER_KEYS[finger], down)) for finger, down in strokes]
        strokes.clear()
        return edges

    def _give_feedback(self, events: Sequence[Event]) -> None:
        mind, view = self._mind, self._view
        change = view.ship.points - self._points
        self._points = view.ship.points
        if self._feedback is Feedback.FEATURES:
            for event in events:
                mind.notice("death" if event.name.endswith("death") else event.name, 1.0)
            for judgement in view.judgements:
                mind.notice(judgement, 1.0)
        elif change and self._feedback is Feedback.POINTS:
            mind.notice(SCORE, change / POINTS_PER_OUTCOME)
        elif change:
            mind.notice(SCORE, 1.0 if change > 0 else -1.0)
        view.judgements.clear()
