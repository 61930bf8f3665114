"""Plays a cohort straight into an export, starting from saved models or saving them if asked."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing, nullcontext
from dataclasses import replace
from pathlib import Path

from app.export.columns import TABLES
from app.export.insight import INSIGHT_TABLES
from app.export.writer import Rows, write_parts
from app.jobs import saved_models
from app.jobs.cohort import Model, Played, play
from app.jobs.sweep import Workers, sweep


def write(
    out: Path,
    models: Iterable[Model],
    source: Mapping[str, object],
    workers: Workers,
    *,
    insight: bool = False,
    save: Path | None = None,
    progress: Callable[[Iterable[Played]], Iterable[Played]] = iter,
) -> dict[str, int]:
    """Returns each file's row count. `source` goes into the manifest."""
    jobs = (replace(model, inspected=insight, saved=save is not None) for model in models)
    with (
        saved_models.draft_of(save) if save else nullcontext() as draft,
        closing(sweep(play, jobs, workers)) as results,
    ):

        def parts() -> Iterator[dict[str, Rows]]:
            for played in progress(results):
                if draft and played.saved:
                    saved_models.file_of(draft, played.player_id).write_text(played.saved, "utf-8")
                yield played.rows

        return write_parts(
            out, {**TABLES, **INSIGHT_TABLES} if insight else TABLES, parts(), source
        )


def from_saved(
    models: Iterable[Model], resume: Path | None, rules_from: Path | None
) -> Iterator[Model]:
    """Each model plays on from, or takes the rules of, the saved model with the same id."""
    for model in models:
        career = model.career
        if resume:
            career = replace(career, resumed=saved_models.read(resume, model.player_id))
        elif rules_from:
            donor = saved_models.read(rules_from, model.player_id, career.traits.strategy)
            career = replace(career, donor=donor)
        yield replace(model, career=career)
