"""Turns a finished CSV table into Parquet, a piece at a time, with its declared types."""

from collections.abc import Sequence
from pathlib import Path

import pyarrow as pa
from pyarrow import compute, csv, parquet

from app.export.columns import FREE_TEXT
from app.export.text import UNGUARD
from simulation.games.contract import Column

PIECE_BYTES = 2_000_000
TYPES = {"text": pa.string(), "integer": pa.int64(), "number": pa.float64(), "boolean": pa.bool_()}


def convert(source: Path, columns: Sequence[Column]) -> None:
    """Writes beside the source, and then deletes it."""
    schema = pa.schema(map(_field, columns))
    reader = csv.open_csv(
        source,
        csv.ReadOptions(block_size=PIECE_BYTES, use_threads=False),
        csv.ParseOptions(newlines_in_values=True),
        csv.ConvertOptions(column_types=schema, null_values=[""], strings_can_be_null=True),
    )
    # Times hardly repeat, so a dictionary would only make them larger.
    repeating = [column.name for column in columns if column.type != "number"]
    target = source.with_suffix(".parquet")
    with reader, parquet.ParquetWriter(target, schema, use_dictionary=repeating) as writer:
        for piece in reader:
            # No spreadsheet opens Parquet, so it holds what was typed.
            arrays = [
                compute.replace_substring_regex(array, *UNGUARD) if name in FREE_TEXT else array
                for name, array in zip(schema.names, piece.columns, strict=True)
            ]
            writer.write_batch(pa.record_batch(arrays, schema=schema))
    source.unlink()


def _field(column: Column) -> pa.Field:
    kind = pa.timestamp("ms", "UTC") if column.unit == "UTC" else TYPES[column.type]
    return pa.field(column.name, kind, metadata={"unit": column.unit, "meaning": column.meaning})
