"""When each key was down and each axis was off centre, for the viewer and the video alike."""

from bisect import bisect_right
from dataclasses import dataclass

from simulation.games.record import Record

# From the first tick up to, but not including, the second, the control had this value.
Span = tuple[int, int, int]


@dataclass(frozen=True)
class Lane:
    name: str
    label: str
    # What is printed on the key; None for an axis.
    key: str | None
    least: int
    most: int
    spans: list[Span]

    def value_at(self, tick: int) -> int:
        begun = bisect_right(self.spans, tick, key=lambda span: span[0])
        return self.spans[begun - 1][2] if begun and tick < self.spans[begun - 1][1] else 0


def lanes_of(record: Record, last_tick: int) -> list[Lane]:
    """Axes have lanes if any was used. Keys have them unless only axes were."""
    rules = record.setup.rules
    keys = [
        Lane(c.name, c.label, _key_name(c.key_code), 0, 1, _spans(record, c.name, last_tick))
        for c in rules.controls
        if c.has_effect
    ]
    axes = [
        Lane(a.name, a.label, None, a.least, a.most, _spans(record, a.name, last_tick))
        for a in rules.axes
    ]
    if not any(lane.spans for lane in axes):
        return keys
    return keys + axes if any(lane.spans for lane in keys) else axes


def _key_name(code: str) -> str:
    return code.removeprefix("Key").removeprefix("Arrow")


def _spans(record: Record, control: str, last_tick: int) -> list[Span]:
    spans = []
    since, held = 0, 0
    for tick, name, value in record.inputs:
        if name == control and value != held and tick <= last_tick:
            if held:
                # A tap within one tick counts for that tick.
                spans.append((since, max(tick, since + 1), held))
            since, held = tick, value
    return [*spans, (since, last_tick + 1, held)] if held else spans
