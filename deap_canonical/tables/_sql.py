"""A fitted list as an SQL query."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from .._reading.phrases import Line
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
from ._model import Model
from ._spelling import ColumnCode

DIALECTS = ("standard", "sqlite")
_TYPES = {DATE: "TIMESTAMP", UTC_DATE: "TIMESTAMP WITH TIME ZONE", TIME: "TIME"}


def query(lines: Sequence[Line], model: Model, language: Language, table: str, dialect: str) -> str:
    """The table's columns, and then each row's rule, label and probabilities."""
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
        return _quoted(name, '"')

    sql = (_Sqlite if dialect == "sqlite" else _Sql)(language.column_of)
    conditions = [sql.spell(line.condition) for line in lines if line.condition]
    classes = [label.value for (label,) in language.labels]
    spelled = classes if len(set(map(type, classes))) == 1 else [*map(str, classes)]
    results = [
        ("rule", range(len(lines))),
        ("prediction", [spelled[each] for each in model.labels]),
    ]
    results += [(f"probability of {c}", each) for c, each in zip(classes, model.shares.T.tolist())]
    # Each result repeats the conditions: a name for the rule could be that of a column too.
    chosen = ["t.*"]
    for name, values in results:
        *firsts, last = map(_literal, values)
        cases = "".join(
            f"    WHEN {test} THEN {value}\n" for test, value in zip(conditions, firsts)
        )
        choice = f"CASE\n{cases}    ELSE {last}\n  END" if cases else last
        chosen.append(f"{choice} AS {new_name(name)}")
    return "SELECT\n  " + ",\n  ".join(chosen) + "\nFROM " + _quoted(table, '"') + " AS t"


def _quoted(text: str, mark: str) -> str:
    if "\0" in text:
        raise ValueError(f"SQL cannot spell {text!r}, which holds a NUL character")
    return mark + text.replace(mark, 2 * mark) + mark


def _literal(value: Any) -> str:
    if isinstance(value, str):
        return _quoted(value, "'")
    if isinstance(value, float) and math.isinf(value):
        return "9e999" if value > 0 else "-9e999"
    text = str(value).upper()
    # Without an exponent, a number of many digits would be rounded twice: first to a decimal.
    return f"{text}E0" if isinstance(value, float) and len(text) > 15 and "E" not in text else text


class _Sql(ColumnCode):
    """A test that meets NULL is unknown, which a WHEN takes for false."""

    def __init__(self, columns: Mapping[str, Column]) -> None:
        self._columns = columns

    def name(self, name: str) -> str:
        column = self._columns[name]
        if column.kind == TEXT:
            raise ValueError(f"SQL has no type for {column.name!r}; fit with that column as text")
        # With its table, or SQLite would take a column that it lacks for a text.
        return self._as_kind("t." + _quoted(str(column.name), '"'), column)

    def _as_kind(self, cells: str, column: Column) -> str:
        """A time may be stored as text."""
        return f"CAST({cells} AS {_TYPES[column.kind]})" if column.kind in _TYPES else cells

    def constant(self, value: Any, beside: str | None) -> str:
        kind = self._columns[beside].kind if beside else NUMBER
        if kind not in TIMES:
            return _literal(value)
        if kind == DURATION:
            return f"INTERVAL '{microseconds_of(value)} microseconds'"
        date, _, clock = _timestamp(value, "us").partition(" ")
        text = {TIME: clock, DATE: f"{date} {clock}", UTC_DATE: f"{date} {clock}+00:00"}[kind]
        return f"{_TYPES[kind]} '{text}'"

    def among(self, truth: bool, with_missing: bool, operand: str, *values: str) -> str:
        known = f"{operand} {'IN' if truth else 'NOT IN'} ({', '.join(values)})"
        return self.any_of(known, self.missing(True, operand)) if truth == with_missing else known

    def missing(self, truth: bool, operand: str) -> str:
        return f"{operand} IS {'NULL' if truth else 'NOT NULL'}"

    def negation(self, operand: str) -> str:
        return f"({operand}) IS NOT TRUE"

    def all_of(self, *operands: str) -> str:
        return " AND ".join(operands)

    def any_of(self, *operands: str) -> str:
        return f"({' OR '.join(operands)})"


class _Sqlite(_Sql):
    """SQLite keeps a time as text in one of several forms. strftime gives them one, in UTC."""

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
            return _literal(value)
        if microseconds_of(value) % 1000:
            raise ValueError(f"a test of {column.name!r} is finer than SQLite's milliseconds")
        text = _timestamp(value, "ms")
        return _literal(text.partition(" ")[2] if column.kind == TIME else text)


def _timestamp(days: float, unit: Any) -> str:
    time = np.datetime64(microseconds_of(days), "us")
    return str(np.datetime_as_string(time, unit)).replace("T", " ")
