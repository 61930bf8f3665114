"""Reads people's mean scores in Space Track: one row for each game of each condition."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from app.spreadsheet import at_line, read_rows
from simulation.errors import InputError
from simulation.games.record import new_setup
from simulation.replication.track_schedules import GameMean, Schedules

COLUMNS = ("condition", "game_number", "thrust", "raw_points")
MISSING = ("", "na", "n/a", "#n/a", "nan", "null")
# The report has a panel for each.
MOST_CONDITIONS = 60
# Thousands to one reader, and three decimals to another.
AMBIGUOUS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")


def read_people_means(path: Path) -> Schedules:
    rows = [
        (line, name, [cell.replace("\N{MINUS SIGN}", "-") for cell in numbers])
        for line, (name, *numbers) in read_rows(path, COLUMNS, "a file of means")
    ]
    mark = _decimal_mark(cell for _, _, numbers in rows for cell in numbers)
    found: dict[str, dict[int, GameMean]] = defaultdict(dict)
    for line, name, cells in rows:
        with at_line(path, line):
            if not name:
                raise InputError("the condition is empty")
            number, game = _game(cells, mark)
            if number in found[name]:
                raise InputError(f"game {number} of {name[:40]!r} has a row already; give means")
            found[name][number] = game
    if sum(not math.isnan(g.raw_points) for games in found.values() for g in games.values()) < 3:
        raise InputError(f"{path} needs raw_points for at least three games")
    if len(found) > MOST_CONDITIONS:
        raise InputError(f"{path} has {len(found)} conditions; the limit is {MOST_CONDITIONS}")
    return {name: _in_order(path, name, found[name]) for name in sorted(found)}


def _game(cells: list[str], mark: str | None) -> tuple[int, GameMean]:
    number = _number("game_number", cells[0], mark)
    if number < 1 or not number.is_integer():
        raise InputError(f"the game_number {cells[0][:40]!r} is not a whole number from 1 up")
    thrust = new_setup("track", {"thrust": _number("thrust", cells[1], mark)}).parameters["thrust"]
    points = math.nan if cells[2].lower() in MISSING else _number("raw_points", cells[2], mark)
    return int(number), GameMean(thrust, points)


def _decimal_mark(cells: Iterable[str]) -> str | None:
    """The one mark that the file's clear cases use, such as a thrust of 0.2 or 0,2."""
    clear = (cell for cell in cells if not AMBIGUOUS.fullmatch(cell))
    marks = {found[1] for cell in clear if (found := re.fullmatch(r"[+-]?\d*([.,])\d+", cell))}
    return marks.pop() if len(marks) == 1 else None


def _number(column: str, text: str, mark: str | None) -> float:
    if mark is None and AMBIGUOUS.fullmatch(text):
        raise InputError(f"the {column} {text!r} could be read two ways; use one decimal mark")
    plain = text
    if mark and re.fullmatch(
        rf"[+-]?[1-9]\d{{0,2}}((?![{mark}])[.,\s']\d{{3}})+([{mark}]\d*)?", text
    ):
        plain = re.sub(rf"(?<=\d)[^\d{mark}]", "", text)
    plain = plain.replace(",", ".")
    if not re.fullmatch(r"[+-]?(\d{1,15}\.?\d*|\.\d+)([eE][+-]?\d{1,2})?", plain):
        raise InputError(f"the {column} {text[:40]!r} is not a number")
    return float(plain)


def _in_order(path: Path, name: str, games: dict[int, GameMean]) -> list[GameMean]:
    """A model learns from every game, so none can be left out of its schedule."""
    for number in range(1, len(games) + 1):
        if number not in games:
            raise InputError(
                f"{path} has no game {number} for {name[:40]!r}; give every game from 1 with its"
                " thrust, and leave raw_points empty where there is no mean"
            )
    return [games[number] for number in sorted(games)]
