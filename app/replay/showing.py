"""A finished game with its label, ready for the viewer or a video."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from simulation.errors import InputError
from simulation.games.record import Outcome, Record

MAX_SIDE_BY_SIDE = 4
KIND_WORDS = {"human": "Person", "model": "Model", "bot": "Bot"}


@dataclass(frozen=True)
class Showing:
    # A key of KIND_WORDS. Every picture of the game carries its word.
    kind: str
    name: str
    detail: str
    record: Record
    # As it was stored when the game was played.
    outcome: Outcome
    workings: dict[str, Any] | None = None


def check_count(count: int) -> None:
    if count > MAX_SIDE_BY_SIDE:
        raise InputError(f"at most {MAX_SIDE_BY_SIDE} games can be shown side by side")


def describe(game_number: int, traits: Mapping[str, object]) -> str:
    return ", ".join([f"game {game_number}", *(f"{key} {value}" for key, value in traits.items())])
