"""What went on inside an ACT-R model during one game, as data that can be stored and shown."""

from typing import Any

from simulation.games.contract import TICK_MS
from simulation.games.record import Run, Setup
from simulation.players.insight import insight, rules_of
from simulation.players.pilot import Pilot
from simulation.players.roster import Learner
from simulation.replication.figures import CONTROL_LABELS


def play_in_view(learner: Learner, setup: Setup) -> tuple[Run, dict[str, Any] | None]:
    """Play a game. The workings are None for a model that has no rules to show."""
    if not isinstance(learner, Pilot):
        return learner.play(setup), None
    start_ms = learner.mind.scheduler.now_ms
    run = learner.play(setup, trace=True)

    def tick(time_ms: float) -> float:
        return round(max(0, time_ms - start_ms) / TICK_MS, 2)

    seen = insight(learner)
    rules = [rule for rule in rules_of(learner) if rule.firings]
    numbers = {rule.name: number for number, rule in enumerate(rules)}
    firings = []
    selected_ms = start_ms
    for time_ms, module, event in seen.trace:
        verb, _, name = event.partition(" ")
        if (module, verb) == ("procedural", "selected"):
            selected_ms = time_ms
        elif (module, verb) == ("procedural", "fired"):
            firings.append((tick(selected_ms), tick(time_ms), numbers[name]))

    controls = []
    for trial in learner.mind.controller.trials:
        ended = [sample for sample in seen.samples if sample.control == trial.slot]
        changes = [(tick(s.end_ms - 1000 * s.seconds), s.setting) for s in ended]
        changes.append((tick(trial.start_ms), trial.tracker.setting(trial.choice)))
        settings = seen.curves[trial.slot].settings
        controls.append(
            {
                "name": CONTROL_LABELS.get(trial.slot, trial.slot),
                "least": settings[0],
                "most": settings[-1],
                "changes": changes,
            }
        )
    described = [
        {"name": rule.name, "text": rule.text, "compiled": rule.learned_in is not None}
        for rule in rules
    ]
    return run, {"rules": described, "firings": firings, "controls": controls}
