"""Runs a reproduction into a folder: the models that are still missing, then data and report."""

import hashlib
import inspect
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path
from typing import Any

from app.export.columns import TABLES
from app.export.insight import INSIGHT_TABLES, InsightRows
from app.export.writer import Rows, check_safe_to_replace, write_parts
from app.jobs.checkpoints import Checkpoints, write_whole
from app.jobs.cohort import Model, Played, play_all, player_id
from app.jobs.sweep import ALL_CORES, Workers, model_version
from app.report.page import REPORT, Report, credit, report_page
from simulation.analysis.history import Group, History
from simulation.errors import InputError
from simulation.games.contract import TICKS_PER_S
from simulation.replication.design import MOST_RUNS, PAPER_RUNS, Condition, Reproduction
from simulation.replication.findings import Findings

LAYOUT = {**TABLES, **INSIGHT_TABLES}
# Beside the model itself, the files of these decide what a kept run holds.
RECORDERS = (Condition, Model, History, InsightRows, Rows)

# Given the items, a label, and how many are done and due in all; passes the items through.
Progress = Callable[[Iterable[Any], str, int, int], Iterable[Any]]


@dataclass(frozen=True)
class Sample:
    # Models in each condition. A folder's runs serve any number, since fewer are a part of more.
    runs: int = PAPER_RUNS
    # Each seed gives other models, on other courses.
    seed: int = 0
    # How many of the runs have their long tables exported; by default the reproduction's choice.
    logged_runs: int | None = None
    # Another length for every game, to try things out. No claim is judged then.
    seconds: int | None = None


def reproduce(
    reproduction: Reproduction,
    out: Path,
    sample: Sample,
    workers: Workers = ALL_CORES,
    progress: Progress = lambda items, *_: items,
) -> Findings:
    if not 1 <= sample.runs <= MOST_RUNS:
        raise InputError(f"runs must be from 1 to {MOST_RUNS}, not {sample.runs}")
    if sample.seed < 0:
        raise InputError(f"the seed must be from 0 up, not {sample.seed}")
    reproduction = reproduction.with_seed(sample.seed)
    if sample.seconds:
        reproduction = reproduction.with_game_length(sample.seconds * TICKS_PER_S)
    if sample.logged_runs is not None:
        reproduction = replace(reproduction, logged_runs=sample.logged_runs)

    kept = Checkpoints(out, Played, _settings(reproduction, sample))
    check_safe_to_replace(out, LAYOUT)
    if (out / REPORT).exists() and not kept.started:
        raise InputError(f"{out / REPORT} would be overwritten; choose another folder")
    kept.start()
    ids = _play_missing(reproduction, sample.runs, kept, workers, progress)

    groups = {c.name: Group(reproduction.measures) for c in reproduction.conditions}

    def parts() -> Iterator[dict[str, Rows]]:
        for name in progress(ids, "Export", 0, len(ids)):
            played = kept.load(name)
            groups[str(played.condition)].add(played.history)
            yield played.rows
        # The old report must not stay beside new data if drawing is interrupted.
        (out / REPORT).unlink(missing_ok=True)

    source = {
        "reproduced": reproduction.name,
        "runs": sample.runs,
        "seed": sample.seed,
        "logged_runs": min(reproduction.logged_runs, sample.runs),
        "seconds": sample.seconds,
        "model_version": model_version(),
    }
    row_counts = write_parts(out, LAYOUT, parts(), source)
    findings = reproduction.analyse(groups)
    if sample.seconds:
        unjudged = [replace(claim, criterion=None) for claim in findings.claims]
        findings = findings._replace(claims=unjudged)
    report = _report(reproduction, sample, findings, row_counts)
    write_whole(out / REPORT, report_page(report).encode())
    return findings


def _settings(reproduction: Reproduction, sample: Sample) -> dict[str, object]:
    """All that a kept run depends on."""
    recorders = [Path(inspect.getfile(part)).read_text("utf-8") for part in RECORDERS]
    return {
        "reproduction": reproduction.name,
        "--seed": sample.seed,
        "--seconds": sample.seconds,
        "--logged-runs": reproduction.logged_runs,
        "model version": model_version(),
        "design": _digest(reproduction.conditions, reproduction.donors),
        "version of the tables": _digest(LAYOUT, recorders),
    }


def _digest(*values: object) -> str:
    return hashlib.sha256(repr(values).encode()).hexdigest()[:12]


def _play_missing(
    reproduction: Reproduction,
    runs: int,
    kept: Checkpoints[Played],
    workers: Workers,
    progress: Progress,
) -> list[str]:
    """Returns the ids of all the models that are reported."""

    def play(label: str, ids: list[str], model: Callable[[str], Model]) -> None:
        if missing := [name for name in ids if not kept.has(name)]:
            with closing(play_all(map(model, missing), workers)) as results:
                for played in progress(results, label, len(ids) - len(missing), len(ids)):
                    kept.save(played.player_id, played)

    donor_ids = [f"donor-{run + 1:03d}" for run in range(runs)]
    if donors := reproduction.donors:

        def donor(name: str) -> Model:
            return Model(name, donors.career(donor_ids.index(name)), logged=False, saved=True)

        play("Donors", donor_ids, donor)

    # Run by run, so that an id never changes and an interruption leaves the conditions even.
    pairs = product(range(runs), reproduction.conditions)
    places = {player_id(number): pair for number, pair in enumerate(pairs, 1)}

    def model(name: str) -> Model:
        run, condition = places[name]
        rules = kept.load(donor_ids[run]).saved if condition.inherits else None
        career, logged = condition.career(run, rules), run < reproduction.logged_runs
        return Model(name, career, condition.name, logged, inspected=True)

    play("Models", list(places), model)
    return list(places)


def _report(
    reproduction: Reproduction, sample: Sample, findings: Findings, row_counts: dict[str, int]
) -> Report:
    runs, warning = sample.runs, ""
    if sample.seconds:
        warning = f"A trial run: games lasted {sample.seconds} s, not 180 s, so nothing is judged."
    elif runs < PAPER_RUNS:
        warning = (
            f"The criteria are meant for {PAPER_RUNS} models in each condition. With {runs}, a"
            " verdict may be chance."
        )
    return Report(
        reproduction.title,
        findings,
        reproduction.method,
        f"Models in each condition: {runs}",
        warning,
        "Every line is drawn from the simulated players of this run. None is the paper's.",
        row_counts,
        "These files were written with this report, and hold simulated players only. Keys, events,"
        " control trials, payoff curves and rules are there for"
        f" {min(reproduction.logged_runs, runs)} of the {runs} models in each condition.",
        f"{credit(sample.seed)} The paper is Anderson, Betts, Bothell, Hope and Lebiere, “Learning"
        " Rapid and Precise Skills”.",
    )
