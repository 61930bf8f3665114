"""What a study is. docs/studies.md describes each key."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Annotated, Self

from pydantic import Field, ValidationInfo, field_validator, model_validator

from app.study.conditions import Conditions
from app.study.device import DeviceLimits
from app.study.endings import Codes
from app.study.pages import Page
from app.study.pay import Pay, Terms
from app.study.recruiting import Recruiter
from app.study.sections import Count, Name, Section, Text
from app.study.steps import Block, Played, Step
from simulation.games.contract import Control

HOUR_S = 3600
MAX_SESSIONS = 100
# For consent, the device check and the last pages.
OVERHEAD_S = 180

Hours = Annotated[float, Field(ge=0, le=24 * 366)]
Allowance = Annotated[int, Field(ge=0, le=10_000)]


class PauseLimits(Section):
    """How often play may stop in one session. With none, as often as it likes."""

    voluntary: Allowance | None = None
    network: Allowance | None = None


class StudySession(Section):
    # The window for coming back, counted from the end of the session before.
    opens_after_hours: Hours = 0
    closes_after_hours: Hours = 24 * 7
    codes: Codes = Codes()
    steps: list[Step] = Field(min_length=1, max_length=1000)

    @field_validator("steps")
    @classmethod
    def _every_condition_plays(cls, steps: list[Step], info: ValidationInfo) -> list[Step]:
        conditions = (info.context or {}).get("conditions")
        for name, cell in conditions.cells().items() if conditions else ():
            if not any(isinstance(step, Block) and step.applies_to(cell) for step in steps):
                raise ValueError("expected a step of type games" + (name and f" for {name}"))
        return steps

    @model_validator(mode="after")
    def _window_has_room(self) -> Self:
        if self.closes_after_hours <= self.opens_after_hours:
            raise ValueError("expected closes_after_hours to be more than opens_after_hours")
        return self


class StudyDefinition(Section):
    name: Name
    title: Text
    # Whom participants can write to.
    contact: Text | None = None
    welcome: Page
    consent: Page | None = None
    debrief: Page | None = None
    conditions: Conditions = Conditions()
    sessions: list[StudySession] = Field(min_length=1, max_length=MAX_SESSIONS)
    device: DeviceLimits = DeviceLimits()
    pauses: PauseLimits = PauseLimits()
    pay: Pay | None = None
    recruiter: Recruiter = Recruiter()
    most_at_once: Count | None = None
    # Someone who does nothing for this long no longer holds a place, though they may come back.
    abandon_after_minutes: Annotated[float, Field(gt=0, le=24 * 60)] = 30
    # For demonstrations: players may go on playing the last block, and may watch their replays.
    play_again: bool = False
    players_see_replays: bool = False

    @field_validator("sessions")
    @classmethod
    def _first_has_no_window(cls, sessions: list[StudySession]) -> list[StudySession]:
        if sessions[0].opens_after_hours:
            raise ValueError("expected opens_after_hours only from the second session on")
        return sessions

    @field_validator("pay")
    @classmethod
    def _names_real_sessions(cls, pay: Pay | None, info: ValidationInfo) -> Pay | None:
        sessions = info.data.get("sessions")
        if pay and sessions and any((e.session or 1) > len(sessions) for e in pay.exceptions):
            raise ValueError(f"expected the exceptions to name sessions up to {len(sessions)}")
        return pay

    @field_validator("play_again")
    @classmethod
    def _endless_is_unpaid(cls, play_again: bool, info: ValidationInfo) -> bool:
        if play_again and info.data.get("pay"):
            raise ValueError("expected false in a study that pays, since it would never end")
        return play_again

    def steps(self, condition: str, session: int) -> list[Step]:
        cell = self.conditions.cells()[condition]
        return [step for step in self.sessions[session - 1].steps if step.applies_to(cell)]

    def blocks(self, condition: str, session: int) -> dict[int, Block]:
        """By their place among the steps."""
        steps = enumerate(self.steps(condition, session))
        return {place: step for place, step in steps if isinstance(step, Block)}

    def all_blocks(self) -> list[Block]:
        """Those of every session and condition."""
        steps = (step for session in self.sessions for step in session.steps)
        return [step for step in steps if isinstance(step, Block)]

    def controls(self, session: int) -> list[Control]:
        """Every key that any condition uses in a session."""
        blocks = [step for step in self.sessions[session - 1].steps if isinstance(step, Block)]
        used = [c for block in blocks for c in block.rules.controls if c.has_effect]
        return list({control.key_code: control for control in used}.values())

    def terms(self, condition: str | None, session: int) -> Terms | None:
        return self.pay.terms(self.conditions.cells(), condition, session) if self.pay else None

    def share_played(self, condition: str, session: int, played: Mapping[int, Played]) -> Fraction:
        blocks = self.blocks(condition, session)
        done = [
            b.planned_ticks() * b.share_done(played.get(i, Played())) for i, b in blocks.items()
        ]
        return Fraction(sum(done), sum(block.planned_ticks() for block in blocks.values()))

    def expected_s(self, condition: str, session: int) -> float:
        return OVERHEAD_S + sum(step.expected_s() for step in self.steps(condition, session))

    def window(self, session: int, last_ended_at: float) -> tuple[float, float]:
        """When someone may begin a later session, as Unix times."""
        later = self.sessions[session - 1]
        hours = (later.opens_after_hours, later.closes_after_hours)
        return last_ended_at + hours[0] * HOUR_S, last_ended_at + hours[1] * HOUR_S

    def with_game_length(self, ticks: int) -> Self:
        document = self.model_dump()
        for session in document["sessions"]:
            for step in session["steps"]:
                if "game" in step and "ticks" in Block(**step).setup(seed=0).parameters:
                    step["parameters"]["ticks"] = ticks
        return self.model_validate(document)
