"""The columns that a lab's own games add to an export."""

from collections.abc import Iterable, Sequence

from app.export.columns import GAMES, MEASURES, SLIDING, TABLES
from simulation.errors import InputError
from simulation.games.catalogue import GAME_NAMES
from simulation.games.contract import Column, Rules

_TYPES = ("integer", "number")
_TAKEN = {column.name for column in GAMES if column not in (*MEASURES, *SLIDING)}


def tables_for(played: Iterable[Rules]) -> dict[str, Sequence[Column]]:
    tables: dict[str, Sequence[Column]] = dict(TABLES)
    for rules in (rules for rules in played if rules.name not in GAME_NAMES):
        meaning = " ".join(f"{name}: {meaning}." for name, meaning in rules.events.items())
        added = {
            "games": _game_columns(rules),
            "events": [Column("event", "text", "", meaning)],
            "cycles": rules.trace.columns if rules.trace else (),
        }
        for name, columns in added.items():
            tables[name] = _merged(tables[name], columns, rules.name)
    return tables


def check_columns(rules: Rules) -> None:
    for column in _game_columns(rules):
        if column.name in _TAKEN:
            raise InputError(f"games.csv has a column {column.name} already; rename that measure")
        if column.type not in _TYPES:
            raise InputError(f"expected the measure {column.name} to be of type integer or number")


def _game_columns(rules: Rules) -> list[Column]:
    return [*rules.measures, *(sliding.column for sliding in rules.sliding)]


def _merged(columns: Sequence[Column], added: Sequence[Column], game: str) -> list[Column]:
    """Games share a column of the same name, and the codebook gives each one's meaning."""
    by_name = {column.name: column for column in columns}
    for new in added:
        old = by_name.setdefault(new.name, new)
        kind = old.type if old.type == new.type else "number"
        unit = "" if new.unit == old.unit else f" ({new.unit or 'no unit'})"
        more = f" In {game}{unit}: {new.meaning}"
        known = old == new or more in old.meaning
        meaning = old.meaning if known else f"{old.meaning.rstrip('.')}.{more}"
        by_name[new.name] = old._replace(type=kind, meaning=meaning)
    return list(by_name.values())
