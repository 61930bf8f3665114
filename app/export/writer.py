"""Writes an export: the tables, a codebook and a manifest."""

import csv
import hashlib
import json
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from importlib.metadata import version
from pathlib import Path
from typing import TextIO

from app.export.columns import TABLES
from app.export.entries import GameEntry, PlayerEntry
from app.keyfile import ACTIONS
from simulation.errors import InputError
from simulation.games.contract import Column

FORMAT_VERSION = 1
MANIFEST = "manifest.json"
HEADERS = {
    **{name: [column.name for column in columns] for name, columns in TABLES.items()},
    "codebook": ["file", "column", *Column._fields[1:]],
}


class Table:
    def __init__(self, file: TextIO, header: Sequence[str]) -> None:
        self._writer = csv.writer(file, lineterminator="\n")
        self._writer.writerow(header)
        self._header = header
        self.row_count = 0

    def add(self, cells: Mapping[str, object]) -> None:
        """One row, by column name. It may hold text from users."""
        if unknown := cells.keys() - self._header:
            raise KeyError(f"undeclared columns: {sorted(unknown)}")
        self.extend([[_cell(cells.get(name)) for name in self._header]])

    def extend(self, rows: Sequence[Sequence[object]]) -> None:
        """Many rows in column order, of numbers and Hexlab's own names only."""
        self._writer.writerows(rows)
        self.row_count += len(rows)


def write_export(
    folder: Path, players: Iterable[PlayerEntry], source: Mapping[str, object]
) -> dict[str, int]:
    """Returns each file's row count. An earlier export is replaced only by a complete one."""
    _check_safe_to_replace(folder)
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder, prefix=".unfinished-") as name:
        draft = Path(name)
        counts = _write_tables(draft, players)
        manifest = {
            "hexlab_version": version("hexlab"),
            "format_version": FORMAT_VERSION,
            "source": source,
            "files": {f: {"rows": n, "sha256": _sha256(draft / f)} for f, n in counts.items()},
        }
        (draft / MANIFEST).write_text(json.dumps(manifest, indent=2) + "\n")
        for file in (*counts, MANIFEST):
            (draft / file).replace(folder / file)
    return counts


def _check_safe_to_replace(folder: Path) -> None:
    """Only files that are just as an earlier export left them may be written over."""
    manifest = folder / MANIFEST
    listed = manifest.read_text(errors="replace") if manifest.is_file() else ""
    present = [path for name in HEADERS if (path := folder / f"{name}.csv").exists()]
    foreign = [path for path in present if _sha256(path) not in listed]
    if manifest.exists() and '"hexlab_version"' not in listed:
        foreign.append(manifest)
    if foreign:
        raise InputError(
            f"{foreign[0]} was edited or is not from an export, and would be overwritten;"
            " choose another folder"
        )


def _write_tables(folder: Path, players: Iterable[PlayerEntry]) -> dict[str, int]:
    with ExitStack() as stack:
        tables = {}
        for name, header in HEADERS.items():
            file = (folder / f"{name}.csv").open("w", encoding="utf-8", newline="")
            tables[name] = Table(stack.enter_context(file), header)
        for player in players:
            _write_player(tables, player)
        codebook = [(f"{name}.csv", *c) for name, columns in TABLES.items() for c in columns]
        tables["codebook"].extend(codebook)
    return {f"{name}.csv": table.row_count for name, table in tables.items()}


def _write_player(tables: Mapping[str, Table], player: PlayerEntry) -> None:
    who = {"player_id": player.player_id, "player_kind": player.kind}
    points = []
    for game in player.games:
        tables["games"].add({**who, **_game_cells(game)})
        game_id = game.game_id
        tables["keys"].extend(
            [
                (game_id, tick, control, ACTIONS[value], browser_ms, arrival_ms, flag)
                for tick, control, value, browser_ms, arrival_ms, flag in game.edges
            ]
        )
        tables["pauses"].extend([(game_id, *pause) for pause in game.pauses])
        if game.outcome:
            tables["events"].extend([(game_id, *event) for event in game.outcome.events])
            points.append(game.outcome.measures["points"] or 0)
    totals = {"games_finished": len(points), "total_points": sum(points)}
    tables["participants"].add({**who, **totals, **player.details})


def _game_cells(game: GameEntry) -> dict[str, object]:
    setup, outcome = game.setup, game.outcome
    return {
        "game_id": game.game_id,
        "session": 1,
        "game_number": game.game_number,
        "game": setup.game,
        "status": "finished" if outcome else "unfinished",
        "ticks": game.ticks,
        "rules_version": setup.rules_version,
        "seed": setup.seed,
        "parameters": json.dumps(setup.parameters, separators=(",", ":")),
        **({**outcome.measures, "digest": outcome.digest} if outcome else {}),
        **game.details,
    }


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    if isinstance(value, str) and value.startswith(("=", "+", "-", "@", "\t", "\r")):
        # A spreadsheet would run it as a formula.
        return "'" + value
    return value


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
