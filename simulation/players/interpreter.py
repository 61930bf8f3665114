"""The rules that a model is born with. They follow instructions, and hold no strategy.

A pass starts at the operator named after the game, and walks down to a key press. The rule that
carries out an operator also asks for the next one.
"""

from functools import cache
from typing import Final, NamedTuple

from simulation.actr.notation import parse
from simulation.actr.rule import Rule

# From the authors' published models, as is every number here that docs/calibration.md omits.
UTILITY: Final = 9.0
REWARD: Final = 10.0


class Innate(NamedTuple):
    name: str
    text: str
    utility: float = UTILITY
    reward: float | None = None
    forgets: bool = False


START_PASS: Final = """
    =game> name =name  ship alive
    ==>
    =goal> state step
    +retrieval> operator =name
"""

PASSES: Final = (
    Innate("start-pass", "=goal> state start \n ?manual> state free" + START_PASS),
    # The firing hand is still moving. Reading the clock keeps this rule out of the shot's rule.
    Innate("start-pass-after-shot", "=goal> state shot \n =temporal> ticks =ticks" + START_PASS),
)

TESTS: Final = tuple(
    Innate(
        f"test-{name}",
        f"""
        =goal> state step  =dimension =threshold
        =retrieval> action test  argument =dimension  {branch} =next
        =game> =dimension =value
        !eval! ({comparison} =value =threshold)
        ==>
        +retrieval> operator =next
        """,
    )
    for name, comparison, branch in (
        ("succeeds", "above", "success"),
        ("fails", "at-most", "failure"),
    )
)


def _turning_rules(side: str, error: str) -> tuple[Innate, ...]:
    """A small error is tapped away and a large one held; from 20 to 90 degrees both compete."""
    return tuple(
        Innate(
            f"{manner}-{side}",
            f"""
            =goal> state turning  target =target  {tolerance}
            =game> heading =heading
            ?manual> state free
            {conditions}
            ==>
            =goal> state {manner}-turn
            +retrieval> function turn-{side}
            """,
        )
        for manner, tolerance, conditions in (
            (
                "tap",
                "aim =aim",
                f"!eval! (at-least {error} =aim) \n !eval! (below {error} 90)",
            ),
            ("hold", "", f"!eval! (at-least {error} 20)"),
        )
    )


TURNS: Final = (
    Innate(
        "work-out-direction",
        """
        =goal> state step
        =retrieval> action work-out  argument =direction  next =next
        =game> =direction =target
        ==>
        =goal> target =target
        +retrieval> operator =next
        """,
    ),
    Innate(
        "work-out-thrust-angle",
        """
        =goal> state step  thrust-angle =angle
        =retrieval> action adjust-thrust-angle  argument =change  next =next
        =game> course =course  fortress-side =side
        ==>
        =goal> target (plus =course (times =side (plus =angle =change)))
        +retrieval> operator =next
        """,
    ),
    Innate(
        "begin-turn",
        """
        =goal> state step
        =retrieval> action turn  next =next
        ==>
        =goal> state turning  next =next
        """,
    ),
    Innate(
        "begin-turn-to-face",
        """
        =goal> state step
        =retrieval> action face  argument =direction  next =next
        =game> =direction =target
        ==>
        =goal> state turning  target =target  next =next
        """,
    ),
    # With no motor query, this can fire in the middle of a tap.
    Innate(
        "aim-is-good",
        """
        =goal> state turning  target =target  aim =aim  next =next
        =game> heading =heading
        !eval! (below (gap =heading =target) =aim)
        ==>
        =goal> state step  target nil  next nil
        +retrieval> operator =next
        """,
    ),
    *_turning_rules("right", "(turn =heading =target)"),
    *_turning_rules("left", "(turn =target =heading)"),
    Innate(
        "tap-turn-key",
        """
        =goal> state tap-turn
        =retrieval> finger =finger
        ==>
        =goal> state turning
        +manual> command tap  finger =finger  ms 90
        """,
    ),
    Innate(
        "hold-turn-key",
        """
        =goal> state hold-turn
        =retrieval> finger =finger
        ==>
        =goal> state holding-turn  finger =finger
        +manual> command hold  finger =finger
        """,
    ),
    Innate(
        "release-turn-key",
        """
        =goal> state holding-turn  target =target  finger =finger  next =next
        =game> heading =heading
        ?manual> =finger down  preparation free
        !eval! (at-most (gap =heading =target) 20)
        ==>
        =goal> state step  target nil  next nil
        +manual> command release  finger =finger
        +retrieval> operator =next
        """,
    ),
)

THRUSTS: Final = (
    Innate(
        "find-thrust-key",
        """
        =goal> state step
        =retrieval> action tap-thrust
        ==>
        =goal> state tap-thrust
        +retrieval> function thrust
        """,
    ),
    Innate(
        "tap-thrust-key",
        """
        =goal> state tap-thrust  thrust-ms =ms
        =retrieval> finger =finger
        ==>
        =goal> state start
        +manual> command tap  finger =finger  ms =ms
        """,
    ),
    Innate(
        "reach-press-point",
        """
        =goal> state step  =dimension =threshold
        =retrieval> action hold-thrust  argument =dimension  next =next
        =game> =dimension =value
        !eval! (above =value =threshold)
        ==>
        =goal> state hold-thrust  next =next
        +retrieval> function thrust
        """,
    ),
    Innate(
        "hold-thrust-key",
        """
        =goal> state hold-thrust  next =next
        =retrieval> finger =finger
        ==>
        =goal> state step  finger =finger  next nil
        +manual> command hold  finger =finger
        +game> attend next
        +retrieval> operator =next
        """,
    ),
    Innate(
        "release-thrust-key",
        """
        =goal> state step  finger =finger  stop-angle =stop
        =retrieval> action release-thrust  argument =wanted
        =game> course =course  =wanted =direction
        ?manual> preparation free
        !eval! (below (gap =course =direction) =stop)
        ==>
        =goal> state start
        +manual> command release  finger =finger
        """,
        reward=REWARD,
    ),
)

WAITS: Final = (
    Innate(
        "awaited-thing-happens",
        """
        =goal> state step  =dimension =threshold
        =retrieval> action await  argument =dimension  next =next
        =game> =dimension =value
        !eval! (above =value =threshold)
        ==>
        +retrieval> operator =next
        """,
    ),
    Innate(
        "delay-is-over",
        """
        =goal> state step  delay =delay
        =retrieval> action wait  next =next
        =temporal> ticks =ticks
        !eval! (at-least =ticks =delay)
        ==>
        +retrieval> operator =next
        """,
    ),
    Innate(
        "begin-waiting",
        """
        =goal> state step  delay =delay
        =retrieval> action wait  argument =afterwards
        =temporal> ticks =ticks
        !eval! (below =ticks =delay)
        ==>
        =goal> state waiting  next =afterwards
        """,
    ),
    Innate(
        "end-waiting",
        """
        =goal> state waiting  delay =delay  next =next
        =temporal> ticks =ticks
        !eval! (at-least =ticks =delay)
        ==>
        =goal> state step  next nil
        +retrieval> operator =next
        """,
    ),
)

SHOTS: Final = (
    Innate(
        "shoot",
        """
        =goal> state step
        =retrieval> action shoot  argument =finger
        ==>
        =goal> state shot
        +manual> command tap  finger =finger  ms 60
        +temporal> ticks 0
        """,
        reward=REWARD,
    ),
    Innate(
        "shoot-first-of-two",
        """
        =goal> state step
        =retrieval> action shoot-twice  argument =finger
        ==>
        =goal> state second-shot  finger =finger
        +manual> command tap  finger =finger  ms 70
        +temporal> ticks 0
        """,
        reward=REWARD,
    ),
    # Looking again at once would find the fortress alive, with the fatal missile still in flight.
    Innate(
        "shoot-second-of-two",
        """
        =goal> state second-shot  finger =finger
        =game> name =name
        ?manual> processor free
        ==>
        =goal> state waiting  next =name
        +manual> command tap  finger =finger  ms 70
        +temporal> ticks 0
        """,
        reward=REWARD,
    ),
)

# These win over any other rule, keep their utility by forgetting, and never compile.
INTERRUPTS: Final = (
    Innate(
        "start-game",
        """
        =goal> state new-game
        ==>
        =goal> state start
        +temporal> ticks 0
        -retrieval>
        """,
        utility=100.0,
        forgets=True,
    ),
    Innate(
        "notice-death",
        """
        =goal> - state dead
        =game> ship dead
        ?manual> preparation free
        ==>
        =goal> state dead
        +manual> command release-all
        -retrieval>
        """,
        utility=90.0,
        forgets=True,
    ),
    Innate(
        "notice-new-ship",
        """
        =goal> state dead
        =game> ship alive
        ==>
        =goal> state start
        -retrieval>
        """,
        utility=90.0,
        forgets=True,
    ),
    Innate(
        "emergency-thrust",
        """
        =game> ship alive  time-to-outer =time  heading =heading  fortress-bearing =bearing
        ?manual> state free  left-ring up  left-index up
        !eval! (below =time 0.7)
        !eval! (below (gap =heading =bearing) 60)
        ==>
        =goal> state start
        +manual> command tap  finger left-middle  ms 170
        -retrieval>
        """,
        utility=20.0,
        forgets=True,
    ),
)

INNATE: Final = (*PASSES, *TESTS, *TURNS, *THRUSTS, *WAITS, *SHOTS, *INTERRUPTS)

_parse_once = cache(parse)


def innate_rules() -> list[Rule]:
    return [Rule(r.name, _parse_once(r.text), r.utility, r.reward, r.forgets) for r in INNATE]
