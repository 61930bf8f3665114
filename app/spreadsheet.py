"""Reads named columns from a table that a user typed, or saved from a spreadsheet or R."""

import csv
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from simulation.errors import InputError

MAX_BYTES = 20_000_000
HEADER_WITHIN_LINES = 20


def read_rows(path: Path, columns: Sequence[str], kind: str) -> Iterator[tuple[int, list[str]]]:
    """Each row's line number and its cells under `columns`. Messages call the file `kind`."""
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        text = file.read(MAX_BYTES + 1)
    if len(text) > MAX_BYTES:
        raise InputError(f"{path} is over {MAX_BYTES // 1_000_000} MB, the limit for {kind}")
    lines = text.split("\n")
    header_line, delimiter, header = _find_header(path, lines, columns, kind)
    places = [header.index(column) for column in columns]
    rows = csv.reader(lines[header_line:], delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        for row in rows:
            cells = [cell.strip() for cell in row]
            if any(cells[len(header) :]):
                raise InputError(
                    f"the row has {len(cells)} cells but the header has {len(header)}"
                    " (in R, save with row.names = FALSE)"
                )
            if any(cells):
                cells += [""] * len(header)
                yield header_line + rows.line_num, [cells[place] for place in places]
    except (InputError, csv.Error) as error:
        with at_line(path, header_line + rows.line_num):
            raise InputError(error) from None


@contextmanager
def at_line(path: Path, line: int) -> Iterator[None]:
    """Adds the place to any complaint about a row."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{path}, line {line}: {error}") from None


def _find_header(
    path: Path, lines: Sequence[str], columns: Sequence[str], kind: str
) -> tuple[int, str, list[str]]:
    for number, line in enumerate(lines[:HEADER_WITHIN_LINES], 1):
        for delimiter in ",;\t| ":
            start = line[: csv.field_size_limit()]
            cells = next(csv.reader([start], delimiter=delimiter, skipinitialspace=True))
            header = ["_".join(cell.lower().replace("-", " ").split()) for cell in cells]
            if set(columns) <= set(header):
                for column in columns:
                    if header.count(column) > 1:
                        raise InputError(f"{path} has two columns named {column}; remove one")
                return number, delimiter, header
    raise InputError(
        f"{path} has no header row with the columns {', '.join(columns[:-1])} and {columns[-1]}."
        f" It begins {lines[0][:60]!r}. {kind.capitalize()} is a CSV file in UTF-8"
    )
