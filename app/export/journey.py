"""A person's sessions, pages and answers, as rows."""

from collections.abc import Callable, Iterator, Mapping
from datetime import UTC, datetime

from sqlalchemy.orm import Session

from app.export.text import REMOVED, remover_of
from app.store import players
from app.store.study_tables import Response
from app.store.tables import Player
from app.study.steps import Survey

Row = Mapping[str, object]


def journey_rows(
    session: Session, player: Player, without_others: Callable[[str], str] = str
) -> dict[str, list[Row]]:
    responses = players.responses(session, player.id)
    without_own = remover_of(ids_of(session, player))

    def without_ids(text: str) -> str:
        return without_others(without_own(text))

    return {
        "sessions": [
            {
                "session": visit.session,
                "started_at": utc(visit.started_at),
                "ended_at": utc(visit.ended_at),
                "ending": visit.ending,
                "earned_cents": None if visit.earnings is None else sum(visit.earnings.values()),
            }
            for visit in players.visits(session, player.id)
        ],
        "pages": [
            {
                **_page(response),
                "shown_at": utc(response.shown_at),
                "duration_s": round(response.answered_at - response.shown_at, 3),
                "hidden_s": response.hidden_s,
            }
            for response in responses
        ],
        "answers": [row for one in responses for row in _answers(player, one, without_ids)],
    }


def ids_of(session: Session, player: Player) -> list[str]:
    """All that would identify a person, or open their pages."""
    submissions = [arrival.submission_id for arrival in players.arrivals(session, player.id)]
    return list(
        filter(None, (players.recruiter_id(session, player.id), player.token, *submissions))
    )


def utc(unix_s: float | None) -> str | None:
    if unix_s is None:
        return None
    return datetime.fromtimestamp(unix_s, UTC).isoformat(timespec="milliseconds")[:-6] + "Z"


def _page(response: Response) -> Row:
    return {
        "session": response.session,
        "step": None if response.step is None else response.step + 1,
        "page_kind": response.kind,
        "try_number": response.try_number,
    }


def _answers(
    player: Player, response: Response, without_ids: Callable[[str], str]
) -> Iterator[Row]:
    if response.kind == "device":
        return
    typed = _typed_questions(player, response)
    for name, given in response.answers.items():
        for answer in given if isinstance(given, list) else [given]:
            text = None if answer is None else str(answer)
            text = without_ids(text) if text and name in typed else text
            is_number = isinstance(answer, int | float) and REMOVED not in str(text)
            yield {
                **_page(response),
                "question": name,
                "answer": text,
                "number": answer if is_number else None,
                "correct": None if response.wrong is None else name not in response.wrong,
            }


def _typed_questions(player: Player, response: Response) -> set[str]:
    if player.study is None or player.condition is None or response.step is None:
        return set()
    step = player.study.definition.steps(player.condition, response.session)[response.step]
    return {q.name for q in step.questions if not q.options} if isinstance(step, Survey) else set()
