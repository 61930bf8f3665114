"""Counts and lists of a study's people, for the console."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

from sqlalchemy import ColumnElement, func, select
from sqlalchemy.orm import Session

from app.store import studies
from app.store.study_tables import Identity, Visit
from app.store.tables import Game, Player, Study
from app.study.endings import Ending

AWAITS_ERASURE = Player.asked_for_erasure & Player.erased_at.is_(None)

# The lists that can be asked for.
GROUPS: dict[str, ColumnElement[bool]] = {
    "participants": ~Player.is_test,
    "under way": ~Player.is_test & Player.ending.is_(None),
    "finished": ~Player.is_test & (Player.ending == Ending.COMPLETED),
    "excluded": Player.exclusion_reason.is_not(None),
    "asking for erasure": AWAITS_ERASURE,
    "tests": Player.is_test.is_(True),
}


class Census(NamedTuple):
    # How many got so far, for each stage in order.
    funnel: dict[str, int]
    endings: Counter[Ending | None]
    # By condition.
    excluded_finishers: Counter[str]


def take(session: Session, study: Study, is_test: bool) -> Census:
    members = (Study.name == study.name) & (Player.is_test == is_test)
    placed = Player.condition.is_not(None)
    own_games = select(Game.id).where(Game.player_id == Player.id, Game.resume_number > 0)
    stages: dict[str, ColumnElement[bool]] = {"Landed": Player.id.is_not(None)}
    if study.definition.recruiter.kind == "personal":
        stages = {"Invited": stages["Landed"]}
    stages["Began"] = _visited(Visit.session == 1)
    if study.definition.consent:
        stages["Consented"] = Player.consented_at.is_not(None)
    # The check is repeated in each session, so only a place shows that the first was passed.
    stages["Passed the device check"] = Player.device_accepted | placed
    stages["Were given a place"] = placed
    stages["Played"] = own_games.exists() | _visited(Visit.ending == Ending.COMPLETED)
    for number in range(1, len(study.definition.sessions)):
        completed = (Visit.session == number) & (Visit.ending == Ending.COMPLETED)
        stages[f"Finished session {number}"] = _visited(completed)
        stages[f"Came back for session {number + 1}"] = _visited(Visit.session == number + 1)
    stages["Finished"] = Player.ending == Ending.COMPLETED
    counts = select(*(func.count().filter(stage) for stage in stages.values()))
    funnel = session.execute(counts.select_from(Player).join(Study).where(members)).one()
    endings = select(Player.ending).join(Study).where(members)
    excluded = endings.with_only_columns(func.coalesce(Player.condition, ""))
    return Census(
        dict(zip(stages, funnel, strict=True)),
        Counter(session.scalars(endings)),
        Counter(session.scalars(excluded.where(GROUPS["excluded"], stages["Finished"]))),
    )


def ids_in(session: Session, study_name: str, group: str, search: str = "") -> list[str]:
    """Newest first. The search is for part of either ID."""
    query = select(Player.id).join(Study).where(Study.name == study_name, GROUPS[group])
    if search:
        query = query.outerjoin(Identity).where(
            Player.id.icontains(search, autoescape=True)
            | Identity.recruiter_id.icontains(search, autoescape=True)
        )
    return list(session.scalars(query.order_by(Player.created_at.desc(), Player.id)))


def listed(session: Session, player_ids: Collection[str]) -> list[tuple[Player, str | None]]:
    """Each with their ID at the recruiter."""
    query = select(Player, Identity.recruiter_id).outerjoin(Identity)
    query = query.where(Player.id.in_(player_ids)).order_by(Player.created_at.desc(), Player.id)
    return list(session.execute(query))


def awaiting_erasure(session: Session) -> Counter[str]:
    """By study."""
    return Counter(session.scalars(select(Study.name).join(Player).where(AWAITS_ERASURE)))


def summaries(session: Session) -> list[tuple[Study, Sequence[object]]]:
    """Each study's newest version, with how many are enrolled, have finished, and are tests."""
    counts = (func.count().filter(GROUPS[g]) for g in ("participants", "finished", "tests"))
    query = select(Study.name, *counts).select_from(Study).join(Player).group_by(Study.name)
    found = {name: numbers for name, *numbers in session.execute(query)}
    names = studies.names(session)
    return [(studies.require(session, name), found.get(name, (0, 0, 0))) for name in names]


def _visited(how: ColumnElement[bool]) -> ColumnElement[bool]:
    return select(Visit.session).where(Visit.player_id == Player.id, how).exists()
