"""Buffers, the slots that rules read, and the two modules that only hold a chunk."""

import math
from typing import Final

from simulation.actr.production import Value
from simulation.actr.scheduler import NEVER_MS, Process, Scheduler

Request = dict[str, Value]

FREE: Final = "free"
BUSY: Final = "busy"
FULL: Final = "full"
EMPTY: Final = "empty"


class Source:
    """Anything that a rule can read. Two sources with one `name` always have one value."""

    def __init__(self, name: str, bits: int, volatility: int) -> None:
        self.name = name
        # The change bits of the slots that the value depends on.
        self.bits = bits
        # How often the value changes, as a rank. The matcher looks at steady things first.
        self.volatility = volatility

    def read(self) -> Value:
        raise NotImplementedError

    def number(self) -> float:
        """The value if it is a number. Otherwise NaN, on which every comparison fails."""
        value = self.read()
        return value if isinstance(value, float) else math.nan


class Slot(Source):
    def __init__(self, name: str, scheduler: Scheduler, volatility: int) -> None:
        super().__init__(name, scheduler.new_bit(), volatility)
        self.scheduler = scheduler
        self.value: Value = None

    def read(self) -> Value:
        return self.value

    def write(self, value: Value) -> None:
        if value is not self.value:
            self.value = value
            self.scheduler.changed_bits |= self.bits


class Module(Process):
    """A module with its buffer. A slot comes into being, empty, when it is first named."""

    def __init__(self, name: str, scheduler: Scheduler, volatility: int = 0) -> None:
        super().__init__(scheduler)
        self.name = name
        self.volatility = volatility
        self.slots: dict[str, Slot] = {}
        self.state = Slot(f"?{name}.state", scheduler, volatility)
        self.state.write(FREE)
        self.content = Slot(f"?{name}.buffer", scheduler, 0)
        self.content.write(EMPTY)
        self.queries = {"state": self.state, "buffer": self.content}

    def slot(self, name: str) -> Slot:
        if name not in self.slots:
            self.slots[name] = self.new_slot(f"{self.name}.{name}")
        return self.slots[name]

    def new_slot(self, name: str) -> Slot:
        return Slot(name, self.scheduler, self.volatility)

    def request(self, request: Request) -> None:
        raise NotImplementedError

    def clear(self) -> None:
        self.content.write(EMPTY)

    def stop(self) -> None:
        """Drop whatever is under way, and empty the buffer."""
        self.due_ms = NEVER_MS
        self.state.write(FREE)
        self.clear()


class Workspace(Module):
    """The goal and imaginal modules. A request makes a new chunk, after the module's delay."""

    def __init__(self, name: str, scheduler: Scheduler, delay_ms: int) -> None:
        super().__init__(name, scheduler)
        self.delay_ms = delay_ms
        self._coming: Request = {}

    def put(self, name: str, value: Value) -> None:
        """Write one slot from outside the production cycle."""
        self.slot(name).write(value)
        self.content.write(FULL)

    def request(self, request: Request) -> None:
        self.clear()
        self.state.write(BUSY)
        self._coming = dict(request)
        self.due_ms = self.scheduler.now_ms + self.delay_ms

    def act(self) -> None:
        self.stop()
        for name, value in self._coming.items():
            self.put(name, value)

    def clear(self) -> None:
        self.content.write(EMPTY)
        for slot in self.slots.values():
            slot.write(None)
