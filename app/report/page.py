"""A report of claims, tables and figures: one HTML file that needs nothing else."""

import base64
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from importlib.metadata import version
from typing import NamedTuple

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from app import resources
from app.jobs.sweep import model_version
from app.report.wording import interval, number
from simulation.replication.figures import Figure
from simulation.replication.findings import Findings

REPORT = "report.html"


class Listing(NamedTuple):
    """A plain table, whose rows are by heading."""

    title: str
    note: str
    rows: Sequence[Mapping[str, str]]
    # So many columns hold words, and the rest numbers.
    word_columns: int = 1


@dataclass(frozen=True)
class Report:
    """Whatever is empty is left out."""

    title: str
    findings: Findings
    method: str = ""
    # Such as "100 models in each condition".
    size: str = ""
    warning: str = ""
    # Whose data the figures show.
    figures_note: str = ""
    # The files that were written with the report, and what they cover.
    row_counts: Mapping[str, int] = field(default_factory=dict)
    files_note: str = ""
    credit: str = ""
    listings: Sequence[Listing] = ()
    # Off where a listing's headings are symbols, such as t and p.
    capitalise_headings: bool = True


def credit(seed: int) -> str:
    return f"Hexlab {version('hexlab')}, model version {model_version()}, seed {seed}."


def report_page(report: Report, template: str = "report.html") -> str:
    templates = Environment(
        loader=FileSystemLoader(resources.TEMPLATES), autoescape=True, undefined=StrictUndefined
    )
    templates.filters.update(number=number, interval=interval, image=data_url)
    tally = Counter(claim.verdict for claim in report.findings.claims if claim.criterion)
    return templates.get_template(template).render(
        report=report, findings=report.findings, tally=tally
    )


def data_url(figure: Figure) -> str:
    """As an image, a figure keeps its ids and styles to itself, and can be saved from the page."""
    # matplotlib takes half a second to import, which a run that draws nothing should not pay.
    from app.report.drawing import svg

    return "data:image/svg+xml;base64," + base64.b64encode(svg(figure).encode()).decode()
