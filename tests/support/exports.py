from app.export.columns import TABLES
from app.export.writer import rows_of, write_parts


def write_export(folder, players, source):
    return write_parts(folder, TABLES, map(rows_of, players), source)
