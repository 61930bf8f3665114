"""Turns an arrival into a participant: one record for one person, opened only by that person."""

import hmac
import time
from dataclasses import dataclass
from enum import StrEnum

from sqlalchemy import delete
from sqlalchemy.orm import Session

from app.recruiters.links import LEAST_SECRET_LENGTH, Link, entry_link
from app.store import installation, places, players, studies
from app.store.study_tables import Arrival
from app.store.tables import Player, PlayerKind, Study, StudyState
from app.study.endings import Ending


class Refusal(StrEnum):
    CLOSED = "This study is not taking new participants. Thank you for your interest."
    UNKNOWN = "This session is for people who finished the one before it."
    UNPROVEN = (
        "You have begun this study already. To go on, open this link in the browser that you used"
        " before, or write to us for your personal link."
    )
    ERASED = (
        "You have been withdrawn from this study, and your data has been erased. If you have just"
        " started a submission, please return it."
    )
    RETURNED = (
        "The submission for this link has been returned or rejected, so we could not pay you for"
        " it. Please write to us if you would like to take part."
    )
    REPEATED = (
        "This link is for a session that you have had already, so you cannot be paid through it."
        " Please return your submission, and tell us if you were invited to a later session."
    )


@dataclass(frozen=True)
class Caller:
    is_test: bool = False
    kind: PlayerKind = PlayerKind.HUMAN
    link: Link | None = None
    session: int = 1
    # Whether the recruiter has vouched for the link.
    verified: bool = False
    # From the cookie of an earlier visit.
    token: str | None = None
    # A preview may ask for one.
    condition: str | None = None


def preview_key(study_name: str) -> str:
    """Lets the lab try a study that is recruiting, as test data."""
    signature = hmac.new(installation.secret_key().encode(), study_name.encode(), "sha256")
    return signature.hexdigest()[:24]


def public_links(study: Study, server_url: str) -> dict[str, str]:
    """The links to give a recruiter, and the lab's own, each with its label."""
    recruiter, sessions = study.definition.recruiter, len(study.definition.sessions)
    numbers = {"personal": (), "anyone": (1,)}.get(recruiter.kind, range(1, sessions + 1))
    found = {f"Session {n}": entry_link(server_url, study.name, recruiter, n) for n in numbers}
    return {**found, "Preview": f"{server_url}/s/{study.name}?preview={preview_key(study.name)}"}


def has_room(session: Session, study: Study) -> bool:
    return study.state == StudyState.OPEN and not places.is_full(session, study)


def invited_to(session: Session, token: str) -> Study | None:
    """The study that an unused personal link would begin now."""
    player = players.with_token(session, token)
    if player is None or player.study is None or player.is_test:
        return None
    if player.study.definition.recruiter.kind != "personal" or players.visits(session, player.id):
        return None
    study = studies.require(session, player.study.name)
    return study if has_room(session, study) else None


def seen_before(session: Session, study_name: str, caller: Caller) -> bool:
    """Whether this very link has been let in. A signed one expires, but must still reload."""
    player = _known(session, study_name, caller)
    if not (player and player.study and _arrival(session, player, caller.link)):
        return False
    # A link that came too early for a later session may have been returned since.
    unbegun = caller.session > max(1, len(players.visits(session, player.id)))
    return not (unbegun and player.study.definition.recruiter.verification == "api")


def admit(session: Session, study_name: str, caller: Caller) -> Player | Refusal:
    studies.lock(session, study_name)
    study = studies.require(session, study_name)
    link = caller.link
    player = _known(session, study_name, caller)
    if player is None:
        if caller.session > 1:
            return Refusal.UNKNOWN
        if not (caller.is_test or has_room(session, study)):
            return Refusal.CLOSED
        recruiter_id = link.recruiter_id if link else None
        player = players.enrol(session, study, caller.kind, caller.is_test, recruiter_id)
        if caller.is_test and caller.condition in study.definition.conditions.cells():
            player.condition = caller.condition
    elif player.token is None:
        return Refusal.ERASED
    else:
        proven = _is_proven(session, player, caller)
        if not proven and players.responses(session, player.id):
            return Refusal.UNPROVEN
        if refusal := _wrong_session(session, player, caller):
            return refusal
        if not proven:
            # There is nothing to see yet, and the earlier links will never show what follows.
            player.token = players.new_token()
            session.execute(delete(Arrival).filter_by(player_id=player.id))
    if player.erased_at:
        return player
    if arrival := _arrival(session, player, link):
        # A link that first came before its session's window may have come again within it.
        arrival.created_at = time.time()
    elif link and link.submission_id:
        session.add(
            Arrival(
                player_id=player.id,
                session=caller.session,
                submission_id=link.submission_id,
                recruiter_study_id=link.recruiter_study_id,
            )
        )
    return player


def _wrong_session(session: Session, player: Player, caller: Caller) -> Refusal | None:
    """A submission that is filed under the wrong session would be paid for the wrong work."""
    endings = {visit.session: visit.ending for visit in players.visits(session, player.id)}
    sessions = len(player.study.definition.sessions) if player.study else 0
    earned = caller.session <= sessions and endings.get(caller.session - 1) == Ending.COMPLETED
    if caller.session > 1 and not earned:
        return Refusal.UNKNOWN
    if player.erased_at and caller.session not in endings:
        return Refusal.ERASED
    arrivals = players.arrivals(session, player.id)
    came_from = {a.recruiter_study_id for a in arrivals if a.session == caller.session}
    comes_from = caller.link.recruiter_study_id if caller.link else None
    elsewhere = came_from and comes_from and comes_from not in came_from
    return Refusal.REPEATED if elsewhere and endings.get(caller.session) else None


def _known(session: Session, study_name: str, caller: Caller) -> Player | None:
    link = caller.link
    return link and players.known_as(session, study_name, caller.is_test, link.recruiter_id)


def _is_proven(session: Session, player: Player, caller: Caller) -> bool:
    link = caller.link
    has_secret = link is not None and len(link.submission_id or "") >= LEAST_SECRET_LENGTH
    return (
        caller.verified
        or caller.token == player.token
        or (has_secret and _arrival(session, player, link) is not None)
    )


def _arrival(session: Session, player: Player, link: Link | None) -> Arrival | None:
    known = {arrival.submission_id: arrival for arrival in players.arrivals(session, player.id)}
    return known.get(link.submission_id or "") if link else None
