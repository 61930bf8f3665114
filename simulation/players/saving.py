"""A model as JSON text. Once loaded, it plays on exactly as if it had never been stopped."""

import json
from dataclasses import asdict
from typing import Any, Final

from simulation.actr.notation import parse, written
from simulation.actr.rule import Rule
from simulation.actr.settings import Schedule
from simulation.errors import InputError
from simulation.players.pilot import Pilot
from simulation.players.population import Traits
from simulation.players.variants import Variant

FORMAT: Final = "hexlab-model-1"

RULE_FIELDS: Final = ("name", "utility", "reward", "forgets", "learned_in")
TRIAL_FIELDS: Final = ("choice", "start_ms", "end_ms", "outcome")
TRACKER_FIELDS: Final = ("active_s", "sums", "fit")


def dumps(pilot: Pilot) -> str:
    mind = pilot.mind
    saved = {
        "format": FORMAT,
        "traits": asdict(pilot.traits),
        "seed": pilot.seed,
        "compiling": pilot.compiling,
        "variant": asdict(pilot.variant),
        "game": pilot.game,
        "games_played": pilot.games_played,
        "now_ms": mind.scheduler.now_ms,
        "controls": {
            trial.slot: _fields(trial, TRIAL_FIELDS) | _fields(trial.tracker, TRACKER_FIELDS)
            for trial in mind.controller.trials
        },
        "rules": [
            _fields(rule, RULE_FIELDS) | {"text": written(rule.production).splitlines()}
            for rule in mind.procedural.rules
        ],
    }
    return json.dumps(saved, indent=1)


def loads(text: str) -> Pilot:
    try:
        saved = json.loads(text)
        if saved["format"] != FORMAT:
            raise InputError(f"its format is {saved['format']!r}, not {FORMAT!r}")
        return _restored(saved)
    except KeyError as error:
        raise InputError(f"cannot load the model: it has no {error}") from None
    except (TypeError, ValueError) as error:
        raise InputError(f"cannot load the model: {error}") from None


def _fields(source: object, names: tuple[str, ...]) -> dict[str, object]:
    return {name: getattr(source, name) for name in names}


def _restored(saved: dict[str, Any]) -> Pilot:
    traits = Traits(**saved["traits"])
    rules = [
        Rule(production=parse("\n".join(rule["text"])), **{f: rule[f] for f in RULE_FIELDS})
        for rule in saved["rules"]
    ]
    variant = Variant(**saved["variant"] | {"schedule": Schedule(**saved["variant"]["schedule"])})
    pilot = Pilot(traits, saved["seed"], saved["compiling"], variant=variant, rules=rules)
    pilot.games_played = saved["games_played"]
    pilot.mind.scheduler.now_ms = saved["now_ms"]
    if saved["game"]:
        pilot.take_up(saved["game"])
    for trial in pilot.mind.controller.trials:
        for target, names in ((trial, TRIAL_FIELDS), (trial.tracker, TRACKER_FIELDS)):
            for name in names:
                setattr(target, name, saved["controls"][trial.slot][name])
    return pilot
