"""The primitive set of a table. It works on whole columns."""

import keyword
from collections.abc import Sequence
from typing import Any

import numpy as np
from deap import gp

from .._guided.guide import Guide
from .._guided.ledger import SampledRule
from .._logic.logic import Logic, grammar_of
from ._columns import Column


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


IF, AND, NOT = "if_", "and_", "not_"
AT_MOST, ABOVE, EQUAL, MISSING = "is_at_most", "is_above", "is_equal", "is_missing"
_PRIMITIVES = [
    (np.where, [bool, Label, Label], Label, IF),
    (np.logical_and, [bool, bool], bool, AND),
    (np.logical_not, [bool], bool, NOT),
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
    for argument, column in zip(pset.arguments[:], columns):
        name = column.name
        is_usable = isinstance(name, str) and name.isascii() and name.isidentifier()
        if is_usable and not (keyword.iskeyword(name) or name in pset.mapping or name[:2] == "__"):
            pset.renameArguments(**{argument: name})
    taken = dict(pset.mapping)
    for label in labels:
        pset.addTerminal(label, Label)
    pset.mapping.update(taken)  # a label may be spelled like a column
    return pset


def inputs_of(pset: gp.PrimitiveSetTyped) -> list[gp.Terminal]:
    return [pset.mapping[name] for name in pset.arguments]


def count_tests(tree: gp.PrimitiveTree) -> int:
    """How often a tree looks at a column."""
    types = [node.ret for node in tree]
    return types.count(Ordered) + types.count(Categorical)


def rules_in(tree: gp.PrimitiveTree, logic: Logic) -> list[SampledRule]:
    return grammar_of(logic).tool(Guide).read(tree).rules


def is_plain_list(tree: gp.PrimitiveTree, logic: Logic) -> bool:
    """Whether each rule only joins single tests with AND, and gives a label."""
    rules = rules_in(tree, logic)
    heads = [test.code.nodes[0].name for rule in rules for test in rule.tests]
    return AND not in heads and all(len(rule.outcome.nodes) == 1 for rule in rules)
