"""The game-state buffer: exact values, renewed on every frame, with no delay or noise."""

from collections.abc import Callable, Mapping

from simulation.actr.buffers import FULL, Module, Request, Slot
from simulation.actr.production import Value
from simulation.actr.scheduler import Scheduler

Sense = Callable[[], Value]


class Percept(Slot):
    """A slot that the world either writes, or leaves to be sensed when a rule reads it."""

    def __init__(self, name: str, perception: "Perception") -> None:
        super().__init__(name, perception.scheduler, perception.volatility)
        self.perception = perception
        self.sense: Sense | None = None
        self.frame = -1

    def read(self) -> Value:
        sense = self.sense
        if sense is not None and self.frame != self.perception.frame:
            self.frame = self.perception.frame
            self.value = sense()
        return self.value


class Perception(Module):
    def __init__(self, scheduler: Scheduler) -> None:
        super().__init__("game", scheduler, volatility=3)
        self.frame = 0
        # What the last request asked to attend to, until the world takes it.
        self.attention: Value = None
        self._sensed_bits = 0
        self._emptied = True

    def new_slot(self, name: str) -> Slot:
        return Percept(name, self)

    def face(self, senses: Mapping[str, Sense]) -> None:
        """Turn to a new world. The slots of the old one are left empty."""
        for name in senses:
            self.slot(name)
        self.attention = None
        self._sensed_bits = 0
        for name, slot in self.slots.items():
            assert isinstance(slot, Percept)
            slot.write(None)
            slot.sense = senses.get(name)
            if name in senses:
                self._sensed_bits |= slot.bits

    def next_frame(self) -> None:
        self.frame += 1
        self.scheduler.changed_bits |= self._sensed_bits
        if self._emptied:
            self._emptied = False
            self.content.write(FULL)

    def request(self, request: Request) -> None:
        """Look afresh. Like any request this empties the buffer, here until the next frame."""
        self.attention = request.get("attend")
        self.clear()

    def clear(self) -> None:
        super().clear()
        self._emptied = True
