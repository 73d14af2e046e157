"""Read a table file, as people and spreadsheets save it, into a DataFrame of typed columns."""

from problems.table_file._reader import read_table

__all__ = ["read_table"]
