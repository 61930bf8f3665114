"""Finding players, and their visits and answers."""

import hashlib
import secrets

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.store.study_tables import Arrival, Identity, Response, Visit
from app.store.tables import Player, PlayerKind, Study

# Begins what stands in for an erased ID. No real ID can begin so.
FORGOTTEN = "#"


def new_token() -> str:
    return secrets.token_urlsafe(24)


def enrol(
    session: Session,
    study: Study,
    kind: PlayerKind = PlayerKind.HUMAN,
    is_test: bool = False,
    recruiter_id: str | None = None,
) -> Player:
    player = Player(study=study, kind=kind, is_test=is_test, token=new_token())
    session.add(player)
    session.flush()
    if recruiter_id:
        known_as = {"study_name": study.name, "is_test": is_test, "recruiter_id": recruiter_id}
        session.add(Identity(player_id=player.id, **known_as))
    return player


def find(session: Session, player_id: str) -> Player | None:
    return session.get(Player, player_id)


def with_token(session: Session, token: str) -> Player | None:
    return session.scalars(select(Player).where(Player.token == token)).first()


def known_as(session: Session, study_name: str, is_test: bool, recruiter_id: str) -> Player | None:
    names = (recruiter_id, fingerprint(study_name, recruiter_id))
    known = select(Identity.player_id).where(Identity.recruiter_id.in_(names))
    known = known.filter_by(study_name=study_name, is_test=is_test)
    return session.scalars(select(Player).where(Player.id.in_(known))).first()


def fingerprint(study_name: str, recruiter_id: str) -> str:
    """Recognises someone who was erased, so that they cannot take part and be paid again."""
    return FORGOTTEN + hashlib.sha256(f"{study_name} {recruiter_id}".encode()).hexdigest()[:32]


def of_study(session: Session, name: str) -> list[Player]:
    query = select(Player).join(Study).where(Study.name == name)
    return list(session.scalars(query.order_by(Player.created_at, Player.id)))


def recruiter_id(session: Session, player_id: str) -> str | None:
    return session.scalar(select(Identity.recruiter_id).where(Identity.player_id == player_id))


def arrivals(session: Session, player_id: str) -> list[Arrival]:
    query = select(Arrival).where(Arrival.player_id == player_id)
    return list(session.scalars(query.order_by(Arrival.id)))


def visits(session: Session, player_id: str) -> list[Visit]:
    query = select(Visit).where(Visit.player_id == player_id)
    return list(session.scalars(query.order_by(Visit.session)))


def responses(session: Session, player_id: str) -> list[Response]:
    query = select(Response).where(Response.player_id == player_id)
    return list(session.scalars(query.order_by(Response.id)))


def exclude(session: Session, player_id: str, reason: str | None) -> None:
    """With no reason, they are included again."""
    session.get_one(Player, player_id).exclusion_reason = reason
