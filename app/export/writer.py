"""Writes an export: the tables, a codebook and a manifest."""

import csv
import hashlib
import io
import json
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from importlib.metadata import version
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from app.export.columns import TABLES
from app.export.derived import SlidingMeans, cycle_rows
from app.export.entries import GameEntry, PlayerEntry
from app.keyfile import ACTIONS
from simulation.errors import InputError
from simulation.games.contract import Column

FORMAT_VERSION = 1
MANIFEST = "manifest.json"
CODEBOOK = ["file", "column", *Column._fields[1:]]

Layout = Mapping[str, Sequence[Column]]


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
        self.extend([[_cell(cells.get(name)) for name in self._header]])

    def extend(self, rows: Sequence[Sequence[object]]) -> None:
        """Many rows in column order, of numbers and Hexlab's own names only."""
        self._writer.writerows(rows)
        self._row_count += len(rows)

    def rows(self) -> Rows:
        return Rows(self._text.getvalue(), self._row_count)


def write_export(
    folder: Path, players: Iterable[PlayerEntry], source: Mapping[str, object]
) -> dict[str, int]:
    """Returns each file's row count. An earlier export is replaced only by a complete one."""
    return write_parts(folder, TABLES, map(rows_of, players), source)


def write_parts(
    folder: Path, layout: Layout, parts: Iterable[Mapping[str, Rows]], source: Mapping[str, object]
) -> dict[str, int]:
    """The same for any tables, from rows that are text already."""
    check_safe_to_replace(folder, layout)
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder, prefix=".unfinished-") as name:
        draft = Path(name)
        counts = _write_tables(draft, layout, parts)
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


def check_safe_to_replace(folder: Path, layout: Layout) -> None:
    """Only files that are just as an earlier export left them may be written over."""
    manifest = folder / MANIFEST
    listed = manifest.read_text(errors="replace") if manifest.is_file() else ""
    paths = [folder / f"{name}.csv" for name in (*layout, "codebook")]
    foreign = [path for path in paths if path.exists() and _sha256(path) not in listed]
    if manifest.exists() and '"hexlab_version"' not in listed:
        foreign.append(manifest)
    if foreign:
        raise InputError(
            f"{foreign[0]} was edited or is not from an export, and would be overwritten;"
            " choose another folder"
        )
    for path in folder.glob("*.csv"):
        # It would be left among tables that it does not belong with.
        if path not in paths and f'"{path.name}": {{' in listed:
            raise InputError(f"{path} is from another kind of export; choose another folder")


def _write_tables(
    folder: Path, layout: Layout, parts: Iterable[Mapping[str, Rows]]
) -> dict[str, int]:
    headers = {name: [column.name for column in columns] for name, columns in layout.items()}
    headers["codebook"] = CODEBOOK
    codebook = Table(())
    codebook.extend([(f"{name}.csv", *c) for name, columns in layout.items() for c in columns])
    counts = dict.fromkeys(headers, 0)
    with ExitStack() as stack:
        files = {}
        for name, header in headers.items():
            path = folder / f"{name}.csv"
            files[name] = stack.enter_context(path.open("w", encoding="utf-8", newline=""))
            files[name].write(",".join(header) + "\n")
        for part in chain(parts, [{"codebook": codebook.rows()}]):
            for name, rows in part.items():
                files[name].write(rows.text)
                counts[name] += rows.row_count
    return {f"{name}.csv": count for name, count in counts.items()}


def rows_of(player: PlayerEntry) -> dict[str, Rows]:
    tables = {name: Table(columns) for name, columns in TABLES.items()}
    who = {"player_id": player.player_id, "player_kind": player.kind}
    points = []
    sliding = SlidingMeans()
    for game in player.games:
        tables["games"].add({**who, **_game_cells(game), **sliding.after(game)})
        game_id = game.game_id
        axes = {axis.name for axis in game.setup.rules.axes}
        tables["keys"].extend(
            [
                (
                    game_id,
                    tick,
                    control,
                    value if control in axes else ACTIONS[value],
                    browser_ms,
                    arrival_ms,
                    flag,
                )
                for tick, control, value, browser_ms, arrival_ms, flag in game.edges
            ]
        )
        tables["pauses"].extend([(game_id, *pause) for pause in game.pauses])
        tables["cycles"].extend(cycle_rows(game))
        if game.outcome:
            tables["events"].extend([(game_id, *event) for event in game.outcome.events])
            points.append(game.outcome.measures["points"] or 0)
    totals = {"games_finished": len(points), "total_points": sum(points)}
    tables["participants"].add({**who, **totals, **player.details})
    return {name: table.rows() for name, table in tables.items()}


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
