"""Opening, finding and closing studies."""

import math
from collections.abc import Mapping

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from app.store import game_files
from app.store.study_tables import Picture
from app.store.tables import Player, Study, StudyState
from app.study import readiness
from app.study.definition import StudyDefinition
from simulation.errors import InputError


def newest(session: Session, name: str, as_of: float = math.inf) -> Study | None:
    query = select(Study).where(Study.name == name, Study.created_at <= as_of)
    return session.scalars(query.order_by(Study.version.desc()).limit(1)).first()


def names(session: Session) -> list[str]:
    return list(session.scalars(select(Study.name).distinct().order_by(Study.name)))


def require(session: Session, name: str) -> Study:
    if study := newest(session, name):
        return study
    known = names(session)
    hint = f"choose from {', '.join(known)}" if known else "is HEXLAB_HOME the right folder?"
    raise InputError(f"there is no study named {name!r}; {hint}")


def lock(session: Session, name: str) -> None:
    """Take turns with every other change to this study's places, people or money."""
    query = select(Study.id).where(Study.name == name, Study.version == 1)
    session.execute(query.with_for_update(key_share=True))


def publish(
    session: Session, definition: StudyDefinition, pictures: Mapping[str, bytes], state: StudyState
) -> Study:
    """Make this the version that new participants get. Earlier participants keep theirs."""
    name = definition.name
    lock(session, name)
    study = newest(session, name)
    if study and study.state != StudyState.PREVIEW:
        if state == StudyState.PREVIEW:
            raise InputError(f"{name} has been open; give the copy to preview another name")
        recruited = select(Player.id).join(Study).where(Study.name == name, ~Player.is_test)
        has_people = session.scalar(recruited.limit(1)) is not None
        if fault := readiness.forbidden_change(study.definition, definition, has_people):
            raise InputError(f"{name} has been open with {fault}; keep that, or choose a new name")
    if study is None or study.definition != definition:
        version = study.version + 1 if study else 1
        document = definition.model_dump(mode="json")
        study = Study(name=name, version=version, document=document, state=state)
        session.add(study)
    game_files.keep(session, definition)
    for picture_name, data in pictures.items():
        session.merge(Picture(name=picture_name, data=data))
    _set_state(session, name, state)
    return study


def close(session: Session, name: str) -> None:
    require(session, name)
    _set_state(session, name, StudyState.CLOSED)


def picture(session: Session, name: str) -> bytes | None:
    return session.scalar(select(Picture.data).where(Picture.name == name))


def _set_state(session: Session, name: str, state: StudyState) -> None:
    session.execute(update(Study).where(Study.name == name).values(state=state))
