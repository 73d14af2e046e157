"""A fitted list as an SQL query."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from .._reading.phrases import Line
from .._reading.sql import Sql, literal, quoted
from ._columns import (
    DATE,
    DATES,
    DURATION,
    NUMBER,
    TEXT,
    TIME,
    TIMES,
    UTC_DATE,
    Column,
    microseconds_of,
)
from ._language import Language
from ._model import ClassModel, Model
from ._spelling import FILLED, ColumnCode

DIALECTS = ("standard", "sqlite")
_TYPES = {DATE: "TIMESTAMP", UTC_DATE: "TIMESTAMP WITH TIME ZONE", TIME: "TIME"}


def query(
    lines: Sequence[Line], model: Model, language: Language, table: str | None, dialect: str
) -> str:
    """The table's columns, and then each row's rule, prediction and any probabilities."""
    if dialect not in DIALECTS:
        raise ValueError(f"dialect must be 'standard' or 'sqlite', got {dialect!r}")
    taken = [str(column.name).lower() for column in language.columns]
    for column in model.tested(language):
        if taken.count(str(column.name).lower()) > 1:
            raise ValueError(f"SQL cannot tell the column {column.name!r} from another; rename one")

    def new_name(name: str) -> str:
        while name.lower() in taken:
            name += "_"
        taken.append(name.lower())
        return quoted(name, '"')

    # With its table, or SQLite would take a column that it lacks for a text.
    sql = (_Sqlite if dialect == "sqlite" else _Sql)(language.column_of, "t." * (table is not None))
    results: list[tuple[str, Sequence[Any]]] = [("rule", range(len(lines))), ("prediction", [])]
    if isinstance(model, ClassModel):
        classes = [label.value for (label,) in language.labels]
        spelled = classes if len(set(map(type, classes))) == 1 else [*map(str, classes)]
        results[1] = "prediction", [spelled[each] for each in model.labels]
        results += zip([f"probability of {each}" for each in classes], model.shares.T.tolist())
    # Each result repeats the conditions: a name for the rule could be that of a column too.
    cases = [(name, sql.case(lines, [*map(literal, values)])) for name, values in results]
    if table is None:
        return cases[1][1]
    chosen = ["t.*", *(f"{case} AS {new_name(name)}" for name, case in cases)]
    return "SELECT\n" + ",\n".join(chosen) + "\nFROM " + quoted(table, '"') + " AS t"


class _Sql(ColumnCode, Sql):
    _LEAST, _GREATEST = "LEAST", "GREATEST"

    def __init__(self, columns: Mapping[str, Column], prefix: str) -> None:
        self._columns, self._prefix = columns, prefix

    def call(self, name: str, *operands: str) -> str:
        if name == FILLED:
            return "COALESCE(CAST({} AS DOUBLE PRECISION), {})".format(*operands)
        result, low, high = operands
        return f"{self._GREATEST}({self._LEAST}(COALESCE({result}, {high}), {high}), {low})"

    def name(self, name: str) -> str:
        column = self._columns[name]
        if column.kind == TEXT:
            raise ValueError(f"SQL has no type for {column.name!r}; fit with that column as text")
        return self._as_kind(self._prefix + quoted(str(column.name), '"'), column)

    def _as_kind(self, cells: str, column: Column) -> str:
        """A time may be stored as text."""
        return f"CAST({cells} AS {_TYPES[column.kind]})" if column.kind in _TYPES else cells

    def constant(self, value: Any, beside: str | None) -> str:
        kind = self._columns[beside].kind if beside else NUMBER
        if not beside and "E" not in literal(value):
            return f"{literal(value)}E0"  # a formula's number is a float, and no decimal
        if kind not in TIMES:
            return literal(value)
        if kind == DURATION:
            return f"INTERVAL '{microseconds_of(value)} microseconds'"
        date, _, clock = _timestamp(value, "us").partition(" ")
        text = {TIME: clock, DATE: f"{date} {clock}", UTC_DATE: f"{date} {clock}+00:00"}[kind]
        return f"{_TYPES[kind]} '{text}'"


class _Sqlite(_Sql):
    """SQLite keeps a time as text in one of several forms. strftime gives them one, in UTC."""

    _LEAST, _GREATEST = "MIN", "MAX"

    def _as_kind(self, cells: str, column: Column) -> str:
        if column.kind == NUMBER:  # which would otherwise be compared as text, if it is stored so
            return f"CAST(NULLIF({cells}, '') AS REAL)"
        if column.kind == DURATION:
            raise ValueError(f"SQLite has no durations; fit with {column.name!r} as numbers")
        form = "%Y-%m-%d %H:%M:%f" if column.kind in DATES else "%H:%M:%f"
        return f"strftime('{form}', {cells})" if column.kind in TIMES else cells

    def constant(self, value: Any, beside: str | None) -> str:
        column = self._columns[beside] if beside else None
        if not column or column.kind not in (*DATES, TIME):
            return literal(value)
        if microseconds_of(value) % 1000:
            raise ValueError(f"a test of {column.name!r} is finer than SQLite's milliseconds")
        text = _timestamp(value, "ms")
        return literal(text.partition(" ")[2] if column.kind == TIME else text)


def _timestamp(days: float, unit: Any) -> str:
    time = np.datetime64(microseconds_of(days), "us")
    return str(np.datetime_as_string(time, unit)).replace("T", " ")
