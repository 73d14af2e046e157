"""A fitted list of rules, and the rows of a table that it decides."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._logic.given import Column as Values
from .._logic.grammar import Grammar
from .._logic.inputs import Inputs, unpack
from .._logic.parts import Subtree, nodes_of
from .._rules.evidence import Evidence
from .._rules.rule_list import Rule, RuleList, Test
from .._variation.goals import Floats
from ._columns import Column
from ._language import Language, as_bound, categories_in, size_of

# For a list of formulas, the columns of ``rows``: the weights' sum, the targets' mean and their
# squared distance from it, and the squared error.
WEIGHT, MEAN, SPREAD, ERROR = range(4)


@dataclass(frozen=True)
class Model:
    """``rows`` sums up the training rows of each rule, and of the default."""

    rules: RuleList
    rows: Floats

    @property
    def size(self) -> int:
        return size_of(self.rules)

    def tested(self, language: Language) -> dict[Column, list[Any]]:
        """The columns that it uses, in the table's order, with the categories that it names."""
        found: dict[Column, list[Any]] = {}
        for test in self.rules.tests():
            named = [] if as_bound(test) else categories_in(test)
            found.setdefault(language.column(test), []).extend(v for v in named if v is not None)
        for part in (part for outcome in self.rules.outcomes() for part in outcome):
            if part.is_input:
                found.setdefault(language.column_of[part.text], [])
        return {column: list(dict.fromkeys(found[column])) for column in sorted(found)}


@dataclass(frozen=True)
class ClassModel(Model):
    """For each rule, ``labels`` has the number of its class.

    By class, ``rows`` has the summed weights of its rows, and ``shares`` its probabilities.
    """

    labels: list[int]
    shares: Floats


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

    def results(self, rules: RuleList) -> Floats:
        """For each row, the number that its rule gives."""
        found = np.empty(self.count)
        for outcome, rows in zip(rules.outcomes(), self.evidence.decided(rules, self.everything)):
            with np.errstate(all="ignore"):
                np.copyto(found, self.values(outcome), where=unpack(rows, self.count))
        return found

    def summed(self, rules: RuleList, y: Floats, weights: Floats) -> Floats:
        """The ``rows`` of a list of formulas."""
        deciders = self.deciders(rules)

        def sums(values: Any) -> Any:
            return np.bincount(deciders, weights * values, len(rules.rules) + 1)

        means = sums(y) / np.where(totals := sums(1), totals, 1)
        squares = [sums(np.square(y - each)) for each in (means[deciders], self.results(rules))]
        return np.transpose([totals, means, *squares])

    def counted(
        self, rules: RuleList, labels: NDArray[np.intp], classes: int, weights: Floats
    ) -> Floats:
        """For each rule and each class, the summed weights of the rows that the rule decides."""
        cells = self.deciders(rules) * classes + labels
        sums = np.bincount(cells, weights, (len(rules.rules) + 1) * classes)
        return sums.astype(float).reshape(-1, classes)


def rows_of(language: Language, values: list[Values]) -> Rows:
    """Rows that are already read, as a sample's are: an array for each of the columns."""
    return Rows(language, len(values[0]), dict(zip(language.columns, values)).__getitem__)


def carried_over(rules: RuleList, grammar: Grammar) -> RuleList:
    """The same flat list, in single parts of this grammar of its set."""

    def own(subtree: Subtree) -> Subtree:
        return grammar.subtree(nodes_of(subtree))

    def rule(old: Rule) -> Rule:
        return Rule([Test(own(test.subtree), test.truth) for test in old.tests], own(old.outcome))

    return RuleList([*map(rule, rules.rules)], own(rules.default))
