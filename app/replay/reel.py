"""Turns a record into what a viewer draws: the stage once, and a scene for each tick."""

from collections.abc import Iterator
from dataclasses import asdict

import orjson

from app.cooperation import politely
from app.replay.lanes import lanes_of
from app.replay.showing import KIND_WORDS, Showing
from app.replay.verification import differences
from simulation.games.record import Run, Setup
from simulation.games.scene import Audience, Scene


def describe_stage(setup: Setup) -> dict[str, object]:
    """The stage that a player sees."""
    return asdict(setup.stage(Audience.PLAYER))


def reel_json(showing: Showing) -> bytes:
    """The whole game, with whether it came out as it did when it was played."""
    record, rules = showing.record, showing.record.setup.rules
    run = Run(record.setup)
    scenes = b",".join(politely(map(orjson.dumps, _scenes(run, showing))))
    outcome = run.outcome()
    return orjson.dumps(
        {
            "kind": KIND_WORDS[showing.kind],
            "name": showing.name,
            "detail": showing.detail,
            "title": rules.title,
            "stage": record.setup.stage(Audience.REVIEWER),
            "scenes": orjson.Fragment(b"[" + scenes + b"]"),
            "lanes": lanes_of(record, outcome.ticks),
            "events": outcome.events,
            "event_meanings": rules.events,
            "measures": outcome.measures,
            "highlights": rules.highlights,
            "workings": showing.workings,
            "verified": not differences(showing.outcome, outcome),
        },
        default=tuple,
    )


def _scenes(run: Run, showing: Showing) -> Iterator[Scene]:
    yield run.game.scene(Audience.REVIEWER)
    for _ in run.follow(showing.record.inputs):
        yield run.game.scene(Audience.REVIEWER)
