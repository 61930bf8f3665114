"""What a participant can do on each page, and what they are shown next."""

import math
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from sqlalchemy.orm import Session

from app.participant.journey import Journey, Stage, Standing
from app.store import players
from app.store.study_tables import Response, Visit
from app.store.tables import Game, GameStatus, Player
from app.study.definition import StudyDefinition
from app.study.device import DeviceReport, obstacles
from app.study.endings import Ending
from app.study.questions import Answer, Unanswered
from app.study.steps import Block, Break, Quiz, Step, Survey

Form = Mapping[str, Sequence[str]]


@dataclass
class Screen:
    """All that a page needs, read in one transaction."""

    player: Player
    study: StudyDefinition
    visit: Visit
    stage: Stage
    steps: list[Step]
    standing: Standing
    # A form carries this back. One from an earlier page, or sent twice, then changes nothing.
    at: str
    game: Game | None = None
    has_more_games: bool = False
    # The last try at a quiz.
    last_try: Response | None = None
    window: tuple[float, float] | None = None
    may_return: bool = False
    came_for_next: bool = False
    code: str | None = None
    recruiter_id: str | None = None
    # What to mend in a form that was not accepted, by question.
    prompts: dict[str, str] = field(default_factory=dict)

    @property
    def step(self) -> Step | None:
        return self.steps[self.visit.step] if self.stage == Stage.STEP else None

    def break_left_s(self) -> int:
        step, shown_at = self.step, self.visit.shown_at or 0
        return math.ceil(shown_at + step.seconds - time.time()) if isinstance(step, Break) else 0


def look(session: Session, token: str) -> Screen | None:
    journey = Journey.of(session, players.with_token(session, token))
    return _screen(journey) if journey else None


def move(session: Session, token: str, form: Form) -> Screen | None:
    """Act on a form. The screen that comes back has prompts if the form must be mended."""
    journey = Journey.of(session, players.with_token(session, token))
    if journey is None:
        return None
    screen = _screen(journey)
    action = _value(form, "action")
    if action == "withdraw":
        _withdraw(journey, erase="erase" in form)
    elif _value(form, "at") != screen.at:
        pass
    elif screen.step is None:
        _outside_steps(journey, screen, action, form)
    elif action == "skip" and journey.player.is_test:
        journey.advance()
    else:
        _at_step(journey, screen, screen.step, form)
    return screen


def check_device(session: Session, token: str, report: DeviceReport) -> list[str] | None:
    """Returns what stands in the way."""
    journey = Journey.of(session, players.with_token(session, token))
    if journey is None:
        return None
    if journey.settle() != Stage.DEVICE:
        return []
    found = obstacles(report, journey.definition.device)
    journey.player.device, journey.player.device_accepted = report.model_dump(), not found
    _record(journey, "device", report.model_dump(), {})
    return found


def _screen(journey: Journey) -> Screen:
    stage = journey.settle()
    player, visit = journey.player, journey.visit
    at = f"{visit.session}-{stage}-{visit.step}"
    screen = Screen(player, journey.definition, visit, stage, journey.steps, journey.standing(), at)
    if isinstance(screen.step, Block) and (game := journey.game()):
        screen.game, screen.has_more_games = game, journey.has_more_games(screen.step)
        screen.at += f"-{game.game_number}"
    elif isinstance(screen.step, Quiz) and visit.tries:
        tries = players.responses(journey.session, player.id)
        screen.last_try = [response for response in tries if response.kind == "quiz"][-1]
        screen.at += f"-{visit.tries}"
    elif stage == Stage.ENDED:
        screen.window, screen.may_return = journey.window(), journey.may_return()
        screen.came_for_next = journey.has_come_for_next_session()
        # The old code would send in the new submission unplayed.
        if visit.ending and not screen.came_for_next:
            screen.code = journey.codes().of(visit.ending)
        screen.recruiter_id = players.recruiter_id(journey.session, player.id)
    return screen


def _outside_steps(journey: Journey, screen: Screen, action: str, form: Form) -> None:
    match screen.stage, action:
        case Stage.CONSENT, "agree" | "decline":
            _record(journey, "consent", {"consent": action}, form)
            if action == "agree":
                journey.player.consented_at = time.time()
            else:
                journey.end(Ending.DECLINED)
        case Stage.DEVICE, "stop":
            journey.end(Ending.DEVICE)
        case Stage.WAITING, "stop":
            journey.end(Ending.NO_PLACE)
        case Stage.DEBRIEF, _:
            journey.visit.debriefed = True
        case Stage.ENDED, "return" if screen.may_return:
            journey.open_visit()


def _at_step(journey: Journey, screen: Screen, step: Step, form: Form) -> None:
    if isinstance(step, Block):
        if screen.game and screen.game.status == GameStatus.FINISHED:
            if screen.has_more_games:
                journey.make_game(step)
            else:
                journey.advance()
        return
    answers = {}
    for question in step.questions if isinstance(step, Quiz | Survey) else ():
        try:
            answers[question.name] = question.read(form.get(f"q-{question.name}", ()))
        except Unanswered as prompt:
            screen.prompts[question.name] = str(prompt)
    if screen.prompts or screen.break_left_s() > 0:
        return
    response = _record(journey, step.type, answers, form, journey.visit.step)
    if isinstance(step, Quiz):
        response.wrong = [q.name for q in step.questions if answers[q.name] != q.answer]
        journey.visit.tries += 1
        if response.wrong and journey.visit.tries == step.tries:
            journey.end(Ending.QUIZ)
    if not response.wrong:
        journey.advance()


def _withdraw(journey: Journey, erase: bool) -> None:
    journey.player.asked_for_erasure |= erase
    if journey.player.ending is None:
        journey.end(Ending.WITHDREW)


def _record(
    journey: Journey, kind: str, answers: Mapping[str, Answer], form: Form, step: int | None = None
) -> Response:
    visit, hidden_s = journey.visit, _value(form, "hidden_s")
    response = Response(
        player_id=visit.player_id,
        session=visit.session,
        kind=kind,
        step=step,
        try_number=visit.tries + 1,
        answers=dict(answers),
        shown_at=visit.shown_at,
        hidden_s=int(hidden_s) if hidden_s.isdecimal() and len(hidden_s) < 9 else None,
    )
    journey.session.add(response)
    visit.shown_at = None
    return response


def _value(form: Form, name: str) -> str:
    return "".join(form.get(name, ())[:1])
