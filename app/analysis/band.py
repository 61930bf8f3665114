"""The model's band: the curves of models that have sat a study. A job makes it, and keeps it."""

from typing import Any, NamedTuple

from sqlalchemy.orm import Session

from app.analysis.curves import Curves, Point
from app.jobs.sweep import model_version
from app.store import jobs
from app.store.job_tables import Job
from app.store.tables import Study

# Models in each condition: a fifth of the paper's population, or all of it.
SIZES = (20, 100)


class Band(NamedTuple):
    runs: int
    # By game: the model's name, and its curves as they are in JSON.
    labels: dict[str, str]
    stored: dict[str, Any]

    def curves(self, game: str) -> Curves:
        return {
            name: {condition: list(map(Point._make, line)) for condition, line in lines.items()}
            for name, lines in self.stored.get(game, {}).items()
        }


def order(session: Session, study: Study, runs: int) -> None:
    title = f"{runs} models in each condition of {study.name}"
    jobs.submit(session, "band", title, _arguments(study, runs), once=True)


def ordered(session: Session, study: Study) -> list[Job]:
    return [j for runs in SIZES if (j := jobs.find_once(session, "band", _arguments(study, runs)))]


def largest(found: list[Job]) -> Band | None:
    return next((Band(**job.result) for job in reversed(found) if job.result), None)


def _arguments(study: Study, runs: int) -> dict[str, object]:
    # A band is out of date once the study or the model has been edited.
    return {"study_id": study.id, "runs": runs, "model": model_version()}
