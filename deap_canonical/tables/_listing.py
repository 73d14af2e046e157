"""A fitted list as a listing, whose export needs only numpy and pandas."""

import textwrap
from collections.abc import Sequence

from .._reading.listing import Exact, Rules, listing_of
from .._reading.phrases import Line, Phraser
from .._reading.python import Program
from ._columns import CATEGORY, DATE, DURATION, NUMBER, TEXT, UTC_DATE, Column
from ._language import Language
from ._model import Model
from ._spelling import ColumnPython

_READERS = {
    NUMBER: "numbers({})",
    DATE: "times({}, has_zone=False)",
    UTC_DATE: "times({}, has_zone=True)",
    DURATION: "pd.to_timedelta({}) / pd.Timedelta(days=1)",
    CATEGORY: "{}.astype(object)",
    TEXT: '{}.astype(object).map(str, na_action="ignore")',
}
_HEAD = """\
\"\"\"A list of rules. The first one that applies to a row decides it.\"\"\"

{imports}import numpy as np
import pandas as pd"""
_TIMES = """
def times(column, has_zone):
    column = column.astype(object)
    if any(bool(pd.Timestamp(t).tzinfo) != has_zone for t in column.dropna().iloc[:1]):
        raise ValueError(f"{column.name!r} must have {'a' if has_zone else 'no'} time zone")
    return pd.to_datetime(column, format="ISO8601", utc=True).dt.tz_localize(None)
"""
_BODY = '''"""The label of each row of a DataFrame."""

def numbers(column):
    return column if column.dtype == np.float32 else pd.to_numeric(column).astype(float)
{times}
table = pd.DataFrame(table)
{columns}
rules = [
{rules}
]
labels = np.array([label for _, label in rules]{dtype})
return labels[np.argmax([holds for holds, _ in rules], axis=0)]'''


def listing(model: Model, language: Language, by_name: bool) -> Rules:
    """``by_name`` says how the export finds its columns."""
    lines = [
        line._replace(decided=int(rows.sum()), remark=_record(rows.sum(), rows[label]))
        for line, label, rows in zip(
            Phraser(language.grammar, is_exact=True).lines(model.rules), model.labels, model.rows
        )
    ]

    def make_exact() -> Exact:
        return Exact(lines, _program(lines, model, language, by_name))

    return listing_of(lines, language.pset.text, (), make_exact)


def _record(total: int, right: int) -> str:
    if not total:
        return "0 rows"
    percent = min(round(100 * right / total), 100 if right == total else 99)
    return f"{total:,} row{'s' if total > 1 else ''}, {percent}% right"


def _program(lines: Sequence[Line], model: Model, language: Language, by_name: bool) -> Program:
    python, rules = ColumnPython(language.column_of), []
    for line in lines:
        condition = python.spell(line.condition) if line.condition else "np.ones(len(table), bool)"
        rules.append(f"({condition}, {python.spell(line.outcome)}),")
    used = sorted({*map(language.column, model.rules.tests())})
    columns = [f"x{c.place} = {_READERS[c.kind].format(_cells(c, by_name))}" for c in used]
    body = _BODY.format(
        times=_TIMES if any(column.kind in (DATE, UTC_DATE) for column in used) else "",
        columns="\n".join(columns),
        rules=textwrap.indent("\n".join(rules), "    "),
        dtype=", object" if len({type(label.value) for (label,) in language.labels}) > 1 else "",
    )
    head = _HEAD.format(imports="".join(f"import {name}\n" for name in sorted(python.imports)))
    taken = frozenset({"np", "pd", *python.imports})
    return Program(head, ("table",), body=body, taken=taken, usual_name="predict")


def _cells(column: Column, by_name: bool) -> str:
    if not by_name:
        return f"table.iloc[:, {column.place}]"
    if type(column.name) in (str, int):
        return f"table[{column.name!r}]"
    return f"table.iloc[:, [*map(str, table)].index({str(column.name)!r})]"
