import secrets

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.store.tables import Player, PlayerKind, Study
from app.study.device import DeviceReport


def enrol(session: Session, study_id: int, kind: PlayerKind) -> str:
    """Add a participant, and return the secret for their link."""
    token = secrets.token_urlsafe(24)
    session.add(Player(study_id=study_id, kind=kind, token=token))
    return token


def with_token(session: Session, token: str) -> Player | None:
    return session.scalars(select(Player).where(Player.token == token)).first()


def of_study(session: Session, name: str) -> list[Player]:
    query = select(Player).join(Study).where(Study.name == name)
    return list(session.scalars(query.order_by(Player.created_at, Player.id)))


def record_device(session: Session, player_id: str, report: DeviceReport, accepted: bool) -> None:
    player = session.get_one(Player, player_id)
    player.device = report.model_dump()
    player.device_accepted = accepted
