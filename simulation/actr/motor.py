"""The manual module, after EPIC (Kieras and Meyer, 1997), with ACT-R's held keys and timed taps.

A movement is prepared, waits for its execution stage, and is executed; initiation is the opening
part of execution. A request names a `command` (punch, tap, hold, release or release-all), a
`finger` and, for a tap, its length in `ms`.
"""

from typing import Final

from simulation.actr.buffers import BUSY, FREE, Module, Request, Slot
from simulation.actr.noise import Noise, whole_ms
from simulation.actr.scheduler import NEVER_MS, Scheduler
from simulation.actr.settings import MotorTimes
from simulation.errors import InputError

HANDS: Final = ("left", "right")
DIGITS: Final = ("thumb", "index", "middle", "ring", "pinkie")
DEFAULT_TAP_MS: Final = 75.0

PREPARED: Final = 0
INITIATED: Final = 1
DOWN: Final = 2
UP: Final = 3
FINISHED: Final = 4
STEP_NAMES: Final = ("prepared", "initiated", "down", "up", "finished")


class Stage:
    """Executes one movement at a time."""

    def __init__(self) -> None:
        self.free_ms = 0


class Finger:
    def __init__(self, name: str, hand: str, stage: Stage, position: Slot) -> None:
        self.name = name
        self.hand = hand
        self.stage = stage
        self.position = position
        # Whether the movements asked for so far will leave it down, and when it last rises.
        self.held = False
        self.up_ms = 0


class Step:
    def __init__(self, time_ms: int, kind: int, finger: Finger) -> None:
        self.time_ms = time_ms
        self.kind = kind
        self.finger = finger


class Motor(Module):
    def __init__(self, scheduler: Scheduler, noise: Noise, times: MotorTimes) -> None:
        super().__init__("manual", scheduler, volatility=1)
        self._noise = noise
        self._feature_ms = times.feature_ms
        self._initiation_ms = times.initiation_ms
        self._burst_ms = times.burst_ms
        self._closure_ms = times.key_closure_ms
        self._release_ms = times.key_release_ms
        self._randomisation = times.randomisation
        self._preparation = self._query("preparation")
        self._processor = self._query("processor")
        self._fingers: dict[str, Finger] = {}
        stage = Stage()
        for hand in HANDS:
            if times.stage_per_hand:
                stage = Stage()
            for digit in DIGITS:
                name = f"{hand}-{digit}"
                self._fingers[name] = Finger(name, hand, stage, self._query(name))
        # Each finger that has gone down (1) or up (0) since the world last took these.
        self.strokes: list[tuple[str, int]] = []
        self._steps: list[Step] = []
        self._last_prepared: Finger | None = None
        self._preparing = False
        self._uninitiated = 0
        self._unfinished = 0
        self.stop()

    def _query(self, name: str) -> Slot:
        self.queries[name] = self.new_slot(f"?manual.{name}")
        return self.queries[name]

    def stop(self) -> None:
        """Take the hands off the keys."""
        super().stop()
        self._preparation.write(FREE)
        self._processor.write(FREE)
        for finger in self._fingers.values():
            finger.position.write("up")
            finger.held = False
            finger.up_ms = finger.stage.free_ms = 0
        self.strokes.clear()
        self._steps.clear()
        self._last_prepared = None
        self._preparing = False
        self._uninitiated = self._unfinished = 0

    def request(self, request: Request) -> None:
        command = request.get("command")
        if self._preparing:
            if self.scheduler.tracing:
                self.scheduler.note("motor", "jammed")
        elif command == "tap":
            length_ms = request.get("ms")
            tap_ms = length_ms if isinstance(length_ms, float) else DEFAULT_TAP_MS
            self._tap(self._finger(request), tap_ms)
        elif command == "hold":
            self._hold(self._finger(request))
        elif command == "release":
            self._release(self._finger(request))
        elif command == "punch":
            self._punch(self._finger(request))
        elif command == "release-all":
            self._release_all()
        else:
            raise InputError(f"the manual module has no command {command!r}")

    def _finger(self, request: Request) -> Finger:
        name = request.get("finger")
        finger = self._fingers.get(name) if isinstance(name, str) else None
        if finger is None:
            raise InputError(f"the manual module has no finger {name!r}")
        return finger

    def _tap(self, finger: Finger, length_ms: float) -> None:
        down_ms = self._press(finger) + self._closure_ms
        self._lift(finger, down_ms + self._varied(length_ms))
        # The stage is taken for the length asked for, however long the key stays down.
        self._finish(finger, down_ms + whole_ms(length_ms) + self._burst_ms)

    def _punch(self, finger: Finger) -> None:
        moving_ms = self._press(finger)
        self._lift(finger, moving_ms + self._release_ms)
        self._finish(finger, moving_ms + 2 * self._burst_ms)

    def _hold(self, finger: Finger) -> None:
        self._finish(finger, self._press(finger) + self._burst_ms)

    def _release(self, finger: Finger) -> None:
        if finger.held:
            moving_ms = self._begin(finger, self._new_features(finger), finger.stage.free_ms)
            self._lift(finger, moving_ms + self._release_ms)
            self._finish(finger, moving_ms + self._burst_ms)

    def _release_all(self) -> None:
        fingers = list(self._fingers.values())
        # A style of its own: all its features are new, and so are the next movement's.
        moving_ms = self._begin(fingers[0], 3, max([f.stage.free_ms for f in fingers]))
        self._last_prepared = None
        self._finish(fingers[0], moving_ms + 2 * self._burst_ms)
        for finger in fingers:
            finger.stage.free_ms = fingers[0].stage.free_ms
            if finger.held:
                self._lift(finger, moving_ms + self._release_ms)

    def _new_features(self, finger: Finger) -> int:
        last = self._last_prepared
        if last is None:
            return 3
        if last is finger:
            return 0
        return 1 if last.hand == finger.hand else 2

    def _begin(self, finger: Finger, features: int, stage_free_ms: int) -> int:
        """Prepare and initiate a movement. Returns when the finger starts to move."""
        prepared_ms = self.scheduler.now_ms + self._varied(float(features * self._feature_ms))
        moving_ms = max(prepared_ms, stage_free_ms) + self._initiation_ms
        self._last_prepared = finger
        self._preparing = True
        self._uninitiated += 1
        self._unfinished += 1
        self._preparation.write(BUSY)
        self._processor.write(BUSY)
        self.state.write(BUSY)
        self._plan(prepared_ms, PREPARED, finger)
        self._plan(moving_ms, INITIATED, finger)
        return moving_ms

    def _press(self, finger: Finger) -> int:
        """Returns when the downward stroke starts. A finger that is down has to rise first."""
        moving_ms = self._begin(finger, self._new_features(finger), finger.stage.free_ms)
        if finger.held:
            self._lift(finger, moving_ms + self._release_ms)
            moving_ms += self._burst_ms
        moving_ms = max(moving_ms, finger.up_ms - self._closure_ms)
        finger.held = True
        self._plan(moving_ms + self._closure_ms, DOWN, finger)
        return moving_ms

    def _lift(self, finger: Finger, time_ms: int) -> None:
        finger.held = False
        finger.up_ms = time_ms
        self._plan(time_ms, UP, finger)

    def _finish(self, finger: Finger, time_ms: int) -> None:
        finger.stage.free_ms = time_ms
        self._plan(time_ms, FINISHED, finger)

    def _varied(self, time_ms: float) -> int:
        return whole_ms(self._noise.randomised(time_ms, self._randomisation))

    def _plan(self, time_ms: int, kind: int, finger: Finger) -> None:
        place = len(self._steps)
        while place and self._steps[place - 1].time_ms > time_ms:
            place -= 1
        self._steps.insert(place, Step(time_ms, kind, finger))
        self.due_ms = self._steps[0].time_ms

    def act(self) -> None:
        step = self._steps.pop(0)
        self.due_ms = self._steps[0].time_ms if self._steps else NEVER_MS
        moves = step.kind == DOWN or step.kind == UP
        if moves:
            step.finger.position.write("down" if step.kind == DOWN else "up")
            self.strokes.append((step.finger.name, 1 if step.kind == DOWN else 0))
        elif step.kind == PREPARED:
            self._preparing = False
            self._preparation.write(FREE)
        elif step.kind == INITIATED:
            self._uninitiated -= 1
            if not self._uninitiated:
                self._processor.write(FREE)
        else:
            self._unfinished -= 1
            if not self._unfinished:
                self.state.write(FREE)
        if self.scheduler.tracing:
            name = STEP_NAMES[step.kind]
            self.scheduler.note("motor", f"{name} {step.finger.name}" if moves else name)
