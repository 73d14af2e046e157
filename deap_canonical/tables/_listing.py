"""A fitted list as text, and as Python that needs only numpy and pandas."""

import html
import keyword
from collections.abc import Sequence
from typing import Any

from ._columns import CATEGORY, DATE, DURATION, NUMBER, TEXT, UTC_DATE, Column
from ._model import Model, TableRule

_WIDEST_ALIGNED = 70
_READERS = {
    NUMBER: "numbers({})",
    DATE: "times({}, has_zone=False)",
    UTC_DATE: "times({}, has_zone=True)",
    DURATION: "pd.to_timedelta({}) / pd.Timedelta(days=1)",
    CATEGORY: "{}.astype(object)",
    TEXT: '{}.astype(object).map(str, na_action="ignore")',
}
_TIMES = """
    def times(column, has_zone):
        column = column.astype(object)
        if any(bool(pd.Timestamp(t).tzinfo) != has_zone for t in column.dropna().iloc[:1]):
            raise ValueError(f"{column.name!r} must have {'a' if has_zone else 'no'} time zone")
        return pd.to_datetime(column, format="ISO8601", utc=True).dt.tz_localize(None)
"""
_MODULE = '''"""A list of rules. The first one that applies to a row decides it."""

import numpy as np
import pandas as pd


def {name}(table):
    """The label of each row of a DataFrame."""

    def numbers(column):
        return column if column.dtype == np.float32 else pd.to_numeric(column).astype(float)
{times}
    table = pd.DataFrame(table)
{columns}
    rules = [
{rules}
    ]
    labels = np.array([label for _, label in rules]{dtype})
    return labels[np.argmax([holds for holds, _ in rules], axis=0)]
'''


class Listing(str):
    """The text of a list of rules, with each rule's training rows and its accuracy on them."""

    _model: Model
    _labels: Sequence[Any]
    _by_name: bool

    def to_python(self, name: str = "predict") -> str:
        """The source of a module with one function, which labels the rows of a DataFrame."""
        if not name.isidentifier() or keyword.iskeyword(name) or name in ("np", "pd"):
            raise ValueError(f"name must be a name that a Python function can have, got {name!r}")
        used = sorted({clause.column for rule in self._model for clause in rule.clauses})
        columns = [f"    x{c.place} = {_READERS[c.kind].format(self._cells(c))}" for c in used]
        rules = [
            f"        ({_source(rule)}, {self._labels[rule.label]!r})," for rule in self._model
        ]
        dtype = ", object" if len(set(map(type, self._labels))) > 1 else ""
        times = _TIMES if any(column.kind in (DATE, UTC_DATE) for column in used) else ""
        return _MODULE.format(
            name=name, times=times, columns="\n".join(columns), rules="\n".join(rules), dtype=dtype
        )

    def _cells(self, column: Column) -> str:
        if not self._by_name:
            return f"table.iloc[:, {column.place}]"
        if type(column.name) in (str, int):
            return f"table[{column.name!r}]"
        return f"table.iloc[:, [*map(str, table)].index({str(column.name)!r})]"

    def __repr__(self) -> str:
        return str(self)

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(self)}</pre>"


def listing(model: Model, labels: Sequence[Any], by_name: bool) -> Listing:
    """``labels`` are plain values. ``by_name`` says how the export finds its columns."""
    conditions = [" and ".join(clause.text() for clause in rule.clauses) for rule in model]
    width = max(len(text) for text in conditions if len(text) <= _WIDEST_ALIGNED)
    heads = [
        f"{'ELIF' if number else 'IF  '} {text:{width}} THEN"
        for number, text in enumerate(conditions[:-1])
    ]
    heads.append("ELSE".ljust(width + len("ELIF  THEN")) if heads else "ALWAYS")
    outcomes = [repr(labels[rule.label]) for rule in model]
    result = Listing(
        "\n".join(
            f"{head} {outcome:{max(map(len, outcomes))}}  # {_record(rule)}"
            for head, outcome, rule in zip(heads, outcomes, model)
        )
    )
    result._model, result._labels, result._by_name = model, labels, by_name
    return result


def _record(rule: TableRule) -> str:
    total, right = sum(rule.rows), rule.rows[rule.label]
    if not total:
        return "0 rows"
    percent = min(round(100 * right / total), 100 if right == total else 99)
    return f"{total:,} row{'s' * (total > 1)}, {percent}% right"


def _source(rule: TableRule) -> str:
    parts = [clause.source(f"x{clause.column.place}") for clause in rule.clauses]
    return " & ".join(parts) or "np.ones(len(table), bool)"
