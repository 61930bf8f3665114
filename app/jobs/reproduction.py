"""Runs a reproduction into a folder: the models that are still missing, then data and report."""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from importlib.metadata import version
from itertools import product
from pathlib import Path
from typing import Any

from app.export.columns import TABLES
from app.export.insight import INSIGHT_TABLES
from app.export.writer import Rows, check_safe_to_replace, write_parts
from app.jobs.checkpoints import Checkpoints, write_whole
from app.jobs.cohort import Model, play, player_id
from app.jobs.sweep import Workers, model_version, sweep
from app.report.page import report_page
from simulation.analysis.history import Group
from simulation.errors import InputError
from simulation.games.contract import TICKS_PER_S
from simulation.replication.design import MOST_RUNS, PAPER_RUNS, Condition, Reproduction
from simulation.replication.findings import Findings

REPORT = "report.html"
LAYOUT = {**TABLES, **INSIGHT_TABLES}

# Given the items, a label, and how many are done and due in all; passes the items through.
Progress = Callable[[Iterable[Any], str, int, int], Iterable[Any]]


@dataclass(frozen=True)
class Size:
    # Models in each condition. A folder's runs serve any number, since fewer are a part of more.
    runs: int = PAPER_RUNS
    # Of those, how many have their long tables exported; by default the reproduction's choice.
    logged_runs: int | None = None
    # Another length for every game, to try things out. No claim is judged then.
    seconds: int | None = None


def reproduce(
    reproduction: Reproduction,
    out: Path,
    size: Size,
    workers: Workers,
    progress: Progress = lambda items, *_: items,
) -> Findings:
    if not 1 <= size.runs <= MOST_RUNS:
        raise InputError(f"runs must be from 1 to {MOST_RUNS}, not {size.runs}")
    if size.seconds:
        reproduction = reproduction.with_game_length(size.seconds * TICKS_PER_S)
    logged_runs = reproduction.logged_runs if size.logged_runs is None else size.logged_runs
    settings = {
        "reproduction": reproduction.name,
        "model version": model_version(),
        "--seconds": size.seconds,
        "--logged-runs": logged_runs,
        "design": _digest(reproduction.conditions, reproduction.donors),
        "table layout": _digest(LAYOUT),
    }
    kept = Checkpoints(out, settings)
    check_safe_to_replace(out, LAYOUT)
    if (out / REPORT).exists() and not kept.started:
        raise InputError(f"{out / REPORT} would be overwritten; choose another folder")
    kept.start()

    def play_missing(label: str, ids: list[str], model: Callable[[str], Model]) -> None:
        if missing := [name for name in ids if not kept.has(name)]:
            with closing(sweep(play, map(model, missing), workers)) as results:
                for played in progress(results, label, len(ids) - len(missing), len(ids)):
                    kept.save(played)

    if donors := reproduction.donors:
        runs = {_donor_id(run): run for run in range(size.runs)}
        play_missing(
            "Donors",
            list(runs),
            lambda name: Model(name, donors.career(runs[name]), logged=False, saved=True),
        )
    places = _places(reproduction, size.runs)

    def model(name: str) -> Model:
        run, condition = places[name]
        career = condition.career(
            run, kept.load(_donor_id(run)).saved if condition.inherits else None
        )
        logged = run < logged_runs
        return Model(name, career, condition.name, condition.session_games, logged, inspected=True)

    play_missing("Models", list(places), model)

    groups = {condition.name: Group() for condition in reproduction.conditions}

    def parts() -> Iterator[dict[str, Rows]]:
        for name in progress(places, "Export", 0, len(places)):
            played = kept.load(name)
            groups[places[name][1].name].add(played.history)
            yield played.rows

    source = {
        "reproduced": reproduction.name,
        "runs": size.runs,
        "logged_runs": min(logged_runs, size.runs),
        "seconds": size.seconds,
        "model_version": model_version(),
        "hexlab_version": version("hexlab"),
    }
    # The old report must not stay beside new data if drawing is interrupted.
    (out / REPORT).unlink(missing_ok=True)
    row_counts = write_parts(out, LAYOUT, parts(), source)
    findings = reproduction.analyse(groups)
    if size.seconds:
        unjudged = [replace(claim, criterion=None) for claim in findings.claims]
        findings = findings._replace(claims=unjudged)
    write_whole(out / REPORT, report_page(reproduction, findings, source, row_counts).encode())
    return findings


def _places(reproduction: Reproduction, runs: int) -> dict[str, tuple[int, Condition]]:
    """Run by run, so that an id never changes and an interruption leaves the conditions even."""
    pairs = product(range(runs), reproduction.conditions)
    return {player_id(number): pair for number, pair in enumerate(pairs, 1)}


def _donor_id(run: int) -> str:
    return f"donor-{run + 1:03d}"


def _digest(*values: object) -> str:
    return hashlib.sha256(repr(values).encode()).hexdigest()[:12]
