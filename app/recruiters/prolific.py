"""Prolific's API, on the wire. What to pay and when is in payout.py.

Written from Prolific's documentation and tested against a local fake, not the live service.
"""

import os
from collections.abc import Iterator, Mapping
from enum import StrEnum
from functools import cache
from itertools import count
from typing import Any, TypeVar
from urllib.parse import urljoin

import jwt
import requests
from pydantic import BaseModel, ValidationError
from requests.adapters import HTTPAdapter

from app.recruiters.links import Link
from app.study.pay import amount
from simulation.errors import InputError

API_ROOT = "https://api.prolific.com/api/v1"
ISSUER = "https://www.prolific.com"
TOKEN_VARIABLE = "HEXLAB_PROLIFIC_TOKEN"
TIMEOUT_S = 20
PAGE_SIZE = 100
CLOCK_LEEWAY_S = 30


Reply = TypeVar("Reply", bound=BaseModel)


class Status(StrEnum):
    RESERVED = "RESERVED"
    ACTIVE = "ACTIVE"
    AWAITING_REVIEW = "AWAITING REVIEW"
    APPROVED = "APPROVED"
    RETURNED = "RETURNED"
    TIMED_OUT = "TIMED-OUT"
    REJECTED = "REJECTED"
    SCREENED_OUT = "SCREENED OUT"


class ProlificError(InputError):
    """Prolific refused, or did not answer. `status_code` is None if it did not."""

    def __init__(self, message: str, status_code: int | None = None) -> None:
        super().__init__(message)
        self.status_code = status_code


class UnpayableError(Exception):
    """A real link, but work done through it could not be paid."""


class Submission(BaseModel):
    id: str
    # A Status, unless Prolific has added one.
    status: str
    participant: str
    study_id: str
    # Required: to take its absence for "none" could pay twice.
    bonus_payments: list[int]


class BonusBatch(BaseModel):
    """Made but not paid. The amounts are in cents."""

    id: str
    amount: float
    total_amount: float


def api_root() -> str:
    return os.environ.get("HEXLAB_PROLIFIC_API", API_ROOT).rstrip("/")


def api_token() -> str:
    return os.environ.get(TOKEN_VARIABLE, "").strip()


def bonus_list(cents_by_id: Mapping[str, int]) -> str:
    """Prolific's bulk format. Its amounts are in dollars or pounds, unlike everywhere else."""
    return "\n".join(f"{name},{amount(cents)}" for name, cents in cents_by_id.items())


class Prolific:
    def __init__(self, root: str, token: str, timeout_s: float = TIMEOUT_S) -> None:
        self._root = root
        self._timeout_s = timeout_s
        self._http = requests.Session()
        # A crowd of arrivals queues for a few connections.
        self._http.mount(root, HTTPAdapter(pool_block=True))
        self._http.headers["Authorization"] = f"Token {token}"

    def submission(self, submission_id: str) -> Submission | None:
        reply = self._call("GET", f"submissions/{submission_id}/", missing_ok=True)
        return None if reply is None else _parsed(Submission, reply)

    def statuses(self, study_id: str) -> Iterator[tuple[str, str]]:
        """The ID and status of every submission in a study."""
        for page in count(1):
            query = f"study={study_id}&page={page}&page_size={PAGE_SIZE}&ordering=started_at"
            reply = self._call("GET", f"submissions/?{query}", missing_ok=page > 1)
            if reply is None:
                return
            yield from ((found["id"], found["status"]) for found in reply["results"])
            if not reply["_links"]["next"]["href"]:
                return

    def approve(self, submission_id: str) -> None:
        """Safe to repeat."""
        self._call("POST", f"submissions/{submission_id}/transition/", {"action": "APPROVE"})

    def prepare_bonuses(self, study_id: str, cents_by_id: Mapping[str, int]) -> BonusBatch:
        body = {"study_id": study_id, "csv_bonuses": bonus_list(cents_by_id)}
        return _parsed(BonusBatch, self._call("POST", "submissions/bonus-payments/", body))

    def pay_bonuses(self, batch: BonusBatch) -> None:
        """Never repeat this: each call pays everyone in the batch again."""
        self._call("POST", f"bulk-bonus-payments/{batch.id}/pay/", {})

    def confirms(self, link: Link) -> bool:
        found = self.submission(link.submission_id or "")
        claimed = (link.recruiter_id, link.recruiter_study_id)
        if found is None or (found.participant, found.study_id) != claimed:
            return False
        if found.status in (Status.RETURNED, Status.REJECTED):
            raise UnpayableError
        return True

    def _call(self, method: str, path: str, body: object = None, missing_ok: bool = False) -> Any:
        try:
            # A redirect could send a payment twice.
            reply = self._http.request(
                method,
                f"{self._root}/{path}",
                json=body,
                timeout=self._timeout_s,
                allow_redirects=False,
            )
        except requests.RequestException as error:
            raise ProlificError(f"Prolific did not answer ({type(error).__name__})") from None
        if reply.status_code == 404 and missing_ok:
            return None
        if reply.status_code >= 300:
            message = f"Prolific answered {reply.status_code}: {reply.text[:200]!r}"
            raise ProlificError(message, reply.status_code)
        try:
            return reply.json()
        except ValueError:
            # Paying is answered in plain text; anything that needs more will say so.
            return {"text": reply.text}


@cache
def client() -> Prolific:
    if not (token := api_token()):
        raise ProlificError(f"set {TOKEN_VARIABLE} to an API token from your Prolific account")
    return Prolific(api_root(), token)


def is_signed(link: Link, token: str) -> bool:
    """The audience is left unchecked, as sources disagree on it; the study's ID does its job."""
    try:
        key = _signing_keys().get_signing_key_from_jwt(token)
        options: Any = {"verify_aud": False, "require": ["exp"]}
        claims = jwt.decode(token, key, ["RS256"], options, issuer=ISSUER, leeway=CLOCK_LEEWAY_S)
    except jwt.PyJWKClientConnectionError:
        raise ProlificError("Prolific's signing keys could not be fetched") from None
    except jwt.PyJWTError:
        return False
    signed = {str(name).upper(): value for name, value in claims.get("prolific", {}).items()}
    return link == (signed.get("PROLIFIC_PID"), claims.get("sub"), signed.get("STUDY_ID"))


@cache
def _signing_keys() -> jwt.PyJWKClient:
    return jwt.PyJWKClient(urljoin(api_root(), "/.well-known/study/jwks.json"), timeout=TIMEOUT_S)


def _parsed(model: type[Reply], reply: object) -> Reply:
    try:
        return model.model_validate(reply)
    except ValidationError as error:
        fields = ", ".join(str(fault["loc"][0]) for fault in error.errors() if fault["loc"])
        raise ProlificError(f"Prolific's answer was not as documented ({fields})") from None
