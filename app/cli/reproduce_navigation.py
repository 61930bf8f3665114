"""`hexlab reproduce navigation`, which has repetitions where the others have conditions."""

import json
from itertools import groupby
from pathlib import Path
from typing import cast

import click

from app.cli import sweeping
from app.jobs import navigation
from app.jobs.sweep import Workers
from app.report import wording
from app.report.page import REPORT
from simulation.replication.navigation_claims import PaperClaim
from simulation.replication.navigation_protocol import Design


def reproduce_navigation(
    runs: int | None,
    seed: int,
    sonars_needed: int,
    export: Path | None,
    workers: Workers,
    out: Path,
    as_json: bool,
) -> None:
    repetitions = Design().repetitions if runs is None else runs
    design = Design(repetitions, sonars_needed=sonars_needed, seed=seed)
    findings = navigation.reproduce(design, out, export, workers, sweeping.progress)
    claims = cast(list[PaperClaim], findings.claims)
    if as_json:
        data = [
            wording.as_data(c) | {"sonar_summary": c.sonar_summary, "note": c.note} for c in claims
        ]
        click.echo(json.dumps({"report": str(out / REPORT), "claims": data}))
        return
    for summary, some in groupby(claims, lambda claim: claim.sonar_summary):
        click.echo(f"\nSonar: {summary}" if summary else "Baselines")
        for claim in some:
            line = f"{claim.verdict:<16}{claim.measure}: {wording.ours(claim)} {claim.note}"
            click.echo(line.rstrip())
    click.echo(f"\nThe report is {out / REPORT}")
