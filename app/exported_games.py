"""Reads the finished games in an export back as records."""

import csv
import json
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple, TypeVar

from app.keyfile import ACTIONS
from app.spreadsheet import at_line
from simulation.errors import InputError
from simulation.games.catalogue import rules_for
from simulation.games.contract import Input
from simulation.games.parameters import complete
from simulation.games.record import Record, Setup

Row = dict[str, str]
Item = TypeVar("Item")


class ExportedGame(NamedTuple):
    player_id: str
    game_number: int
    player_kind: str
    game_id: str
    record: Record
    digest: str


def finished_games(folder: Path, game: str) -> list[ExportedGame]:
    """By player and in order of play. Players whom the experimenter excluded are left out."""
    inputs: dict[str, list[Input]] = defaultdict(list)

    def excluded_id(row: Row) -> str | None:
        return row["player_id"] if row["excluded"].upper() == "TRUE" else None

    def wanted_game(row: Row) -> ExportedGame | None:
        if (row["game"], row["status"]) != (game, "finished") or row["player_id"] in excluded:
            return None
        rules = rules_for(game, int(row["rules_version"]))
        parameters = complete(rules.parameters, json.loads(row["parameters"]))
        setup = Setup(game, rules.version, parameters, int(row["seed"]))
        who = row["player_id"], int(row["game_number"]), row["player_kind"]
        record = Record(setup, inputs[row["game_id"]])
        return ExportedGame(*who, row["game_id"], record, row["digest"])

    def wanted_input(row: Row) -> tuple[str, Input] | None:
        if row["game_id"] not in inputs:
            return None
        value = ACTIONS.index(row["action"]) if row["action"] in ACTIONS else int(row["action"])
        return row["game_id"], Input(int(row["tick"]), row["key"], value)

    excluded = set(_read(folder / "participants.csv", excluded_id))
    games = sorted(_read(folder / "games.csv", wanted_game), key=lambda one: one[:2])
    for game_id, entry in _read(folder / "keys.csv", wanted_input):
        inputs[game_id].append(entry)
    return games


def _read(path: Path, parse: Callable[[Row], Item | None]) -> Iterator[Item]:
    if not path.is_file():
        raise InputError(f"{path} is missing; give the folder that `hexlab export` wrote, as CSV")
    with path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
        rows = csv.DictReader(file, restval="")
        try:
            yield from filter(None, map(parse, rows))
        except KeyError as column:
            raise InputError(f"{path} has no column {column}; export it again") from None
        except (InputError, ValueError, TypeError, csv.Error) as error:
            with at_line(path, rows.line_num):
                raise InputError(f"this is not as it was exported ({error})") from None
