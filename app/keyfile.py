"""Reads a key log, with the columns tick, key and action, as a spreadsheet or R saves it."""

import csv
import re
from collections.abc import Sequence
from pathlib import Path

from simulation.errors import InputError
from simulation.games.contract import Input

COLUMNS = ("tick", "key", "action")
ACTIONS = ("up", "down")
MAX_BYTES = 20_000_000
HEADER_WITHIN_LINES = 20


def read_key_file(path: Path, keys: Sequence[str]) -> list[Input]:
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        text = file.read(MAX_BYTES + 1)
    if len(text) > MAX_BYTES:
        raise InputError(f"{path} is over {MAX_BYTES // 1_000_000} MB, the limit for a key file")
    lines = text.split("\n")
    header_index, delimiter, header = _find_header(path, lines)
    places = [header.index(column) for column in COLUMNS]
    rows = csv.reader(
        lines[header_index + 1 :], delimiter=delimiter, skipinitialspace=True, strict=True
    )
    edges: list[Input] = []
    last_ticks: dict[str, int] = {}
    try:
        for row in rows:
            cells = _tidy(row)
            if not any(cells):
                continue
            if any(cells[len(header) :]):
                raise InputError(
                    f"the row has {len(cells)} cells but the header has {len(header)}"
                    " (in R, save with row.names = FALSE)"
                )
            cells += [""] * len(header)
            edge = _edge([cells[place] for place in places], keys)
            _check_order(edge, last_ticks)
            edges.append(edge)
    except (InputError, csv.Error) as error:
        raise InputError(f"{path}, line {header_index + 1 + rows.line_num}: {error}") from None
    return sorted(edges, key=lambda edge: edge.tick)


def _tidy(row: Sequence[str]) -> list[str]:
    return [cell.strip().lower() for cell in row]


def _find_header(path: Path, lines: Sequence[str]) -> tuple[int, str, list[str]]:
    for index, line in enumerate(lines[:HEADER_WITHIN_LINES]):
        for delimiter in ",;\t| ":
            start = line[: csv.field_size_limit()]
            header = _tidy(next(csv.reader([start], delimiter=delimiter, skipinitialspace=True)))
            if set(COLUMNS) <= set(header):
                for column in COLUMNS:
                    if header.count(column) > 1:
                        raise InputError(f"{path} has two columns named {column}; remove one")
                return index, delimiter, header
    raise InputError(
        f"{path} has no header row with the columns tick, key and action."
        f" It begins {lines[0][:60]!r}. A key file is a CSV file in UTF-8"
    )


def _edge(cells: Sequence[str], keys: Sequence[str]) -> Input:
    tick, key, action = cells
    if key not in keys:
        raise InputError(f"the key {key[:40]!r} is not one of {', '.join(keys)}")
    if action not in ACTIONS:
        raise InputError(f"the action {action[:40]!r} is neither down nor up")
    return Input(_tick(tick), key, ACTIONS.index(action))


def _tick(text: str) -> int:
    if re.fullmatch(r"\d{1,3}[.,]\d{3}", text):
        raise InputError(f"the tick {text!r} could be read two ways; write it with digits alone")
    if re.fullmatch(r"\+?\d{1,9}([.,]\d+)?(e\+?0?\d)?", text):
        value = float(text.replace(",", "."))
        if value >= 1 and value.is_integer():
            return int(value)
    raise InputError(f"the tick {text[:40]!r} is not a whole number from 1 up")


def _check_order(edge: Input, last_ticks: dict[str, int]) -> None:
    """Rows may be grouped by key, but sorting one key's edges could swap a press and release."""
    if edge.tick < last_ticks.get(edge.control, 0):
        raise InputError(
            f"{edge.control} goes back from tick {last_ticks[edge.control]} to tick {edge.tick};"
            " a key file holds one game, in order of time"
        )
    last_ticks[edge.control] = edge.tick
