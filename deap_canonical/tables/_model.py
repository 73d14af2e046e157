"""A fitted list of rules: how it decides rows, and how it becomes a tree."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from deap import gp
from numpy.typing import NDArray

from .._form.writer import Writer
from .._logic import gates
from .._logic.parts import Node
from .._logic.samples import Column as Values
from .._rule import Test
from ._clauses import Among, Clause, Comparison
from ._columns import Column
from ._language import AND, EQUAL, IF, MISSING, NOT, Category, Cut, Label, inputs_of


class TableRule(NamedTuple):
    """``rows`` and ``weights`` tell, for each class, what the rule decided in training."""

    clauses: tuple[Clause, ...]
    label: int
    rows: tuple[int, ...] = ()
    weights: tuple[float, ...] = ()


# The first rule that applies decides. The last one has no clauses.
Model = list[TableRule]


class ValuesOf(dict[Column, Values]):
    """The values of a table's columns, each read when it is first asked for."""

    def __init__(self, table: pd.DataFrame) -> None:
        self._table, self.rows = table, len(table)

    def __missing__(self, column: Column) -> Values:
        return self.setdefault(column, column.values(self._table))


def deciders(model: Model, values: ValuesOf) -> NDArray[np.intp]:
    """For each row, the number of the rule that decides it."""
    found = np.full(values.rows, len(model) - 1)
    for number in reversed(range(len(model) - 1)):
        holds = [clause.holds(values[clause.column]) for clause in model[number].clauses]
        found[np.logical_and.reduce(holds)] = number
    return found


def size_of(model: Model) -> int:
    """Its tests: each end of a range, and each category of a set, is one."""
    return sum(len(clause.comparisons()) for rule in model for clause in rule.clauses)


def as_tree(
    model: Model, pset: gp.PrimitiveSetTyped, columns: Sequence[Column]
) -> gp.PrimitiveTree:
    writer = Writer({gates.AND: pset.mapping[AND], gates.NOT: pset.mapping[NOT]})
    inputs, labels = dict(zip(columns, inputs_of(pset))), pset.terminals[Label]

    def pieces(clause: Clause) -> Iterator[Test[list[Node]]]:
        tests = [_test(each, inputs[clause.column], pset) for each in clause.comparisons()]
        is_either = isinstance(clause, Among) and clause.truth
        yield from [writer.join(gates.OR, tests)] if is_either else tests

    nodes: list[Node] = []
    for rule in model[:-1]:
        condition = writer.conjunction([test for each in rule.clauses for test in pieces(each)])
        nodes += pset.mapping[IF], *condition, labels[rule.label]
    return gp.PrimitiveTree([*nodes, labels[model[-1].label]])


def _test(comparison: Comparison, input_: Node, pset: gp.PrimitiveSetTyped) -> Test[list[Node]]:
    name, constant, truth = comparison
    literal = gp.Terminal(constant, False, Category if name == EQUAL else Cut)
    return Test([pset.mapping[name], input_, *[literal] * (name != MISSING)], truth)
