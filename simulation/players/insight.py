"""A view inside a model, as plain data: what it did in its last game, and what it knows now."""

from dataclasses import dataclass
from typing import NamedTuple

from simulation.actr.controller import Sample, Trial
from simulation.actr.notation import written
from simulation.actr.rule import Rule
from simulation.actr.scheduler import TraceLine
from simulation.actr.tracker import CHOICES
from simulation.players.pilot import Pilot


class Firings(NamedTuple):
    """Rule firings by the rule's origin (Figure 22 of the paper)."""

    initial: int
    # Learned in another game, as in Space Track before YouTurn.
    transferred: int
    # Learned in the game being played, in this round of it or an earlier one.
    learned: int


class Curve(NamedTuple):
    """What the Controller believes about one control value (Figure 8 of the paper)."""

    settings: tuple[float, ...]
    payoffs_per_s: tuple[float, ...]
    probabilities: tuple[float, ...]
    temperature: float


class RuleView(NamedTuple):
    name: str
    text: str
    utility: float
    # The game in which it was compiled; None for a rule that the model started with.
    learned_in: str | None
    firings: int


@dataclass(frozen=True)
class Insight:
    firings: Firings
    rule_count: int
    # Of the decisions to shoot, the share made by one rule that went from the first test to the
    # key (Figure 6). A double shot is one decision. None if there were none.
    direct_shot_share: float | None
    # By control, as they stood at the end of the game. A fixed control has none.
    curves: dict[str, Curve]
    # Each spell at one setting that ended during the game, in order.
    samples: list[Sample]
    # Empty unless the game was played with `trace=True`.
    trace: list[TraceLine]


def insight(pilot: Pilot) -> Insight:
    """The last game that the pilot played. Times count from the start of its first game."""
    mind = pilot.mind
    fired = [rule for rule in mind.procedural.rules if rule.firings]
    initial = _firings([rule for rule in fired if rule.learned_in is None])
    learned = _firings([rule for rule in fired if rule.learned_in == pilot.game])
    shooting = [rule for rule in fired if _shoots(rule)]
    direct = _firings([rule for rule in shooting if _starts_a_pass(rule)])
    return Insight(
        Firings(initial, _firings(fired) - initial - learned, learned),
        len(mind.procedural.rules),
        direct / _firings(shooting) if shooting else None,
        {trial.slot: _curve(trial) for trial in mind.controller.trials},
        list(mind.controller.samples),
        list(mind.scheduler.trace),
    )


def rules_of(pilot: Pilot) -> list[RuleView]:
    """Every rule, oldest first, with its firings in the last game."""
    return [
        RuleView(rule.name, written(rule.production), rule.utility, rule.learned_in, rule.firings)
        for rule in pilot.mind.procedural.rules
    ]


def _firings(rules: list[Rule]) -> int:
    return sum(rule.firings for rule in rules)


def _shoots(rule: Rule) -> bool:
    """Only a shot both moves a finger and restarts the clock. A second shot is no decision."""
    requested = {request.buffer for request in rule.production.requests}
    return {"manual", "temporal"} <= requested and rule.goal_state != "second-shot"


def _starts_a_pass(rule: Rule) -> bool:
    return any((test.buffer, test.slot) == ("game", "name") for test in rule.production.tests)


def _curve(trial: Trial) -> Curve:
    tracker = trial.tracker
    return Curve(
        tuple(tracker.setting(choice) for choice in range(CHOICES)),
        tuple(tracker.payoff(choice) for choice in range(CHOICES)),
        tuple(tracker.probabilities()),
        tracker.temperature(),
    )
