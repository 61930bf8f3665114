"""Plays models straight into an export, starting from saved models or saving them if asked."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import closing, nullcontext
from dataclasses import replace
from pathlib import Path

from app.export.columns import TABLES
from app.export.insight import INSIGHT_TABLES, TRACE_TABLES
from app.export.writer import MANIFEST, Rows, write_parts
from app.jobs import saved_models
from app.jobs.cohort import Model, Played, play_all
from app.jobs.sweep import ALL_CORES, Workers, model_version
from app.report.page import REPORT
from simulation.errors import InputError

# The key in a manifest's source that marks a study's forecast.
STUDY = "simulated_study"


def write(
    out: Path,
    models: Iterable[Model],
    source: Mapping[str, object],
    workers: Workers = ALL_CORES,
    *,
    insight: bool = False,
    traced: Collection[int] = (),
    save: Path | None = None,
    watch: Callable[[Iterable[Played]], Iterable[Played]] = iter,
) -> dict[str, int]:
    """Returns each file's row count. `source` goes into the manifest.

    The results pass through `watch` on their way to the files, for a progress bar or a tally.
    """
    layout = {**TABLES, **(INSIGHT_TABLES if insight else {}), **(TRACE_TABLES if traced else {})}
    _check_report_is_replaced(out, source)
    jobs = (
        replace(model, inspected=insight, traced=traced, saved=save is not None)
        for model in _distinct(models)
    )
    with (
        saved_models.draft_of(save) if save else nullcontext() as draft,
        closing(play_all(jobs, workers)) as results,
    ):

        def parts() -> Iterator[dict[str, Rows]]:
            for played in watch(results):
                if draft and played.saved:
                    saved_models.file_of(draft, played.player_id).write_text(played.saved, "utf-8")
                yield played.rows
            # An old report must not stay beside new data, even if drawing is interrupted.
            (out / REPORT).unlink(missing_ok=True)

        return write_parts(out, layout, parts(), {**source, "model_version": model_version()})


def _check_report_is_replaced(out: Path, source: Mapping[str, object]) -> None:
    """Only a forecast may follow a forecast. Any other report would be lost, or left stale."""
    manifest = out / MANIFEST
    was_forecast = manifest.is_file() and f'"{STUDY}":' in manifest.read_text(errors="replace")
    if (out / REPORT).exists() and not (was_forecast and STUDY in source):
        raise InputError(f"{out / REPORT} is about other data; choose another folder")


def _distinct(models: Iterable[Model]) -> Iterator[Model]:
    ids: set[str] = set()
    for model in models:
        if model.player_id in ids:
            raise InputError(f"two models are {model.player_id}; give each cohort a first_number")
        ids.add(model.player_id)
        yield model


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
