"""A fitted list as a Python module, which needs only numpy and pandas."""

import inspect
import textwrap
from collections.abc import Mapping, Sequence
from typing import Any

from .._reading.definitions import literal_source
from .._reading.phrases import Line
from .._reading.python import Program
from . import _readers
from ._columns import TIMES, Column
from ._language import Language
from ._model import ClassModel, Model
from ._spelling import FILLED, ColumnCode

_HEAD = '''\
"""A list of rules. The first one that applies to a row decides it."""

{imports}import warnings
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd

COLUMNS = [{names}]
{classes}

{readers}


def apply(table):
    """The number of the rule that decides each row, counted from 0."""
    table = as_frame(table, COLUMNS)
{columns}
    rules = [
{rules}
    ]
    return np.argmax(rules, axis=0)
'''
_CLASSES = '''\
CLASSES = np.array([{classes}]{dtype})
# For each rule: the number of its class, and the probability of each class.
LABELS = np.array({labels})
PROBABILITIES = np.array([
{shares}
])


def predict_proba(table):
    """For each row, the probability of each of the CLASSES."""
    return PROBABILITIES[apply(table)]
'''
_LABEL = '"""The label of each row of a DataFrame."""\nreturn CLASSES[LABELS[apply(table)]]'
_NUMBER = '''\
"""The result for each row of a DataFrame."""
table = as_frame(table, COLUMNS)
{columns}
with np.errstate(all="ignore"):
    results = [
{results}
    ]
rules = apply(table)
return np.select([rules == rule for rule in range(len(results))], results)'''
_TAKEN = {"COLUMNS", "CLASSES", "LABELS", "PROBABILITIES", "apply", "predict_proba"}


def program(
    lines: Sequence[Line], model: Model, language: Language, by_name: bool, as_frame: str = ""
) -> Program:
    """``as_frame`` is the source of another function of that name, which gets the table first."""
    python, tested = _ColumnPython(language.column_of), model.tested(language)
    rules = []
    for line in lines[:-1]:
        assert line.condition
        rules += [
            f"# {language.pset.text.text(line.condition)}",
            f"{python.spell(line.condition)},",
        ]
    in_tests = {language.column(test) for test in model.rules.tests()}
    readings = {column: python.reading(column, named, by_name) for column, named in tested.items()}
    if isinstance(model, ClassModel):
        classes, body = _classes(model, language, python), _LABEL
    else:
        parts = [part for outcome in model.rules.outcomes() for part in outcome]
        in_formulas = sorted({language.column_of[part.text] for part in parts if part.is_input})
        results = "\n".join(f"        {python.spell(line.outcome)}," for line in lines)
        columns = "\n".join(readings[column] for column in in_formulas)
        classes, body = "", _NUMBER.format(columns=columns, results=results)
    plain_names = [c.name if type(c.name) is int else str(c.name) for c in sorted(language.columns)]
    head = _HEAD.format(
        names=python.listed(plain_names),
        classes=classes,
        readers="\n\n".join(
            [as_frame or inspect.getsource(_readers.as_frame), *_sources(tested)]
        ).strip(),
        columns="\n".join(f"    {readings[column]}" for column in sorted(in_tests)),
        rules=textwrap.indent("\n".join([*rules, "np.ones(len(table), bool),"]), " " * 8),
        imports="".join(f"import {name}\n" for name in sorted(python.imports)),
    )
    taken = frozenset({*_TAKEN, *vars(_readers), *python.imports})
    return Program(head.rstrip(), ("table",), body=body, taken=taken, usual_name="predict")


def _classes(model: ClassModel, language: Language, python: "_ColumnPython") -> str:
    classes = [label.value for (label,) in language.labels]
    return _CLASSES.format(
        classes=python.listed(classes),
        dtype=", object" if len(set(map(type, classes))) > 1 else "",
        labels=model.labels,
        shares="\n".join(f"    {each}," for each in model.shares.tolist()),
    )


def _sources(tested: Mapping[Column, Any]) -> list[str]:
    """Of the readers that these columns need, and of those that they call."""
    functions: list[Any] = [_readers.read, *(column.reader([])[0] for column in tested)]
    if _readers.times_of_day in functions:
        functions.append(_readers.durations)
    if any(column.kind in TIMES for column in tested):
        functions.append(_readers.without_numbers)
    return [*map(inspect.getsource, dict.fromkeys(functions))]


class _ColumnPython(ColumnCode):
    """On pandas' columns. Column 3 is in ``x3``."""

    def __init__(self, columns: Mapping[str, Column]) -> None:
        self._columns, self.imports = columns, set[str]()

    def reading(self, column: Column, tested: list[Any], by_name: bool) -> str:
        """The statement that gives a column's variable its values."""
        if not by_name:
            cells = f"table.iloc[:, {column.place}]"
        elif type(column.name) in (str, int):
            cells = f"table[{column.name!r}]"
        else:
            cells = f"table.iloc[:, [*map(str, table)].index({str(column.name)!r})]"
        reader, details = column.reader(tested)
        spelled = [f"[{self.listed(d)}]" if isinstance(d, list) else repr(d) for d in details]
        options = [] if column.had_missing else ["had_missing=False"]
        return f"x{column.place} = read({', '.join([cells, reader.__name__, *spelled, *options])})"

    def listed(self, values: Sequence[Any]) -> str:
        return ", ".join([self.constant(value, None) for value in values])

    def name(self, name: str) -> str:
        return f"x{self._columns[name].place}"

    def constant(self, value: Any, beside: str | None) -> str:
        return literal_source(value, self.imports)

    def call(self, name: str, *operands: str) -> str:
        if name == FILLED:
            return "{}.astype(float).fillna({})".format(*operands)
        return "np.fmax(np.fmin({0}, {2}), {1})".format(*operands)

    def operator(self, name: str, sign: str, is_numpys: bool, left: str, right: str) -> str:
        """A formula is a sum of products, from left to right, and so needs no brackets."""
        return f"{left} {sign} {right}"

    def among(self, truth: bool, with_missing: bool, operand: str, *values: str) -> str:
        found = f"{operand}.isin([{', '.join(values)}])"
        found = self.any_of(found, self.missing(True, operand)) if with_missing else found
        return found if truth else self.negation(found)

    def missing(self, truth: bool, operand: str) -> str:
        return f"{operand}.{'isna' if truth else 'notna'}()"

    def negation(self, operand: str) -> str:
        return f"~({operand})"

    def all_of(self, *operands: str) -> str:
        return " & ".join([f"({operand})" for operand in operands])

    def any_of(self, *operands: str) -> str:
        return " | ".join([f"({operand})" for operand in operands])
