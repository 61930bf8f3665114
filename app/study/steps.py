"""The steps that a session is made of."""

from fractions import Fraction
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import AfterValidator, Field, ValidationInfo, field_validator, model_validator

from app.study.conditions import Conditional
from app.study.own_games import pin_own_game
from app.study.pages import Page
from app.study.questions import Question, QuizQuestion, SurveyQuestion
from app.study.sections import Count, Text, distinct
from simulation.errors import InputError
from simulation.games.catalogue import rules_for
from simulation.games.contract import TICKS_PER_S, Rules
from simulation.games.record import Setup, new_setup

# Allowances for the estimate of a session's length.
WORDS_PER_S = 3
S_PER_QUESTION = 15
S_BETWEEN_GAMES = 10


def _named_apart(questions: list[Question]) -> list[Question]:
    distinct([question.name for question in questions])
    return questions


_SOME = Field(min_length=1, max_length=200)


class Reading(Conditional):
    type: Literal["page"]
    page: Page

    def expected_s(self) -> float:
        return len(self.page.text.split()) / WORDS_PER_S


class Quiz(Conditional):
    type: Literal["quiz"]
    title: Text = "Check your understanding"
    questions: Annotated[list[QuizQuestion], _SOME, AfterValidator(_named_apart)]
    # Whoever gets it wrong this many times is screened out. With none, tries never run out.
    tries: Annotated[Count, Field(ge=2)] | None = None

    def expected_s(self) -> float:
        return len(self.questions) * S_PER_QUESTION


class Survey(Conditional):
    type: Literal["survey"]
    title: Text = "A few questions"
    questions: Annotated[list[SurveyQuestion], _SOME, AfterValidator(_named_apart)]

    def expected_s(self) -> float:
        return len(self.questions) * S_PER_QUESTION


class Break(Conditional):
    type: Literal["break"]
    seconds: Count
    page: Page = Page(text="# Take a break\n\nRest your hands and look away from the screen.")

    def expected_s(self) -> float:
        return self.seconds


class Played(NamedTuple):
    """What someone has done in one block."""

    games: int = 0
    ticks: int = 0
    points: int = 0
    # Of a game that is not finished.
    further_ticks: int = 0


class Block(Conditional):
    """Games in a row with the same rules: so many, or for so many minutes of play."""

    type: Literal["games"] = "games"
    # For a lab's own game, the fingerprint of its file. It is filled in when the study is read.
    rules_version: Annotated[int, Field(ge=0, lt=2**31)] | None = None
    game: str
    count: Count | None = None
    minutes: Annotated[float, Field(gt=0, le=600)] | None = None
    parameters: dict[str, float] = {}
    # Off, the pages name the keys but not what they do, and give no figure but the points.
    hints: bool = True
    # Left out of the report's tests and the exclusion rules, but paid as any other.
    practice: bool = False

    @model_validator(mode="before")
    @classmethod
    def _read_own_game(cls, step: Any, info: ValidationInfo) -> Any:
        folder = (info.context or {}).get("folder")
        return pin_own_game(step, folder) if isinstance(step, dict) else step

    @field_validator("game")
    @classmethod
    def _is_known(cls, game: str, info: ValidationInfo) -> str:
        return rules_for(game, info.data.get("rules_version")).name

    @field_validator("parameters")
    @classmethod
    def _suit_the_game(cls, parameters: dict[str, float], info: ValidationInfo) -> dict[str, float]:
        faults = []
        for name, value in parameters.items() if "game" in info.data else ():
            try:
                new_setup(info.data["game"], {name: value}, version=info.data.get("rules_version"))
            except InputError as fault:
                faults.append(str(fault))
        if faults:
            raise ValueError(". ".join(faults))
        return parameters

    @model_validator(mode="after")
    def _has_one_length(self) -> Self:
        if (self.count is None) == (self.minutes is None):
            raise ValueError("expected either count or minutes")
        return self

    @property
    def rules(self) -> Rules:
        return rules_for(self.game, self.rules_version)

    def setup(self, seed: int) -> Setup:
        return new_setup(self.game, self.parameters, seed, self.rules_version)

    def game_ticks(self) -> int:
        """The longest that one game can be."""
        setup = self.setup(seed=0)
        return setup.rules.stage(setup.parameters).last_tick

    def planned_ticks(self) -> int:
        if self.minutes:
            return max(1, round(self.minutes * 60 * TICKS_PER_S))
        return (self.count or 0) * self.game_ticks()

    def is_done(self, played: Played) -> bool:
        return played.games >= self.count if self.count else played.ticks >= self.planned_ticks()

    def share_done(self, played: Played) -> Fraction:
        ticks = played.games * self.game_ticks() if self.count else played.ticks
        return min(Fraction(1), Fraction(ticks + played.further_ticks, self.planned_ticks()))

    def expected_s(self) -> float:
        ticks = self.planned_ticks()
        return ticks / TICKS_PER_S + ticks / self.game_ticks() * S_BETWEEN_GAMES


Step = Annotated[Reading | Quiz | Survey | Break | Block, Field(discriminator="type")]
