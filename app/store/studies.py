from sqlalchemy import select
from sqlalchemy.orm import Session

from app.store.tables import Study
from app.study.definition import StudyDefinition
from simulation.errors import InputError


def newest(session: Session, name: str) -> Study | None:
    query = select(Study).where(Study.name == name).order_by(Study.version.desc())
    return session.scalars(query.limit(1)).first()


def names(session: Session) -> list[str]:
    return list(session.scalars(select(Study.name).distinct().order_by(Study.name)))


def require(session: Session, name: str) -> None:
    known = names(session)
    if name not in known:
        hint = f"choose from {', '.join(known)}" if known else "is HEXLAB_HOME the right folder?"
        raise InputError(f"there is no study named {name!r}; {hint}")


def publish(session: Session, name: str, definition: StudyDefinition) -> Study:
    """Make this the version that new participants get. Earlier participants keep theirs."""
    study = newest(session, name)
    if study is None or study.definition != definition:
        version = study.version + 1 if study else 1
        study = Study(name=name, version=version, document=definition.model_dump(mode="json"))
        session.add(study)
    return study
