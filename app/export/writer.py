"""Writes an export: the tables, a codebook and a manifest."""

import hashlib
import json
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from importlib.metadata import version
from itertools import chain
from pathlib import Path
from typing import cast

from app.export.columns import TABLES
from app.export.derived import SlidingMeans, cycle_rows
from app.export.entries import GameEntry, PlayerEntry
from app.export.exclusions import Score, judge
from app.export.table import Rows as Rows
from app.export.table import Table as Table
from app.keyfile import ACTIONS
from simulation.errors import InputError
from simulation.games.contract import Column

FORMAT_VERSION = 1
MANIFEST = "manifest.json"
CODEBOOK = ["file", "column", *Column._fields[1:]]

Layout = Mapping[str, Sequence[Column]]


def write_parts(
    folder: Path,
    layout: Layout,
    parts: Iterable[Mapping[str, Rows]],
    source: Mapping[str, object],
    file_format: str = "csv",
) -> dict[str, int]:
    """Returns each file's row count. An earlier export is replaced only by a complete one."""
    check_safe_to_replace(folder, layout, file_format)
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder, prefix=".unfinished-") as name:
        draft = Path(name)
        counts = _write_tables(draft, layout, parts, file_format)
        if file_format == "parquet":
            # It takes longer to load than a small export takes to write.
            from app.export.parquet import convert

            for table, columns in layout.items():
                convert(draft / f"{table}.csv", columns)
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


def check_safe_to_replace(folder: Path, layout: Layout, file_format: str = "csv") -> None:
    """Only files that are just as an earlier export left them may be written over."""
    manifest = folder / MANIFEST
    listed = manifest.read_text(errors="replace") if manifest.is_file() else ""
    paths = [folder / _file(name, file_format) for name in (*layout, "codebook")]
    foreign = [path for path in paths if path.exists() and _sha256(path) not in listed]
    if manifest.exists() and '"hexlab_version"' not in listed:
        foreign.append(manifest)
    if foreign:
        raise InputError(
            f"{foreign[0]} was edited or is not from an export, and would be overwritten;"
            " choose another folder"
        )
    for path in folder.glob("*.*"):
        # It would be left among tables that it does not belong with.
        if path not in paths and f'"{path.name}": {{' in listed:
            raise InputError(f"{path} is from another kind of export; choose another folder")


def _write_tables(
    folder: Path, layout: Layout, parts: Iterable[Mapping[str, Rows]], file_format: str
) -> dict[str, int]:
    headers = {name: [column.name for column in columns] for name, columns in layout.items()}
    headers["codebook"] = CODEBOOK
    codebook = Table(())
    for name, columns in layout.items():
        codebook.extend([(_file(name, file_format), *column) for column in columns])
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
    return {_file(name, file_format): count for name, count in counts.items()}


def _file(table: str, file_format: str) -> str:
    return "codebook.csv" if table == "codebook" else f"{table}.{file_format}"


def rows_of(player: PlayerEntry, layout: Layout = TABLES) -> dict[str, Rows]:
    tables = {name: Table(columns) for name, columns in layout.items()}
    who = {"player_id": player.player_id, "player_kind": player.kind}
    points, scores = [], []
    sliding = SlidingMeans()
    for game in player.games:
        rules, game_id, cells = game.setup.rules, game.game_id, _game_cells(game)
        if game.outcome:
            cells |= sliding.after(rules, game.outcome.measures)
            tables["events"].extend_game(game_id, game.outcome.events)
            points.append(game.outcome.measures["points"] or 0)
            if not (rules.episodic or cells["practice"]):
                scores.append(Score(cast(int, cells["session"]), rules.name, points[-1]))
        tables["games"].add({**who, **cells})
        tables["keys"].extend_game(game_id, _key_rows(game))
        tables["pauses"].extend([(game_id, *pause) for pause in game.pauses])
        tables["cycles"].extend_game(game_id, cycle_rows(game, layout["cycles"]))
    for name, rows in player.journey.items():
        for row in rows:
            tables[name].add({"player_id": player.player_id, **row})
    totals = {"games_finished": len(points), "total_points": sum(points), "excluded": False}
    tables["participants"].add({**who, **totals, **judge(scores)._asdict(), **player.details})
    return {name: table.rows() for name, table in tables.items()}


def _key_rows(game: GameEntry) -> list[Sequence[object]]:
    axes = {axis.name for axis in game.setup.rules.axes}
    return [
        (tick, control, value if control in axes else ACTIONS[value], browser_ms, arrival_ms, flag)
        for tick, control, value, browser_ms, arrival_ms, flag in game.edges
    ]


def _game_cells(game: GameEntry) -> dict[str, object]:
    setup, outcome = game.setup, game.outcome
    return {
        "game_id": game.game_id,
        "session": 1,
        "practice": False,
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


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
