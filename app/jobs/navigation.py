"""Runs the Navigation reproduction into a folder: its data, and then its report."""

import math
from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import asdict
from itertools import groupby
from pathlib import Path

from app.export.table import Rows, Table
from app.export.writer import MANIFEST, check_safe_to_replace, write_parts
from app.exported_games import finished_games
from app.jobs.checkpoints import write_whole
from app.jobs.reproduction import Progress
from app.jobs.sweep import ALL_CORES, Workers, model_version, sweep
from app.report import navigation
from app.report.page import REPORT, report_page
from simulation.errors import InputError
from simulation.games.contract import Column
from simulation.replication.design import MOST_RUNS
from simulation.replication.findings import Findings
from simulation.replication.navigation_claims import claims, closenesses
from simulation.replication.navigation_figures import figures
from simulation.replication.navigation_people import Played, Player, is_the_papers_task
from simulation.replication.navigation_protocol import Design, Piece, Results

_PLAYER_ID = Column("player_id", "text", "", "As in the study's export")
_SUMMARY = Column("sonar_summary", "text", "", "least, mean or per segment; empty for a baseline")
_SLOPE = "number", "points/episode"
LAYOUT = {
    "scores": (
        Column("model", "text", "", "A model or a baseline. All are simulated"),
        _SUMMARY,
        Column("training_episodes", "integer", "count", "Episodes that it learned from"),
        Column("repetition", "integer", "", "From 1. Models in one share their minefields"),
        Column("success_percent", "number", "%", "Over the test episodes"),
        Column("close_cutoff", "integer", "units", "Controller: a sonar under this is close"),
        Column("far_cutoff", "integer", "units", "Controller: a sonar at or over this is far"),
    ),
    "slopes": (
        _PLAYER_ID,
        Column("player_kind", "text", "", "human, model or bot. Only people decide a hypothesis"),
        _SUMMARY,
        Column("hypothesis", "integer", "", "1 is about the M models, and 2 the Q models"),
        Column(
            "up_to_episode", "integer", "count", "The longest training length that they reached"
        ),
        Column("player_slope", *_SLOPE, "Of success in percent, on a line through the origin"),
        Column("focus_slope", *_SLOPE, "The same for the model with focus, over repetitions"),
        Column("nofocus_slope", *_SLOPE, "The same for the model without"),
        Column("p", "number", "", "Paired t-test of the models' distances from the player's slope"),
        Column("closer", "text", "", "The model that is closer with p < .05, if either is"),
    ),
    "agreement": (
        _PLAYER_ID,
        Column("predictor", "text", "", "An action model trained on this player, or a baseline"),
        _SUMMARY,
        Column("held_out_cycles", "integer", "count", "In every fifth episode, which it never saw"),
        Column("agreement_percent", "number", "%", "Cycles in which it picked their side to turn"),
    ),
}


def reproduce(
    design: Design,
    out: Path,
    export: Path | None = None,
    workers: Workers = ALL_CORES,
    progress: Progress = lambda items, *_: items,
) -> Findings:
    if not 1 <= design.repetitions <= MOST_RUNS:
        raise InputError(f"runs must be from 1 to {MOST_RUNS}, not {design.repetitions}")
    check_safe_to_replace(out, LAYOUT)
    if (out / REPORT).exists() and not (out / MANIFEST).exists():
        raise InputError(f"{out / REPORT} would be overwritten; choose another folder")
    # First, so that a fault in the export is found before the long part.
    players = _players(export, design) if export else []
    out.mkdir(parents=True, exist_ok=True)
    people = []
    if players:
        with closing(sweep(Player.study, players, workers)) as studied:
            people = list(progress(studied, "Players", 0, len(players)))
    pieces = design.pieces()
    with closing(sweep(Piece.run, pieces, workers)) as runs:
        scores = [score for run in progress(runs, "Models", 0, len(pieces)) for score in run]

    results = Results(design, scores)
    compared = [one for person in people for one in closenesses(results, person)]
    agreements = [(person.player_id, *one) for person in people for one in person.agreements]
    source = {"reproduced": "navigation", **asdict(design), "model_version": model_version()}
    # The old report must not stay beside new data if drawing is interrupted.
    (out / REPORT).unlink(missing_ok=True)
    tables = {
        "scores": _rows("scores", results.scores),
        "slopes": _rows("slopes", compared),
        "agreement": _rows("agreement", agreements),
    }
    row_counts = write_parts(out, LAYOUT, [tables], source)
    findings = Findings(claims(results, compared), list(figures(results, people)))
    report = navigation.report(results, findings, people, compared, row_counts)
    write_whole(out / REPORT, report_page(report, navigation.TEMPLATE).encode())
    return findings


def _players(export: Path, design: Design) -> list[Player]:
    games = [g for g in finished_games(export, "navigation") if is_the_papers_task(g.record.setup)]
    if not games:
        raise InputError(
            f"{export} has no finished episode of Navigation as the models play it, with every"
            " parameter but ticks_per_cycle at its default"
        )
    return [
        Player(*who, [Played(g.game_id, g.record, g.digest) for g in own], design.sonars_needed)
        for who, own in groupby(games, lambda game: (game.player_id, game.player_kind))
    ]


def _rows(name: str, rows: Iterable[Sequence[object]]) -> Rows:
    columns = LAYOUT[name]
    table = Table(columns)
    for row in rows:
        cells = [None if isinstance(cell, float) and math.isnan(cell) else cell for cell in row]
        table.add({column.name: cell for column, cell in zip(columns, cells, strict=True)})
    return table.rows()
