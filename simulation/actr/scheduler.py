"""Simulated time, in whole milliseconds, and the order of events."""

from typing import Final, NamedTuple

NEVER_MS: Final = 1 << 60
# Slots beyond this many share a bit, which can only cause a needless match.
CHANGE_BITS: Final = 60
ALL_BITS: Final = (1 << CHANGE_BITS) - 1


class TraceLine(NamedTuple):
    time_ms: int
    module: str
    event: str

    def __str__(self) -> str:
        return f"{self.time_ms / 1000:10.3f}   {self.module:<12} {self.event}"


class Process:
    """Something that acts in time. It keeps its own events, and shows when the next is due."""

    def __init__(self, scheduler: "Scheduler") -> None:
        self.scheduler = scheduler
        self.due_ms = NEVER_MS
        # The scheduler walks a chain, which compiles to much faster code than a list does.
        self.next_process: Process | None = None

    def act(self) -> None:
        """Carry out the event that is due now, and set `due_ms` to the next."""
        raise NotImplementedError


class Chooser(Process):
    """The process that looks at the buffers once all the events of an instant are over."""

    def __init__(self, scheduler: "Scheduler") -> None:
        super().__init__(scheduler)
        # The slots whose change could let a rule match.
        self.awaited_bits = 0

    def choose(self) -> None:
        """Take the scheduler's `changed_bits`, and set `due_ms` if anything is to be done."""
        raise NotImplementedError


class Scheduler:
    def __init__(self) -> None:
        self.now_ms = 0
        self._first_process: Process | None = None
        # One bit for each slot that has changed since the last match.
        self.changed_bits = 0
        self.tracing = False
        self.trace: list[TraceLine] = []
        self._slots = 0

    def enrol(self, processes: list[Process]) -> None:
        """Of simultaneous events, those of a process earlier in the list come first."""
        for process in reversed(processes):
            process.next_process = self._first_process
            self._first_process = process

    def new_bit(self) -> int:
        self._slots += 1
        return 1 << (self._slots % CHANGE_BITS)

    def note(self, module: str, event: str) -> None:
        self.trace.append(TraceLine(self.now_ms, module, event))

    def run_until(self, end_ms: int, chooser: Chooser) -> None:
        """Run every event up to `end_ms`. A choice at that instant waits for the world to act."""
        while True:
            first: Process = chooser
            due_ms = NEVER_MS
            process = self._first_process
            while process is not None:
                if process.due_ms < due_ms:
                    first = process
                    due_ms = process.due_ms
                process = process.next_process
            now_ms = self.now_ms
            if now_ms < due_ms and now_ms < end_ms and self.changed_bits & chooser.awaited_bits:
                chooser.choose()
                if chooser.due_ms < due_ms:
                    continue
            if due_ms > end_ms:
                break
            self.now_ms = due_ms
            first.act()
        self.now_ms = end_ms
