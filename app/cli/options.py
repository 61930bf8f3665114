"""Options and output that several commands share."""

import json
import math
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import click

from simulation.errors import InputError

KEY_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)

as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
out_folder = click.option(
    "--out",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder to write to.",
)
server_url = click.option(
    "--url",
    default="http://127.0.0.1:8000",
    envvar="HEXLAB_URL",
    show_envvar=True,
    callback=lambda _context, _option, url: url.rstrip("/"),
    help="The server's address, for the links.",
)


class Amount(click.FloatRange):
    """Click's own range lets "nan" through."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        amount = super().convert(value, param, ctx)
        return self.fail("nan is not a number.", param, ctx) if math.isnan(amount) else amount


def seed(meaning: str) -> click.Option:
    return click.Option(["--seed"], type=click.IntRange(0, 2**63 - 1), default=0, help=meaning)


def parse_parameters(settings: Iterable[str]) -> dict[str, float]:
    parameters = {}
    for setting in settings:
        name, _, text = (part.strip() for part in setting.partition("="))
        if name in parameters:
            raise InputError(f"the parameter {name} is set twice")
        try:
            parameters[name] = float(text)
        except ValueError:
            raise InputError(f"{setting!r} should be NAME=NUMBER, such as thrust=0.2") from None
    return parameters


def show(values: Mapping[str, object], as_json: bool) -> None:
    if as_json:
        click.echo(json.dumps(values))
        return
    width = max(map(len, values))
    for name, value in values.items():
        shown = round(value, 3) if isinstance(value, float) else value
        click.echo(f"{name:<{width}}  {'-' if shown is None else shown}")


def show_table(rows: Sequence[Mapping[str, object]], if_empty: str = "") -> None:
    if not rows:
        click.echo(if_empty)
        return
    lines = [
        list(rows[0]),
        *(["-" if c in (None, "") else str(c) for c in r.values()] for r in rows),
    ]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        click.echo("  ".join(map(str.ljust, line, widths)).rstrip())


def show_export(folder: Path, row_counts: Mapping[str, int], as_json: bool) -> None:
    if not as_json:
        click.echo(f"Rows written to {folder}:")
    show(row_counts, as_json)
