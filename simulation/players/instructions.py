"""What a model is told about each game: operators, fixed thresholds and values to tune.

The operators are Figures 4 and 21 of the paper. A test compares the slot of the game state that
it names with the goal's slot of the same name, and succeeds when the game's value is the larger.
"""

from collections.abc import Mapping
from typing import Final, NamedTuple

from simulation.actr.controller import Control
from simulation.actr.production import Fact, Value, fact
from simulation.players.population import Strategy

FINGER_KEYS: Final = {
    "left-ring": "left",
    "left-middle": "thrust",
    "left-index": "right",
    "right-index": "fire",
}
FIRING_FINGER: Final = "right-index"

THRUST_ANGLE_STEP_DEG: Final = 10.0

FORTRESS_THRESHOLDS: Final = {
    "fortress-alive": 0.0,
    "outward-speed": 0.0,
    # The instructions ask for a double shot at 10 or more.
    "vulnerability": 9.0,
    # In px a tick. The paper gives no ideal speed; this is the middle of the good ones.
    "speed": 1.35,
}
TRACK_THRESHOLDS: Final = {"wall-shortfall": 25.0}

# Space Fortress's ranges are the paper's, except for aim, which it leaves out. Space Track's
# are from the authors' model file.
DELAY: Final = Control("delay", 9, 18, "hit", "reset")
AIM: Final = Control("aim", 1, 20, "hit", "miss")
TIME_TO_OUTER: Final = Control("time-to-outer", 1, 5, "kill", "death")
DISTANCE: Final = Control("distance", 0.1, 0.9, "kill", "death")
THRUST_MS: Final = Control("thrust-ms", 67, 167, "kill", "death")
THRUST_ANGLE: Final = Control("thrust-angle", 85, 140, "good-speed", "bad-speed")
TRACK_CONTROLS: Final = tuple(
    Control(slot, least, most, "rectangle", "death")
    for slot, least, most in (
        ("aim", 3, 20),
        ("speed", 1, 4),
        ("press-point", -25, 50),
        ("stop-angle", 5, 40),
        ("thrust-ms", 67, 167),
    )
)


class Instructions(NamedTuple):
    operators: tuple[Fact, ...]
    thresholds: Mapping[str, float]
    controls: tuple[Control, ...]


def _test(name: str, dimension: str, above: str, otherwise: str) -> Fact:
    return fact(operator=name, action="test", argument=dimension, success=above, failure=otherwise)


def _step(name: str, action: str, argument: Value = None, then: str | None = None) -> Fact:
    slots = {"operator": name, "action": action, "argument": argument, "next": then}
    return fact(**{slot: value for slot, value in slots.items() if value is not None})


# Facts that more than one game uses. Rules compiled from them carry over between those games.
COMMON_FACTS: Final = (
    fact(function="turn-left", finger="left-ring"),
    fact(function="turn-right", finger="left-index"),
    fact(function="thrust", finger="left-middle"),
    _step("orient", "turn", then="thrust"),
    _step("thrust", "tap-thrust"),
    _step("aim", "face", "fortress-bearing", "delay-aimed"),
    _step("aim-and-hold-fire", "face", "fortress-bearing", "hold-fire-aimed"),
    _step("hold-fire", "await", "fortress-alive", "vulnerable?"),
    _step("hold-fire-aimed", "await", "fortress-alive", "aim"),
    # The argument is where to go on after having had to wait, by when an aim has gone stale.
    _step("delay", "wait", "vulnerable?", "vulnerable?"),
    _step("delay-aimed", "wait", "aim", "vulnerable?"),
    _test("vulnerable?", "vulnerability", "double-shot", "single-shot"),
    _step("single-shot", "shoot", FIRING_FINGER),
    _step("double-shot", "shoot-twice", FIRING_FINGER),
    _test("too-fast?", "speed", "widen-angle", "narrow-angle"),
    _step("widen-angle", "adjust-thrust-angle", THRUST_ANGLE_STEP_DEG, "orient"),
    _step("narrow-angle", "adjust-thrust-angle", -THRUST_ANGLE_STEP_DEG, "orient"),
)


def _fortress(game: str, strategy: Strategy, turns: bool) -> Instructions:
    attack, rest, steer = (
        ("aim", "aim-and-hold-fire", "too-fast?") if turns else ("delay", "hold-fire", "thrust")
    )

    def room_test(name: str, if_room: str) -> Fact:
        if strategy.by_time:
            return _test(name, "time-to-outer", if_room, steer)
        return _test(name, "distance", steer, if_room)

    alive, dead = f"{game}-room-to-shoot?", f"{game}-room-to-rest?"
    operators = (
        _test(game, "fortress-alive", alive, dead),
        room_test(alive, attack),
        _test(dead, "outward-speed", steer, rest) if strategy.eager else room_test(dead, rest),
    )
    controls = (DELAY, TIME_TO_OUTER if strategy.by_time else DISTANCE, THRUST_MS)
    turning = (AIM, THRUST_ANGLE) if turns else ()
    return Instructions(operators, FORTRESS_THRESHOLDS, controls + turning)


TRACK: Final = Instructions(
    (
        _test("track", "wall-shortfall", "correct-course", "fast-enough?"),
        _step("correct-course", "work-out", "correction", "orient"),
        _test("fast-enough?", "speed", "prepare-hard-turn", "speed-up"),
        _step("speed-up", "work-out", "track-direction", "orient"),
        _step("prepare-hard-turn", "work-out", "next-correction", "orient-for-hard-turn"),
        _step("orient-for-hard-turn", "turn", then="hard-turn"),
        _step("hard-turn", "hold-thrust", "press-point", "end-hard-turn"),
        _step("end-hard-turn", "release-thrust", "track-direction"),
    ),
    TRACK_THRESHOLDS,
    TRACK_CONTROLS,
)


def instructions(strategy: Strategy) -> dict[str, Instructions]:
    """By the name of the game. The strategy bears on Space Fortress alone."""
    return {
        "autoturn": _fortress("autoturn", strategy, turns=False),
        "youturn": _fortress("youturn", strategy, turns=True),
        "track": TRACK,
    }
