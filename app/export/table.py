"""Rows of one table, as CSV text."""

import csv
import io
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import orjson

from app.export.columns import FREE_TEXT
from app.export.text import guarded
from simulation.games.contract import Column


class Rows(NamedTuple):
    """A part of a table, as CSV text. Workers make these, which leaves little to do in series."""

    text: str
    row_count: int


class Table:
    def __init__(self, columns: Sequence[Column]) -> None:
        self._text = io.StringIO()
        self._writer = csv.writer(self._text, lineterminator="\n")
        self._header = [column.name for column in columns]
        self._row_count = 0

    def add(self, cells: Mapping[str, object]) -> None:
        """One row, by column name. It may hold text from users."""
        if unknown := cells.keys() - self._header:
            raise KeyError(f"undeclared columns: {sorted(unknown)}")
        self.extend([[_cell(name, cells.get(name)) for name in self._header]])

    def extend(self, rows: Sequence[Sequence[object]]) -> None:
        """Many rows in column order, of numbers and Hexlab's own names only."""
        self._writer.writerows(rows)
        self._row_count += len(rows)

    def extend_game(self, game_id: str, rows: Sequence[Sequence[object]]) -> None:
        """As `extend`, with the game's ID before each row, for the tables with millions."""
        # JSON has nearly the right text already, and is written five times as fast.
        text = orjson.dumps(rows, default=tuple).decode()[2:-2]
        if "\\" in text or text.count(",") != len(rows) * (len(self._header) - 1) - 1:
            # There are no rows, or a name needs quotes.
            self.extend([(game_id, *row) for row in rows])
            return
        text = text.replace(",null", ",").replace('"', "").replace("],[", f"\n{game_id},")
        self._text.write(f"{game_id},{text}\n")
        self._row_count += len(rows)

    def rows(self) -> Rows:
        return Rows(self._text.getvalue(), self._row_count)


def _cell(name: str, value: object) -> object:
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    if isinstance(value, str) and name in FREE_TEXT:
        return guarded(value)
    if isinstance(value, str) and value.startswith(("=", "+", "-", "@", "\t", "\r")):
        # A spreadsheet would run it as a formula.
        return "'" + value
    return value
