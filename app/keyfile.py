"""Reads a key log, with the columns tick, key and action."""

import re
from collections.abc import Sequence
from pathlib import Path

from app.spreadsheet import at_line, read_rows
from simulation.errors import InputError
from simulation.games.contract import Axis, Input

COLUMNS = ("tick", "key", "action")
ACTIONS = ("up", "down")


def read_key_file(path: Path, keys: Sequence[str], axes: Sequence[Axis] = ()) -> list[Input]:
    edges: list[Input] = []
    last_ticks: dict[str, int] = {}
    for line, cells in read_rows(path, COLUMNS, "a key file"):
        with at_line(path, line):
            edge = _edge([cell.lower() for cell in cells], keys, axes)
            _check_order(edge, last_ticks)
        edges.append(edge)
    return sorted(edges, key=lambda edge: edge.tick)


def _edge(cells: Sequence[str], keys: Sequence[str], axes: Sequence[Axis]) -> Input:
    tick, key, action = cells
    if axis := next((axis for axis in axes if axis.name == key), None):
        return Input(_tick(tick), key, _position(action, axis))
    if key not in keys:
        raise InputError(f"the key {key[:40]!r} is not one of {', '.join(keys)}")
    if action not in ACTIONS:
        raise InputError(f"the action {action[:40]!r} is neither down nor up")
    return Input(_tick(tick), key, ACTIONS.index(action))


def _position(text: str, axis: Axis) -> int:
    if text not in map(str, axis.positions()):
        raise InputError(
            f"{axis.name} goes from {axis.least} to {axis.most} in steps of {axis.step},"
            f" so it cannot be {text[:40]!r}"
        )
    return int(text)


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
