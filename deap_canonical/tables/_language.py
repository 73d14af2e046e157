"""The primitive set of a table. It works on whole columns."""

import keyword
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from deap import gp

from .._logic.gates import OR as OR_ROLE
from .._logic.logic import Logic, grammar_of
from .._logic.parts import Subtree
from .._rules.rule_list import RuleList, Test
from .._rules.syntax import Syntax
from ._columns import Column
from ._spelling import ColumnText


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


AT_MOST, ABOVE, EQUAL, MISSING = "is_at_most", "is_above", "is_equal", "is_missing"
_PRIMITIVES = [
    (np.where, [bool, Label, Label], Label, "if_"),
    (np.logical_and, [bool, bool], bool, "and_"),
    (np.logical_or, [bool, bool], bool, "or_"),
    (np.logical_not, [bool], bool, "not_"),
    (np.less_equal, [Ordered, Cut], bool, AT_MOST),
    (np.greater, [Ordered, Cut], bool, ABOVE),
    (np.equal, [Categorical, Category], bool, EQUAL),
    (is_missing, [Input], bool, MISSING),
]


def primitive_set(columns: Sequence[Column], labels: Sequence[Any]) -> gp.PrimitiveSetTyped:
    """An argument for each column, which has the column's name if Python allows that."""
    types = [Ordered if column.is_ordered else Categorical for column in columns]
    pset = gp.PrimitiveSetTyped("TABLE", types, Label)
    for primitive in _PRIMITIVES:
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
    pset.text = ColumnText(dict(zip(pset.arguments, columns)))
    return pset


def count_tests(tree: gp.PrimitiveTree) -> int:
    """How often a tree looks at a column."""
    types = [node.ret for node in tree]
    return types.count(Ordered) + types.count(Categorical)


class Language:
    """Makes the tests of a table's rules. ``labels`` has an outcome for each class."""

    def __init__(self, columns: Sequence[Column], labels: Sequence[Any]) -> None:
        self.columns, self.pset = columns, primitive_set(columns, labels)
        self.grammar = grammar = grammar_of(Logic(self.pset))
        self.syntax = grammar.tool(Syntax, Label)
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
    """Its tests: each end of a range, and each category of a set, is one."""
    return sum(part.is_input for test in rules.tests() for part in test.subtree)
