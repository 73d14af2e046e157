"""A fitted list of rules, and the rows of a table that it decides."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._logic.given import Column as Values
from .._logic.grammar import Grammar
from .._logic.inputs import Inputs, unpack
from .._logic.parts import Subtree, nodes_of
from .._rules.evidence import Evidence
from .._rules.rule_list import Rule, RuleList, Test
from ._columns import Column
from ._language import Language, size_of


class Model(NamedTuple):
    """For each rule and for the default: its class, and by class what it decided in training."""

    rules: RuleList
    labels: list[int]
    rows: NDArray[np.intp]
    weights: Values

    @property
    def size(self) -> int:
        return size_of(self.rules)

    @property
    def accuracy(self) -> float:
        right = self.weights[range(len(self.labels)), self.labels]
        return float(right.sum() / self.weights.sum())


class Rows(Inputs):
    """A table as the inputs of its set. ``read`` gives a column's values, when first asked."""

    def __init__(self, language: Language, count: int, read: Callable[[Column], Values]) -> None:
        super().__init__(language.grammar.survey, count)
        self.language, self._read, self._columns = language, read, dict[Column, Values]()
        self.evidence = Evidence(language.grammar, self, is_strict=True)

    def column(self, column: Column) -> Values:
        if column not in self._columns:
            self._columns[column] = self._read(column)
        return self._columns[column]

    def values(self, subtree: Subtree) -> Values:
        """Unlike a user's set, this one cannot fail. So an error is the table's, and is raised."""
        column_of = self.language.column_of
        ((values,),) = self._run(subtree, lambda name: [self.column(column_of[name])], 1)
        return values

    def deciders(self, rules: RuleList) -> NDArray[np.intp]:
        """For each row, the index of the rule that decides it."""
        found = np.full(self.count, len(rules.rules))
        for index, rows in enumerate(self.evidence.decided(rules, self.everything)[:-1]):
            found[unpack(rows, self.count)] = index
        return found


def carried_over(rules: RuleList, grammar: Grammar) -> RuleList:
    """The same flat list, in single parts of this grammar of its set."""

    def own(subtree: Subtree) -> Subtree:
        return grammar.subtree(nodes_of(subtree))

    def rule(old: Rule) -> Rule:
        return Rule([Test(own(test.subtree), test.truth) for test in old.tests], own(old.outcome))

    return RuleList([*map(rule, rules.rules)], own(rules.default))
