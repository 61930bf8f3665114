"""What a study pays, in exact money."""

import math
from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum
from fractions import Fraction
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from app.study.conditions import Conditional
from app.study.endings import Ending
from app.study.sections import Count, Section

Currency = Literal["USD", "GBP", "EUR"]
SYMBOLS = {"USD": "$", "GBP": "£", "EUR": "€"}

Money = Annotated[Decimal, Field(ge=0, le=1000, decimal_places=2)]
Rate = Annotated[Decimal, Field(ge=0, le=100, decimal_places=8)]


class Reason(StrEnum):
    # The same in every condition, since a recruiter has one reward for a study.
    BASE = "base"
    # What a condition's base pay has above that.
    TOP_UP = "top_up"
    BONUS = "bonus"
    PART_PAY = "part_pay"
    SCREEN_OUT = "screen_out"


def amount(cents: int) -> str:
    return f"{cents // 100}.{cents % 100:02d}"


def money(cents: int, currency: str) -> str:
    return SYMBOLS[currency] + amount(cents)


@dataclass(frozen=True)
class Terms:
    """The pay for one session in one condition."""

    currency: str
    base_cents: int
    common_base_cents: int
    per_point: Decimal
    bonus_cap_cents: int
    part_pay: bool
    screen_out_cents: int

    def bonus_cents(self, points: int) -> int:
        """For all of someone's points in the study, so that they are rounded up only once."""
        return min(self.bonus_cap_cents, math.ceil(max(0, points) * Fraction(self.per_point) * 100))

    def earnings(
        self, ending: Ending, share_played: Fraction, points: int, earlier_bonus_cents: int
    ) -> dict[Reason, int]:
        earned = {Reason.BONUS: self.bonus_cents(points) - earlier_bonus_cents}
        if ending == Ending.COMPLETED:
            earned[Reason.BASE] = self.common_base_cents
            earned[Reason.TOP_UP] = self.base_cents - self.common_base_cents
        elif self.part_pay and share_played:
            earned[Reason.PART_PAY] = math.ceil(self.base_cents * share_played)
        elif ending.screened_out:
            earned[Reason.SCREEN_OUT] = self.screen_out_cents
        return {reason: cents for reason, cents in earned.items() if cents > 0}

    def sentence(self) -> str:
        base = f"You earn {money(self.base_cents, self.currency)} for finishing this session"
        if not (self.per_point and self.bonus_cap_cents):
            return base + "."
        points = next(10**power for power in range(9) if self.per_point * 10**power * 100 % 1 == 0)
        rate = money(int(self.per_point * points * 100), self.currency)
        each = f"{points:,} points" if points > 1 else "point"
        cap = money(self.bonus_cap_cents, self.currency)
        return f"{base}, and a bonus of {rate} for every {each}, up to {cap} in the whole study."


class PayException(Conditional):
    session: Count | None = None
    base: Money | None = None
    per_point: Rate | None = None
    bonus_cap: Money | None = None

    @model_validator(mode="after")
    def _bonus_spans_sessions(self) -> Self:
        if self.session and (self.per_point, self.bonus_cap) != (None, None):
            raise ValueError("expected only base with session: the bonus covers the whole study")
        return self


class Pay(Section):
    currency: Currency = "USD"
    # For each session that is finished.
    base: Money
    per_point: Rate = Decimal(0)
    bonus_cap: Money
    # Someone who stops early gets the share of the base that they played.
    part_pay: bool = True
    screen_out: Money = Decimal(0)
    # Later ones win.
    exceptions: list[PayException] = []

    def terms(self, cells: dict[str, dict[str, str]], condition: str | None, session: int) -> Terms:
        """Before there is a condition, the least that any condition gets."""
        own = cells if condition is None else {condition: cells[condition]}

        def least(key: str, among: dict[str, dict[str, str]]) -> Decimal:
            return min(self._value(key, cell, session) for cell in among.values())

        return Terms(
            self.currency,
            int(least("base", own) * 100),
            int(least("base", cells) * 100),
            least("per_point", own),
            int(least("bonus_cap", own) * 100),
            self.part_pay,
            int(self.screen_out * 100),
        )

    def _value(self, key: str, cell: dict[str, str], session: int) -> Decimal:
        applying = [
            e for e in self.exceptions if e.applies_to(cell) and e.session in (None, session)
        ]
        values: list[Decimal | None] = [getattr(source, key) for source in (self, *applying)]
        return [value for value in values if value is not None][-1]
