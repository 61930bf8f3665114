"""What bots saw of the server's timing."""

from collections import Counter
from collections.abc import Callable


class Tally:
    def __init__(self) -> None:
        self.pauses = 0
        # Counted in tenths of a millisecond, so that a long run takes no more memory.
        self._gaps: Counter[int] = Counter()
        self._total_s = 0.0

    def watch_frames(self) -> Callable[[float], None]:
        """A listener for the arrival times of one unbroken stream of frames."""
        previous_s: float | None = None

        def note(arrival_s: float) -> None:
            nonlocal previous_s
            if previous_s is not None:
                self._gaps[round((arrival_s - previous_s) * 10_000)] += 1
                self._total_s += arrival_s - previous_s
            previous_s = arrival_s

        return note

    def figures(self) -> dict[str, float | None]:
        frames = self._gaps.total()
        return {
            "frames": frames,
            "hz": round(frames / self._total_s, 3) if self._total_s else None,
            "frame_gap_p99_ms": self._gap_ms(0.99),
            "frame_gap_max_ms": self._gap_ms(1),
            "pauses": self.pauses,
        }

    def _gap_ms(self, share: float) -> float | None:
        remaining = share * self._gaps.total()
        for tenths, count in sorted(self._gaps.items()):
            remaining -= count
            if remaining <= 0:
                return tenths / 10
        return None
