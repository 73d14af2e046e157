"""Read a table file as people and spreadsheets save it."""

from problems.table_file._choice import find_column
from problems.table_file._reader import read_table

__all__ = ["find_column", "read_table"]
