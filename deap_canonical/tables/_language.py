"""The primitive set of a table. It works on whole columns."""

import keyword
import math
import operator
from collections.abc import Sequence
from typing import Any

import numpy as np
from deap import gp

from .._logic.gates import OR as OR_ROLE
from .._logic.logic import Logic, grammar_of
from .._logic.parts import Subtree
from .._logic.sums import Sum, Sums
from .._rules.rule_list import RuleList, Test
from .._rules.syntax import Syntax
from ._columns import Column
from ._spelling import FILLED, WITHIN, ColumnText


class Input:
    """The type of a column."""


class Ordered(Input):
    """Numbers, or times in days."""


class Categorical(Input):
    pass


class Cut:
    """The type of a threshold. No column has it, so columns are not compared with each other."""


class Category:
    pass


class Label:
    pass


def is_missing(column: Any) -> Any:
    return column != column


def where_objects(test: Any, then: Any, otherwise: Any) -> Any:
    """numpy has no other type for labels such as 1 and "n/a"."""
    return np.where(test, np.array(then, object), np.array(otherwise, object))


def filled(column: Any, value: float) -> Any:
    return np.where(column != column, value, np.asarray(column, float))


def within(result: Any, low: float, high: float) -> Any:
    """Even NaN, as of two infinite terms, ends up within."""
    return np.fmax(np.fmin(result, high), low)


AT_MOST, ABOVE, EQUAL, MISSING = "is_at_most", "is_above", "is_equal", "is_missing"
_PRIMITIVES = [
    (np.logical_and, [bool, bool], bool, "and_"),
    (np.logical_or, [bool, bool], bool, "or_"),
    (np.logical_not, [bool], bool, "not_"),
    (np.less_equal, [Ordered, Cut], bool, AT_MOST),
    (np.greater, [Ordered, Cut], bool, ABOVE),
    (np.equal, [Categorical, Category], bool, EQUAL),
    (is_missing, [Input], bool, MISSING),
]
_FORMULAS = [
    (operator.add, [float, float], float),
    (operator.mul, [float, float], float),
    (filled, [Ordered, Cut], float, FILLED),
    (within, [float, Cut, Cut], float, WITHIN),
]


def primitive_set(columns: Sequence[Column], labels: Sequence[Any]) -> gp.PrimitiveSetTyped:
    """An argument for each column, which has the column's name if Python allows that.

    Without labels, it gives numbers.
    """
    types = [Ordered if column.is_ordered else Categorical for column in columns]
    result = Label if labels else float
    pset = gp.PrimitiveSetTyped("TABLE", types, result)
    pset.addPrimitive(np.where, [bool, result, result], result, "if_")
    for primitive in _PRIMITIVES + ([] if labels else _FORMULAS):
        pset.addPrimitive(*primitive)
    pset.context["inf"] = math.inf  # which a category may be
    for argument, column in zip(pset.arguments[:], columns):
        name = column.name
        is_usable = isinstance(name, str) and name.isascii() and name.isidentifier()
        is_taken = is_usable and (keyword.iskeyword(name) or name in pset.mapping or name == "inf")
        if is_usable and not is_taken and name[:2] != "__":
            pset.renameArguments(**{argument: name})
    taken = dict(pset.mapping)
    for label in labels:
        pset.addTerminal(label, Label)
    pset.mapping.update(taken)  # a label may be spelled like a column
    pset.text = ColumnText(dict(zip(pset.arguments, columns)), gives_numbers=not labels)
    return pset


def count_tests(tree: gp.PrimitiveTree) -> int:
    """How often a tree looks at a column."""
    types = [node.ret for node in tree]
    return types.count(Ordered) + types.count(Categorical)


class Language:
    """Makes the tests and formulas of a table's rules. ``labels`` has an outcome for each class."""

    def __init__(self, columns: Sequence[Column], labels: Sequence[Any]) -> None:
        self.columns, self.pset = columns, primitive_set(columns, labels)
        self.grammar = grammar = grammar_of(Logic(self.pset))
        self.syntax = grammar.tool(Syntax, self.pset.ret)
        self.column_of = dict(zip(self.pset.arguments, columns))
        self.labels: list[Subtree] = [(grammar.part(node),) for node in self.pset.terminals[Label]]
        self._inputs = {self.column_of[part.text]: part for part in grammar.inputs}
        self._primitives = {part.text: part for part in grammar.primitives}

    def bound(self, column: Column, value: float, is_upper: bool, or_missing: bool) -> Test:
        """``x <= value`` or ``x > value``. A missing value fails both, and passes a negation."""
        head = self._primitives[AT_MOST if is_upper != or_missing else ABOVE]
        return Test((head, self._inputs[column], self.grammar.constant(value, Cut)), not or_missing)

    def category(self, column: Column, value: Any) -> Test:
        """``x == value``, where None stands for missing."""
        if value is None:
            return Test((self._primitives[MISSING], self._inputs[column]))
        constant = self.grammar.constant(value, Category)
        return Test((self._primitives[EQUAL], self._inputs[column], constant))

    def any_of(self, tests: Sequence[Test]) -> Test:
        return self.syntax.conditions.join(OR_ROLE, tests)

    def term(self, column: Column, fill: float) -> Subtree:
        """A column in a formula, where ``fill`` stands for a missing value."""
        return self._primitives[FILLED], self._inputs[column], self.grammar.constant(fill, Cut)

    def formula(self, total: Sum, low: float, high: float) -> Subtree:
        """An outcome that is kept within these bounds."""
        written = self.grammar.tool(Sums, float).write(total)
        bounds = [self.grammar.constant(bound, Cut) for bound in (low, high)]
        return (self._primitives[WITHIN], *written, *bounds) if total.terms else written

    def as_formula(self, outcome: Subtree) -> tuple[Sum, float, float]:
        """The arguments of ``formula``."""
        read = self.grammar.tool(Sums, float).read
        if outcome[0].text != WITHIN:
            return read(outcome), -math.inf, math.inf
        return read(outcome[1:-2]), outcome[-2].value, outcome[-1].value

    def column(self, test: Test) -> Column:
        return next(self.column_of[part.text] for part in test.subtree if part.is_input)


def as_bound(test: Test) -> tuple[float, bool, bool] | None:
    """The last arguments of ``Language.bound``, if the test is one."""
    name = test.subtree[0].text
    if name not in (AT_MOST, ABOVE):
        return None
    return test.subtree[-1].value, (name == AT_MOST) == test.truth, not test.truth


def categories_in(test: Test) -> list[Any]:
    """The values that a test of categories asks for. None stands for missing."""
    parts = test.subtree
    heads = [(at, part.text) for at, part in enumerate(parts) if part.arity and not part.gate]
    return [parts[at + 2].value if name == EQUAL else None for at, name in heads]


def size_of(rules: RuleList) -> int:
    """Its mentions of a column: each end of a range, and each category of a set, is one."""
    return sum(part.is_input for subtree in rules.subtrees() for part in subtree)
