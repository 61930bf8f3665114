"""A reproduction's report: one HTML file that needs nothing else."""

import base64
from collections import Counter
from collections.abc import Mapping

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from app import resources
from app.report.drawing import svg
from app.report.wording import interval, number
from simulation.replication.design import PAPER_RUNS, Reproduction
from simulation.replication.figures import Figure
from simulation.replication.findings import Findings


def report_page(
    reproduction: Reproduction,
    findings: Findings,
    source: Mapping[str, object],
    row_counts: Mapping[str, int],
) -> str:
    templates = Environment(
        loader=FileSystemLoader(resources.TEMPLATES), autoescape=True, undefined=StrictUndefined
    )
    templates.filters.update(number=number, interval=interval, image=_image)
    return templates.get_template("report.html").render(
        reproduction=reproduction,
        findings=findings,
        tally=Counter(claim.verdict for claim in findings.claims if claim.criterion),
        source=source,
        row_counts=row_counts,
        paper_runs=PAPER_RUNS,
    )


def _image(figure: Figure) -> str:
    """As an image, a figure keeps its ids and styles to itself, and can be saved from the page."""
    return "data:image/svg+xml;base64," + base64.b64encode(svg(figure).encode()).decode()
