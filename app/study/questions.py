"""The questions of quizzes and surveys, and what counts as an answer to each."""

import re
from collections.abc import Sequence
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, ValidationInfo, field_validator, model_validator

from app.study.sections import Name, Section, Text, distinct

MAX_ANSWER_CHARACTERS = 2000

Options = Annotated[list[Text], Field(min_length=2, max_length=300), AfterValidator(distinct)]
Answer = str | float | list[str] | None


class Unanswered(ValueError):  # noqa: N818 (it is the participant's prompt, not a fault)
    """What the participant should do about one question."""


class Question(Section):
    name: Name
    ask: Text

    def _chosen(self, options: Sequence[str], posted: Sequence[str]) -> list[str]:
        """A form sends an option's place, since its text may not survive the trip."""
        return [option for place, option in enumerate(options) if str(place) in posted]


class QuizQuestion(Question):
    options: Options
    answer: Text
    # Shown after a wrong answer.
    hint: Text | None = None

    @field_validator("answer")
    @classmethod
    def _is_an_option(cls, answer: str, info: ValidationInfo) -> str:
        if answer not in info.data.get("options", [answer]):
            raise ValueError("expected one of the options, letter for letter")
        return answer

    def read(self, posted: Sequence[str]) -> Answer:
        if len(chosen := self._chosen(self.options, posted)) != 1:
            raise Unanswered("Please choose an answer.")
        return chosen[0]


class SurveyQuestion(Question):
    type: Literal["choice", "choices", "number", "text"] = "choice"
    options: Options | None = None
    least: float | None = None
    most: float | None = None
    optional: bool = False

    @model_validator(mode="after")
    def _fits_its_type(self) -> Self:
        if self.type.startswith("choice") != bool(self.options):
            raise ValueError("expected options with type choice or choices, and only then")
        if self.type != "number" and (self.least, self.most) != (None, None):
            raise ValueError("expected least and most only with type number")
        if self.least is not None and self.most is not None and self.least > self.most:
            raise ValueError("expected least to be no more than most")
        return self

    def read(self, posted: Sequence[str]) -> Answer:
        chosen = self._chosen(self.options or (), posted)
        typed = "".join(posted[:1]).replace("\r\n", "\n").replace("\0", "").strip()
        if not (chosen if self.options else typed):
            if self.optional:
                return None
            raise Unanswered("Please answer this question.")
        match self.type:
            case "choices":
                return chosen
            case "choice":
                return chosen[0]
            case "number":
                return self._number(typed)
        if len(typed) > MAX_ANSWER_CHARACTERS:
            raise Unanswered(f"Please keep this under {MAX_ANSWER_CHARACTERS} characters.")
        return typed

    def _number(self, typed: str) -> float:
        if not re.fullmatch(r"-?(\d{1,12}(\.\d{1,12})?|\.\d{1,12})", typed, re.ASCII):
            raise Unanswered("Please give a number, such as 12 or 2.5.")
        number = float(typed)
        if self.least is not None and number < self.least:
            raise Unanswered(f"Please give a number of at least {self.least:g}.")
        if self.most is not None and number > self.most:
            raise Unanswered(f"Please give a number of at most {self.most:g}.")
        return int(number) if number.is_integer() else number
