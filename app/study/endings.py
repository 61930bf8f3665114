"""The ways in which a session ends, and the code or address that each sends a person to."""

import re
from enum import StrEnum
from typing import Annotated

from pydantic import AfterValidator

from app.study.sections import Section


class Ending(StrEnum):
    COMPLETED = "completed"
    DECLINED = "declined"
    DEVICE = "device"
    QUIZ = "quiz"
    # The study was full or closed, or they gave up waiting.
    NO_PLACE = "no_place"
    PAUSES = "pauses"
    CONNECTION = "connection"
    WITHDREW = "withdrew"
    # The experimenter ended a session that had been left idle, or a return window was missed.
    ABANDONED = "abandoned"

    @property
    def screened_out(self) -> bool:
        return self in (Ending.DEVICE, Ending.QUIZ, Ending.NO_PLACE)


def _code_or_address(value: str) -> str:
    if not re.fullmatch(r"[\w-]{1,100}|https://[^\s]{1,2000}", value, re.ASCII):
        raise ValueError("expected a completion code, or an address that begins https://")
    return value


Exit = Annotated[str, AfterValidator(_code_or_address)]


class Codes(Section):
    completed: Exit | None = None
    declined: Exit | None = None
    device: Exit | None = None
    quiz: Exit | None = None
    # For every early ending that has none of its own.
    other: Exit | None = None

    def of(self, ending: Ending) -> str | None:
        own: str | None = getattr(self, ending, None)
        return own if ending == Ending.COMPLETED else own or self.other
