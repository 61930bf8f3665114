"""A game is a record: rules, parameters, seed and inputs determine all the rest."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from simulation.games.catalogue import rules_for
from simulation.games.contract import Event, Input, Measures, Rules
from simulation.games.parameters import complete
from simulation.games.scene import Audience, Stage


@dataclass(frozen=True)
class Setup:
    """What is fixed before the first tick."""

    game: str
    rules_version: int
    parameters: Mapping[str, float]
    seed: int

    @property
    def rules(self) -> Rules:
        return rules_for(self.game, self.rules_version)

    def stage(self, audience: Audience) -> Stage:
        return self.rules.stage(self.parameters, audience)


def new_setup(
    game: str,
    parameters: Mapping[str, float] | None = None,
    seed: int = 0,
    version: int | None = None,
) -> Setup:
    """A setup with every parameter checked and filled in; by default under the newest rules."""
    rules = rules_for(game, version)
    return Setup(rules.name, rules.version, complete(rules.parameters, parameters or {}), seed)


@dataclass(frozen=True)
class Record:
    setup: Setup
    inputs: Sequence[Input]


@dataclass(frozen=True)
class Outcome:
    """What running a record gives. It is stored so that exports are quick and replays checkable."""

    ticks: int
    measures: Measures
    events: Sequence[Event]
    digest: str


class Run:
    """A game being played, recorded and measured: by a person, a model or a replay."""

    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        game, meter = setup.rules.start(setup.parameters, setup.seed)
        self.game = game
        self._meter = meter
        # Looked up once: mypyc finds a protocol's method by name on every call.
        self._step, self._observe = game.step, meter.observe
        self.inputs: list[Input] = []
        self.events: list[Event] = []

    def step(self, inputs: Sequence[Input] = ()) -> Sequence[Event]:
        """Run the next tick. Each input must carry that tick's number."""
        events = self._step(inputs)
        self._observe(inputs, events)
        if inputs:
            self.inputs.extend(inputs)
        if events:
            self.events.extend(events)
        return events

    def follow(self, inputs: Iterable[Input], until_tick: int | None = None) -> Iterator[int]:
        """Play logged inputs to the end, or to `until_tick`, yielding each tick after it runs."""
        by_tick: dict[int, list[Input]] = {}
        for entry in inputs:
            by_tick.setdefault(entry.tick, []).append(entry)
        while not self.game.finished and self.game.tick != until_tick:
            self.step(by_tick.get(self.game.tick + 1, []))
            yield self.game.tick

    def record(self) -> Record:
        return Record(self.setup, self.inputs)

    def outcome(self) -> Outcome:
        return Outcome(self.game.tick, self._meter.measures(), self.events, self._digest())

    def _digest(self) -> str:
        # Rounded, so that the last bit of a platform's sine does not count as another game.
        state = {name: round(value * 1000) for name, value in self.game.state().items()}
        events = [[event.tick, event.name] for event in self.events]
        return hashlib.sha256(json.dumps([state, events]).encode()).hexdigest()[:16]


def trace_of(record: Record, until_tick: int | None = None) -> list[tuple[float, ...]]:
    """A tick, then the columns of the game's trace, for each decision cycle."""
    trace = record.setup.rules.trace
    if trace is None:
        return []
    run = Run(record.setup)
    rows = ((tick, trace.row(run.game)) for tick in run.follow(record.inputs, until_tick))
    return [(tick, *row) for tick, row in rows if row is not None]


def replay(record: Record) -> Outcome:
    run = Run(record.setup)
    for _ in run.follow(record.inputs):
        pass
    return run.outcome()
