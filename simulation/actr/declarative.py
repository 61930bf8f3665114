"""Declarative memory. A fact's activation is noise alone, as in the paper's models."""

import math
from collections.abc import Sequence
from typing import Final

from simulation.actr.buffers import BUSY, EMPTY, FREE, FULL, Module, Request
from simulation.actr.noise import Noise, whole_ms
from simulation.actr.production import Fact, Value
from simulation.actr.scheduler import NEVER_MS, Scheduler
from simulation.actr.settings import Settings

NO_FACT: Final = -1


class Declarative(Module):
    def __init__(
        self, scheduler: Scheduler, noise: Noise, settings: Settings, facts: Sequence[Fact]
    ) -> None:
        super().__init__("retrieval", scheduler)
        self.facts = list(facts)
        # The number of the fact in the buffer. The matcher reads the fact itself, not slots.
        self.retrieved = NO_FACT
        self._coming = NO_FACT
        self._noise = noise
        self._latency_factor_ms = settings.latency_factor_s * 1000
        self._activation_noise = settings.activation_noise
        self._threshold = settings.retrieval_threshold
        # For each slot, the facts that hold each value.
        self._index: dict[str, dict[Value, list[int]]] = {}

    def request(self, request: Request) -> None:
        """Start a retrieval, in place of any that is under way."""
        self.clear()
        self.state.write(BUSY)
        self._coming = NO_FACT
        best = self._threshold
        for number in self._matching(request):
            activation = self._noise.logistic(self._activation_noise)
            if activation >= best:
                best = activation
                self._coming = number
        self.due_ms = self.scheduler.now_ms + whole_ms(self._latency_factor_ms * math.exp(-best))

    def _matching(self, request: Request) -> list[int]:
        numbers: list[int] | None = None
        for slot, value in request.items():
            holding = self._holding(slot, value)
            numbers = holding if numbers is None else [n for n in numbers if n in holding]
        return list(range(len(self.facts))) if numbers is None else numbers

    def _holding(self, slot: str, value: Value) -> list[int]:
        by_value = self._index.get(slot)
        if by_value is None:
            by_value = self._index[slot] = {}
            for number, fact in enumerate(self.facts):
                by_value.setdefault(dict(fact).get(slot), []).append(number)
        return by_value.get(value) or []

    def act(self) -> None:
        self.due_ms = NEVER_MS
        self.retrieved = self._coming
        self.state.write(FREE)
        self.content.write("failure" if self.retrieved == NO_FACT else FULL)
        if self.scheduler.tracing:
            self.scheduler.note("declarative", self._outcome())

    def _outcome(self) -> str:
        if self.retrieved == NO_FACT:
            return "retrieval-failure"
        slots = self.facts[self.retrieved]
        return "retrieved " + "  ".join(f"{slot} {value}" for slot, value in slots)

    def clear(self) -> None:
        self.retrieved = NO_FACT
        self.content.write(EMPTY)
