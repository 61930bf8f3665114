"""Copies tables from one database to another of the same schema, of either kind."""

from collections.abc import Collection

from sqlalchemy import JSON, Connection, MetaData, Table, Text, cast, func, insert, select
from sqlalchemy.types import NullType

ROWS_AT_ONCE = 500


def tables_of(connection: Connection, but: Collection[str]) -> list[Table]:
    """As the database itself has them, so that none is forgotten. Parents come first."""
    found = MetaData()
    found.reflect(connection)
    return [table for table in found.sorted_tables if table.name not in but]


def copy_table(table: Table, source: Connection, target: Connection) -> None:
    """`table` is the target's, and empty."""
    # JSON goes across as the text that it is.
    as_text = [column for column in table.c if isinstance(column.type, JSON)]
    for column in as_text:
        column.type = NullType()
    names = {column.name for column in as_text}
    query = select(*(cast(c, Text) if c.name in names else c for c in table.c))
    rows = source.execute(query, execution_options={"yield_per": ROWS_AT_ONCE})
    keys = table.c.keys()
    for part in rows.partitions():
        target.execute(insert(table), [dict(zip(keys, row, strict=True)) for row in part])
    serial = table.autoincrement_column
    if serial is not None and target.dialect.name == "postgresql":
        sequence = func.pg_get_serial_sequence(table.name, serial.name)
        target.execute(select(func.setval(sequence, func.max(serial))))
