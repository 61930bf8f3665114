"""What an export works out from the records, for the games that declare it."""

from collections import defaultdict, deque
from collections.abc import Sequence

from app.export.entries import GameEntry
from simulation.games.contract import Column, Measures, Rules
from simulation.games.record import Record, trace_of


def cycle_rows(game: GameEntry, columns: Sequence[Column]) -> list[Sequence[object]]:
    """The game's trace as far as it was played, in the columns of cycles.csv after the first."""
    trace = game.setup.rules.trace
    if trace is None:
        return []
    rows = trace_of(Record(game.setup, [edge.input() for edge in game.edges]), game.ticks)
    names = ["tick", *(column.name for column in trace.columns)]
    places = [names.index(c.name) if c.name in names else None for c in columns[1:]]
    return [[None if at is None else row[at] for at in places] for row in rows]


class SlidingMeans:
    """Follows one player's finished games, in order."""

    def __init__(self) -> None:
        self._recent: defaultdict[str, deque[float]] = defaultdict(deque)

    def after(self, rules: Rules, measures: Measures) -> dict[str, float]:
        """The means whose window is full and ends with this game."""
        means = {}
        for column, measure, games in rules.sliding:
            if (value := measures[measure]) is not None:
                recent = self._recent[column.name]
                recent.append(value)
                if len(recent) == games:
                    means[column.name] = sum(recent) / games
                    recent.popleft()
        return means
