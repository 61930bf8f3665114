"""Experimenters' accounts, one-time links and logins. Every secret is stored as a hash."""

import hashlib
import re
import secrets
import time

from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from app.store.tables import Experimenter, Login, LoginAttempt, LoginLink
from simulation.errors import InputError

VALID_FOR_S = 24 * 3600
MAX_ATTEMPTS = 10
ATTEMPTS_COUNT_FOR_S = 15 * 60


def issue(session: Session) -> str:
    """The secret of a one-time link."""
    token = secrets.token_urlsafe(24)
    session.add(LoginLink(token_hash=_hash(token), valid_until=time.time() + VALID_FOR_S))
    return token


def redeem(session: Session, token: str) -> str | None:
    """Spend a one-time link. Returns the secret of a login."""
    spend = delete(LoginLink).where(
        LoginLink.token_hash == _hash(token), LoginLink.valid_until > time.time()
    )
    return log_in(session, None) if session.connection().execute(spend).rowcount else None


def tidy(name: str) -> str:
    return name.strip().lower()


def is_name(name: str) -> bool:
    return re.fullmatch(r"\w[\w.@+-]{0,99}", name) is not None


def accounts(session: Session) -> dict[str, float | None]:
    """Each name, with the time of its latest login that is still good."""
    good = (Login.name == Experimenter.name) & (Login.valid_until > time.time())
    query = select(Experimenter.name, func.max(Login.seen_at)).outerjoin(Login, good)
    return dict(
        session.execute(query.group_by(Experimenter.name).order_by(Experimenter.name)).all()
    )


def password_hash(session: Session, name: str) -> str | None:
    account = session.get(Experimenter, name) if is_name(name) else None
    return account.password_hash if account else None


def add_account(session: Session, name: str, hashed: str) -> None:
    if not is_name(name):
        raise InputError(f"{name!r} cannot be a name; use letters, digits and . @ + - _")
    if session.get(Experimenter, name):
        raise InputError(f"{name} has an account; to change it, run: hexlab account password")
    session.add(Experimenter(name=name, password_hash=hashed))


def set_password(session: Session, name: str, hashed: str) -> None:
    _logged_out(session, name).password_hash = hashed
    _forget_attempts(session, name)


def remove_account(session: Session, name: str) -> None:
    session.delete(_logged_out(session, name))


def count_attempt(session: Session, name: str) -> bool:
    """Whether this name may be tried. Counted first, so that tries at once all count."""
    too_old = LoginAttempt.created_at < time.time() - ATTEMPTS_COUNT_FOR_S
    session.execute(delete(LoginAttempt).where(too_old))
    tries = select(func.count()).where(LoginAttempt.name_hash == _hash(name))
    if allowed := session.scalars(tries).one() < MAX_ATTEMPTS:
        session.add(LoginAttempt(name_hash=_hash(name)))
    return allowed


def log_in(session: Session, name: str | None) -> str:
    session.execute(delete(Login).where(Login.valid_until < time.time()))
    if name:
        _forget_attempts(session, name)
    token = secrets.token_urlsafe(24)
    session.add(Login(token_hash=_hash(token), name=name, valid_until=time.time() + VALID_FOR_S))
    return token


def find(session: Session, token: str) -> Login | None:
    login = session.get(Login, _hash(token))
    return login if login and login.valid_until > time.time() else None


def log_out(session: Session, token: str) -> None:
    session.execute(delete(Login).filter_by(token_hash=_hash(token)))


def _logged_out(session: Session, name: str) -> Experimenter:
    account = session.get(Experimenter, name)
    if account is None:
        raise InputError(f"there is no account named {name!r}; see: hexlab account list")
    session.execute(delete(Login).filter_by(name=name))
    return account


def _forget_attempts(session: Session, name: str) -> None:
    session.execute(delete(LoginAttempt).filter_by(name_hash=_hash(name)))


def _hash(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
