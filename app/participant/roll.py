"""Lists of a study's people for the experimenter: who is due back, and who has gone idle."""

import re
import time
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sqlalchemy.orm import Session

from app.participant.journey import Journey
from app.recruiters.links import ID_PATTERN
from app.store import players, studies
from simulation.errors import InputError


class Due(NamedTuple):
    player_id: str
    recruiter_id: str | None
    token: str | None
    session: int
    opens_at: float
    closes_at: float


class Idle(NamedTuple):
    player_id: str
    session: int
    seen_at: float
    # If their session were ended now.
    earned_cents: int


def due(session: Session, study_name: str) -> list[Due]:
    """Everyone who is between two sessions, with their window."""
    return [
        Due(
            journey.player.id,
            players.recruiter_id(session, journey.player.id),
            journey.player.token,
            journey.visit.session + 1,
            *window,
        )
        for journey in _under_way(session, study_name)
        if (window := journey.window())
    ]


def idle(session: Session, study_name: str, idle_s: float) -> list[Idle]:
    return [
        Idle(
            j.player.id,
            j.visit.session,
            j.player.seen_at,
            0 if j.visit.ending else sum(j.earnings(j.ending_if_left()).values()),
        )
        for j in _under_way(session, study_name)
        if _is_gone(j, idle_s)
    ]


def end_idle(session: Session, study_name: str, idle_s: float) -> int:
    """End their sessions for good, which puts what they earned in the ledger."""
    studies.lock(session, study_name)
    ended = [j for j in _under_way(session, study_name) if _is_gone(j, idle_s)]
    for journey in ended:
        journey.end_as_left()
    return len(ended)


def invite(session: Session, study_name: str, labels: Sequence[str]) -> list[str | None]:
    """The secret of each label's personal link. A label keeps the link that it has."""
    studies.lock(session, study_name)
    study = studies.require(session, study_name)
    if study.definition.recruiter.kind != "personal":
        raise InputError(f'personal links need kind = "personal" under [recruiter] in {study_name}')
    for label in labels:
        if not re.fullmatch(ID_PATTERN, label):
            raise InputError(f"{label!r} cannot be a label; use letters, digits and . @ + - _")
    return [
        (
            players.known_as(session, study_name, False, label)
            or players.enrol(session, study, recruiter_id=label)
        ).token
        for label in labels
    ]


def token_of(session: Session, study_name: str, recruiter_id: str) -> str:
    studies.require(session, study_name)
    player = players.known_as(session, study_name, False, recruiter_id)
    if player is None or player.token is None:
        raise InputError(f"nobody in {study_name} has the ID {recruiter_id!r}")
    return player.token


def _is_gone(journey: Journey, idle_s: float) -> bool:
    if journey.visit.ending:
        return journey.has_missed_window()
    player = journey.player
    return max(player.seen_at + idle_s, player.seat_until) < time.time()


def _under_way(session: Session, study_name: str) -> Iterator[Journey]:
    studies.require(session, study_name)
    for player in players.of_study(session, study_name):
        if player.study and not player.is_test and player.ending is None:
            journey = Journey(session, player, player.study)
            if journey.visits:
                yield journey
