"""Finding players, and their visits and answers."""

import secrets

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.store.study_tables import Arrival, Identity, Response, Visit
from app.store.tables import Player, PlayerKind, Study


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


def with_token(session: Session, token: str) -> Player | None:
    return session.scalars(select(Player).where(Player.token == token)).first()


def known_as(session: Session, study_name: str, is_test: bool, recruiter_id: str) -> Player | None:
    known = select(Identity.player_id).filter_by(
        study_name=study_name, is_test=is_test, recruiter_id=recruiter_id
    )
    return session.scalars(select(Player).where(Player.id.in_(known))).first()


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
