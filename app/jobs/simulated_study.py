"""Plays models through every condition of a study, into an export and a report."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from app.jobs import cohort, simulated_export
from app.jobs.checkpoints import write_whole
from app.jobs.forecast import Forecast
from app.jobs.sweep import ALL_CORES, Workers
from app.report.forecast import forecast_page
from app.report.page import REPORT
from app.study.definition import StudyDefinition


def write(
    study: StudyDefinition,
    out: Path,
    runs: int,
    seed: int = 0,
    workers: Workers = ALL_CORES,
    *,
    making: Mapping[str, Any] | None = None,
    source: Mapping[str, object] | None = None,
    watch: Callable[[Iterable[cohort.Played]], Iterable[cohort.Played]] = iter,
    **tables: Any,
) -> tuple[list[Forecast], dict[str, int]]:
    """Returns each condition's forecast and each file's row count.

    `making` is for `cohort.cohort`, and `tables` for `simulated_export.write`.
    """
    making = making or {}
    found = {name: Forecast(study, name, making.get("model")) for name in study.conditions.cells()}
    # A list, so that a game that no model can play is refused before any is played.
    cohorts = [each.models(runs, seed, **making) for each in found.values()]

    def tally(results: Iterable[cohort.Played]) -> Iterator[cohort.Played]:
        for played in watch(results):
            found[played.condition or ""].add(played.history)
            yield played

    models = (model for each in cohorts for model in each)
    about = {simulated_export.STUDY: study.name, "runs": runs, "seed": seed, **(source or {})}
    row_counts = simulated_export.write(out, models, about, workers, watch=tally, **tables)
    write_whole(out / REPORT, forecast_page([*found.values()], seed, row_counts).encode())
    return [*found.values()], row_counts
