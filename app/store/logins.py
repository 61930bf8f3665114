"""One-time login links. Only their hashes are stored."""

import hashlib
import secrets
import time

from sqlalchemy import delete
from sqlalchemy.orm import Session

from app.store.tables import LoginLink

VALID_FOR_S = 24 * 3600


def issue(session: Session) -> str:
    token = secrets.token_urlsafe(24)
    session.add(LoginLink(token_hash=_hash(token), valid_until=time.time() + VALID_FOR_S))
    return token


def redeem(session: Session, token: str) -> bool:
    spend = delete(LoginLink).where(
        LoginLink.token_hash == _hash(token), LoginLink.valid_until > time.time()
    )
    return session.connection().execute(spend).rowcount == 1


def _hash(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
