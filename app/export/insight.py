"""Further tables for simulated players: what each model is, and what went on inside it."""

from dataclasses import asdict
from math import fsum
from operator import mul

from app.export.columns import GAMES, PARTICIPANTS
from app.export.writer import Rows, Table
from simulation.analysis.history import firing_measures
from simulation.games.contract import Column
from simulation.players.insight import Insight, rules_of
from simulation.players.instructions import instructions
from simulation.players.pilot import Pilot

_GAME_ID, _PLAYER_ID = GAMES[0], PARTICIPANTS[0]
_CONTROL = Column("control", "text", "", "The control value, such as delay or aim")
_SETTING = Column("setting", "number", "the control's", "A value of the control")

INSIGHT_TABLES = {
    "models": (
        _PLAYER_ID,
        Column("seed", "integer", "", "Seed of the model's own random numbers"),
        Column("inherited_rules", "boolean", "", "Whether it began this run with a donor's rules"),
        Column("tuning", "text", "", "on, off (choices stay equally likely) or done (held still)"),
        Column("feedback", "text", "", "What the Controller judges by: features, points, clipped"),
        Column("instant", "boolean", "", "Whether thought and preparing a movement take no time"),
        Column("fixed", "text", "", "Control values that were held still in its last game"),
        Column("halving_s", "number", "s", "Time until the Controller's temperature is halved"),
        Column("mean_interval_s", "number", "s", "Mean length of a trial of one setting"),
        Column("clip_intervals", "boolean", "", "Whether trials are kept from 1 to 60 s"),
        Column("decay", "text", "", "Forgetting of old trials: none, exponential or power"),
        Column("decay_rate", "number", "", "The base or exponent of that forgetting"),
        Column(
            "logged",
            "boolean",
            "",
            "Whether it has rows in keys, events, control_trials, payoff_curves and rules",
        ),
    ),
    "firings": (
        _GAME_ID,
        Column("initial_firings", "integer", "count", "Firings of rules that every model has"),
        Column("transferred_firings", "integer", "count", "Of rules learned in another game"),
        Column(
            "learned_firings", "integer", "count", "Of rules learned in this game, in any round"
        ),
        Column("firings", "integer", "count", "Of all rules"),
        Column("rules", "integer", "count", "Rules in memory at the end"),
        Column("direct_shot_share", "number", "", "Share of decisions to shoot made by one rule"),
    ),
    "control_values": (
        _GAME_ID,
        _CONTROL,
        Column("best_setting", "number", "the control's", "Likeliest at the end; empty in a tie"),
        Column("mean_setting", "number", "the control's", "Mean by probability at the end"),
        Column("temperature", "number", "", "The Controller's temperature at the end"),
    ),
    "control_trials": (
        _GAME_ID,
        _CONTROL,
        Column(
            "end_ms", "integer", "ms", "When it ended, from the start of the model's first game"
        ),
        Column("seconds", "number", "s", "How long the setting was tried"),
        _SETTING,
        Column("payoff_per_s", "number", "1/s", "Good outcomes less bad ones during the trial"),
    ),
    "payoff_curves": (
        _GAME_ID,
        _CONTROL,
        _SETTING,
        Column("payoff_per_s", "number", "1/s", "The Controller's estimate at the end of the game"),
        Column("probability", "number", "", "The chance that the setting is chosen next"),
    ),
    "rules": (
        _PLAYER_ID,
        Column("rule", "text", "", "The rule's name"),
        Column("learned_in", "text", "", "The game in which it was compiled; empty if initial"),
        Column("utility", "number", "", "After the model's last game"),
        Column("firings", "integer", "count", "In the model's last game"),
        Column("text", "text", "", "The rule, in a notation close to Lisp ACT-R's"),
    ),
}

TRACE_TABLES = {
    "trace": (
        _GAME_ID,
        Column("time_ms", "integer", "ms", "From the start of the model's first game"),
        Column("module", "text", "", "The part of the model that acted"),
        Column("event", "text", "", "What it did, as in a Lisp ACT-R trace"),
    )
}


def trace_rows(game_id: str, seen: Insight) -> Rows:
    table = Table(TRACE_TABLES["trace"])
    table.extend([(game_id, *line) for line in seen.trace])
    return table.rows()


class InsightRows:
    """One model's rows. The long tables get some only if it is `logged`."""

    def __init__(self, logged: bool) -> None:
        self._logged = logged
        self._tables = {name: Table(columns) for name, columns in INSIGHT_TABLES.items()}

    def add_game(self, game_id: str, seen: Insight) -> None:
        tables = self._tables
        tables["firings"].add({"game_id": game_id, **firing_measures(seen)})
        for control, (settings, payoffs, probabilities, temperature) in seen.curves.items():
            most = max(probabilities)
            best = settings[probabilities.index(most)] if probabilities.count(most) == 1 else None
            mean = fsum(map(mul, settings, probabilities))
            tables["control_values"].extend([(game_id, control, best, mean, temperature)])
            if self._logged:
                points = zip(settings, payoffs, probabilities, strict=True)
                tables["payoff_curves"].extend([(game_id, control, *point) for point in points])
        if self._logged:
            tables["control_trials"].extend([(game_id, *sample) for sample in seen.samples])

    def finish(self, player_id: str, pilot: Pilot, inherited_rules: bool) -> dict[str, Rows]:
        variant, who = pilot.variant, {"player_id": player_id}
        held = (item for item in pilot.fixed_values().items() if item[0] in _controls_of(pilot))
        self._tables["models"].add(
            {
                **who,
                **asdict(variant.schedule),
                "seed": pilot.seed,
                "inherited_rules": inherited_rules,
                "tuning": variant.tuning,
                "feedback": variant.feedback,
                "instant": variant.instant,
                "fixed": " ".join(f"{name}={value:g}" for name, value in held),
                "logged": self._logged,
            }
        )
        for view in rules_of(pilot) if self._logged else ():
            cells = view._asdict()
            self._tables["rules"].add({**who, "rule": cells.pop("name"), **cells})
        return {name: table.rows() for name, table in self._tables.items()}


def _controls_of(pilot: Pilot) -> set[str]:
    """The game's control values, as against the thresholds that no variant tunes."""
    return {control.slot for control in instructions(pilot.traits.strategy)[pilot.game].controls}
