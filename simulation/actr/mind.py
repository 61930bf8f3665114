"""One ACT-R model: the modules, joined by their buffers and one clock."""

from collections.abc import Sequence

from simulation.actr.buffers import Module, Workspace
from simulation.actr.controller import Controller
from simulation.actr.declarative import Declarative
from simulation.actr.matcher import Matcher
from simulation.actr.motor import Motor
from simulation.actr.noise import Noise
from simulation.actr.perception import Perception
from simulation.actr.procedural import Procedural
from simulation.actr.production import Fact
from simulation.actr.rule import Rule
from simulation.actr.scheduler import Scheduler
from simulation.actr.settings import Settings
from simulation.actr.temporal import Temporal


class Mind:
    def __init__(
        self, settings: Settings, rules: Sequence[Rule], facts: Sequence[Fact], seed: str
    ) -> None:
        scheduler, noise = Scheduler(), Noise(seed)
        self.scheduler = scheduler
        self.noise = noise
        self.goal = Workspace("goal", scheduler, 0)
        self.imaginal = Workspace("imaginal", scheduler, settings.imaginal_ms)
        self.declarative = Declarative(scheduler, noise, settings, facts)
        self.motor = Motor(scheduler, noise, settings.motor)
        self.temporal = Temporal(scheduler, noise, settings.clock_noise)
        self.perception = Perception(scheduler)
        self.controller = Controller(scheduler, noise, settings, self.goal)
        self._modules: list[Module] = [
            self.goal,
            self.imaginal,
            self.declarative,
            self.motor,
            self.temporal,
            self.perception,
        ]
        matcher = Matcher({module.name: module for module in self._modules}, self.declarative)
        self.procedural = Procedural(scheduler, noise, settings, matcher)
        scheduler.enrol([*self._modules, self.controller, self.procedural])
        for rule in rules:
            self.procedural.add(rule)

    def run_until(self, end_ms: int) -> None:
        self.scheduler.run_until(end_ms, self.procedural)

    def notice(self, outcome: str, amount: float) -> None:
        """Feedback from the world. It reaches the imaginal buffer and the trackers with no rule."""
        self.imaginal.put(outcome, amount)
        self.controller.credit(outcome, amount)

    def begin_episode(self, tracing: bool) -> None:
        """Break off all activity, and empty the buffers and logs. Everything learned is kept."""
        for module in self._modules:
            module.stop()
        self.procedural.stop()
        for rule in self.procedural.rules:
            rule.firings = 0
        self.controller.samples = []
        self.controller.resume()
        self.scheduler.tracing = tracing
        self.scheduler.trace = []
