"""The production cycle: conflict resolution, firing, utility learning and compilation."""

from typing import Final

from simulation.actr.composition import compose
from simulation.actr.linking import Candidate, Instantiation
from simulation.actr.matcher import Matcher
from simulation.actr.noise import Noise
from simulation.actr.production import Production
from simulation.actr.rule import Rule
from simulation.actr.scheduler import ALL_BITS, NEVER_MS, Chooser, Scheduler
from simulation.actr.settings import Settings

# Firings further apart than this are not compiled.
COMPILATION_GAP_MS: Final = 2000


class Procedural(Chooser):
    def __init__(
        self, scheduler: Scheduler, noise: Noise, settings: Settings, matcher: Matcher
    ) -> None:
        super().__init__(scheduler)
        self.rules = matcher.rules
        # Rules that are learned from now on are marked with this.
        self.task = ""
        self._noise = noise
        self._matcher = matcher
        self._rule_ms = settings.rule_ms
        self._compiling = settings.compiling
        self._alpha = settings.alpha
        self._utility_noise = settings.utility_noise
        self._known: dict[Production, Rule] = {}
        self._selected: Instantiation | None = None
        self._previous: Instantiation | None = None
        self._previous_ms = 0
        # Each selection since the last reward, with its time.
        self._unpaid: list[Rule] = []
        self._unpaid_ms: list[int] = []

    def add(self, rule: Rule) -> None:
        self.rules.append(rule)
        self._known[rule.production] = rule
        if self._selected is None:
            self._look_again()

    def stop(self) -> None:
        """Drop the rule in progress. Nothing before now is compiled with, or paid for, the rest."""
        self._selected = self._previous = None
        self._forget()
        self._look_again()

    def _look_again(self) -> None:
        self.due_ms = NEVER_MS
        self.awaited_bits = self.scheduler.changed_bits = ALL_BITS

    def choose(self) -> None:
        changed_bits = self.scheduler.changed_bits
        self.scheduler.changed_bits = 0
        if self._matcher.still_blocked(changed_bits):
            return
        matches = self._matcher.match()
        if not matches:
            self.awaited_bits = self._matcher.awaited_bits
            return
        winner = matches[0] if len(matches) == 1 else self._best(matches)
        selected = self._matcher.linker.instantiation(winner)
        if self._previous is not None and not self._previous.writes_stand():
            self._previous = None
        selected.bind()
        self._selected = selected
        self._unpaid.append(selected.rule)
        self._unpaid_ms.append(self.scheduler.now_ms)
        self.awaited_bits = 0
        self.due_ms = self.scheduler.now_ms + self._rule_ms
        if self.scheduler.tracing:
            self.scheduler.note("procedural", f"selected {selected.rule.name}")

    def _best(self, matches: list[Candidate]) -> Candidate:
        best = matches[0]
        best_utility = best.rule.utility + self._noise.logistic(self._utility_noise)
        for index in range(1, len(matches)):
            utility = matches[index].rule.utility + self._noise.logistic(self._utility_noise)
            if utility > best_utility:
                best = matches[index]
                best_utility = utility
        return best

    def act(self) -> None:
        fired = self._selected
        assert fired is not None
        rule = fired.rule
        rule.firings += 1
        if self.scheduler.tracing:
            self.scheduler.note("procedural", f"fired {rule.name}")
        fired.execute()
        if self._compiling:
            self._compile(fired)
        if rule.forgets:
            self._forget()
        elif rule.reward is not None:
            self.reward(rule.reward)
        self._selected = None
        self._look_again()

    def reward(self, amount: float) -> None:
        """Equation 1b of the paper: a rule is worth the reward less the seconds that it took."""
        now_ms = self.scheduler.now_ms
        for index, rule in enumerate(self._unpaid):
            worth = amount - (now_ms - self._unpaid_ms[index]) / 1000
            rule.utility += self._alpha * (worth - rule.utility)
        self._forget()
        if self.scheduler.tracing:
            self.scheduler.note("utility", f"reward {amount:g}")

    def _forget(self) -> None:
        self._unpaid.clear()
        self._unpaid_ms.clear()

    def _compile(self, second: Instantiation) -> None:
        first, first_ms = self._previous, self._previous_ms
        self._previous, self._previous_ms = second, self.scheduler.now_ms
        if first is None or self.scheduler.now_ms - first_ms > COMPILATION_GAP_MS:
            return
        rule = first.compiled_with.get(second)
        if rule is None and second not in first.compiled_with:
            production = compose(first.rule.production, second.rule.production, second.fact)
            rule = None if production is None else self._known.get(production)
            if production is not None and rule is None:
                first.compiled_with[second] = self._learn(production, first.rule, second.rule)
                return
            first.compiled_with[second] = rule
        if rule is not None and rule.learned_in is not None:
            # Equation 1a: each time that a rule is made again, it moves toward its first parent.
            rule.utility += self._alpha * (first.rule.utility - rule.utility)

    def _learn(self, production: Production, first: Rule, second: Rule) -> Rule:
        rewards = [reward for reward in (first.reward, second.reward) if reward is not None]
        reward = max(rewards) if rewards else None
        forgets = reward is None and (first.forgets or second.forgets)
        rule = Rule(f"learned-{len(self.rules)}", production, 0.0, reward, forgets, self.task)
        self.add(rule)
        if self.scheduler.tracing:
            self.scheduler.note("compilation", f"{rule.name} from {first.name} and {second.name}")
        return rule
