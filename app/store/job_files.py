"""A job's file, for whichever host is asked for it.

SQLite serves one computer, so there the file stays on disk. PostgreSQL holds it in parts.
"""

import shutil
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from app.store import jobs
from app.store.database import Database
from app.store.installation_tables import FilePart
from app.store.job_tables import Job

PART_BYTES = 500_000


def share(database: Database, claimed: Job, path: Path) -> None:
    """Move the file into the database, a part to a transaction so that no writer waits long."""
    with path.open("rb") as file:
        for number in count():
            data = file.read(PART_BYTES)
            if not database.write_rows(_add_part, claimed, number, data) or len(data) < PART_BYTES:
                break
    # Erasure, on another host, could not reach a copy that stayed here.
    shutil.rmtree(jobs.folder_of(claimed))


def shared_size(session: Session, job_id: str) -> int | None:
    total = select(func.sum(func.length(FilePart.data))).filter_by(job_id=job_id)
    size: int | None = session.scalar(total)
    return size


def parts(database: Database, job_id: str) -> Iterator[bytes]:
    for number in count():
        part = database.read(Session.get, FilePart, (job_id, number))
        if part is None:
            return
        yield part.data


def _add_part(session: Session, claimed: Job, number: int, data: bytes) -> bool:
    if jobs.held(session, claimed) is None:
        return False
    if number == 0:
        session.execute(delete(FilePart).filter_by(job_id=claimed.id))
    session.add(FilePart(job_id=claimed.id, number=number, data=data))
    return True
