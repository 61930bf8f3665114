"""Turns a record into what a viewer draws: the stage once, and a scene for each tick."""

from collections.abc import Iterator
from dataclasses import asdict

import orjson

from app.cooperation import politely
from simulation.games.record import Record, Run, Setup
from simulation.games.scene import Audience


def describe_stage(setup: Setup) -> dict[str, object]:
    return asdict(setup.rules.stage(setup.parameters))


def reel_json(record: Record, stored_digest: str | None) -> bytes:
    """The whole game, with whether it came out as it did when it was played."""
    run = Run(record.setup)
    scenes = b",".join(politely(_scenes(run, record)))
    outcome = run.outcome()
    return orjson.dumps(
        {
            "scenes": orjson.Fragment(b"[" + scenes + b"]"),
            "inputs": record.inputs,
            "events": outcome.events,
            "measures": outcome.measures,
            "verified": outcome.digest == stored_digest,
        },
        default=tuple,
    )


def _scenes(run: Run, record: Record) -> Iterator[bytes]:
    yield orjson.dumps(run.game.scene(Audience.REVIEWER))
    for _ in run.follow(record.inputs):
        yield orjson.dumps(run.game.scene(Audience.REVIEWER))
