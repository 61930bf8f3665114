"""The paper's Controller module: it keeps control values in the goal, and tunes them."""

from collections.abc import Sequence
from typing import NamedTuple

from simulation.actr.buffers import Workspace
from simulation.actr.noise import Noise, whole_ms
from simulation.actr.scheduler import NEVER_MS, Process, Scheduler
from simulation.actr.settings import Settings
from simulation.actr.tracker import Tracker, draw_interval_s


class Control(NamedTuple):
    """A goal slot to tune, its range, and the outcomes that count +1 and -1 for it."""

    slot: str
    least: float
    most: float
    good: str
    bad: str


class Sample(NamedTuple):
    """One spell at one setting: a dot in Figure 7 of the paper."""

    control: str
    end_ms: int
    seconds: float
    setting: float
    payoff_per_s: float


class Trial:
    """A tracker, and the setting that it is trying now."""

    def __init__(self, control: Control, tracker: Tracker) -> None:
        self.slot = control.slot
        self.good = control.good
        self.bad = control.bad
        self.tracker = tracker
        self.choice = 0
        self.start_ms = 0
        self.end_ms = 0
        self.outcome = 0.0


class Controller(Process):
    def __init__(
        self, scheduler: Scheduler, noise: Noise, settings: Settings, goal: Workspace
    ) -> None:
        super().__init__(scheduler)
        self._noise = noise
        self._temperature = settings.temperature
        self._schedule = settings.schedule
        self._goal = goal
        self.trials: list[Trial] = []
        self.samples: list[Sample] = []

    def track(self, controls: Sequence[Control]) -> None:
        """Start on these controls from the prior and the full temperature, and drop all others."""
        self.trials = [
            Trial(c, Tracker(c.least, c.most, self._temperature, self._schedule)) for c in controls
        ]
        for trial in self.trials:
            self._try_another(trial)
        self.resume()

    def resume(self) -> None:
        """Put each trial's setting in the goal, and wait for the first trial to end."""
        self.due_ms = NEVER_MS
        for trial in self.trials:
            self._goal.put(trial.slot, trial.tracker.setting(trial.choice))
            self.due_ms = min(self.due_ms, trial.end_ms)

    def credit(self, outcome: str, amount: float) -> None:
        """Count an outcome for or against the settings that are in force."""
        for trial in self.trials:
            if outcome == trial.good:
                trial.outcome += amount
            elif outcome == trial.bad:
                trial.outcome -= amount

    def act(self) -> None:
        now_ms = self.scheduler.now_ms
        for trial in self.trials:
            if trial.end_ms == now_ms:
                seconds = (now_ms - trial.start_ms) / 1000
                setting = trial.tracker.setting(trial.choice)
                trial.tracker.observe(trial.choice, seconds, trial.outcome)
                self.samples.append(
                    Sample(trial.slot, now_ms, seconds, setting, trial.outcome / seconds)
                )
                self._try_another(trial)
        self.resume()

    def _try_another(self, trial: Trial) -> None:
        trial.choice = trial.tracker.choose(self._noise)
        trial.outcome = 0.0
        trial.start_ms = self.scheduler.now_ms
        interval_ms = whole_ms(1000 * draw_interval_s(self._noise, self._schedule))
        trial.end_ms = trial.start_ms + max(1, interval_ms)
        if self.scheduler.tracing:
            setting = trial.tracker.setting(trial.choice)
            self.scheduler.note("controller", f"set {trial.slot} {setting:g}")
