"""A table and its answers: made ready for the search, and counted under the lists it finds."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from .._logic.given import Column as Values
from .._logic.inputs import pack, unpack
from .._rules.rule_list import Rule, RuleList
from .._variation.goals import Floats
from ._columns import Column, kind_of
from ._finish import for_real_rows, rounded, tidied
from ._inputs import (
    as_table,
    can_go_by_name,
    class_factors,
    has_names,
    plain_labels,
    read_labels,
    read_numbers,
    read_weights,
)
from ._language import Label, Language, size_of
from ._model import ClassModel, Model, Rows, carried_over, rows_of
from ._sample import draw_sample


class Training:
    """``columns`` are in the order of the set's arguments, which is that of their names."""

    def __init__(
        self, X: Any, table: pd.DataFrame, y: Values, weights: Floats, labels: Sequence[Any]
    ) -> None:
        self._y, self._weights = y, weights
        self.columns = _columns_of(table, has_names(X), weights > 0)
        self.by_name = has_names(X) and can_go_by_name(table.columns)
        self.language = Language(self.columns, labels)
        self.sample, self._chances = draw_sample(table, self.columns, y, weights)
        self._sampled = rows_of(self.language, self.sample.values)
        self._rows = Rows(self.language, len(table), partial(Column.values, table=table))


class NumberTraining(Training):
    def __init__(self, X: Any, y: Any, sample_weight: Any = None) -> None:
        table = as_table(X)
        numbers, weights = read_numbers(y, len(table)), read_weights(sample_weight, len(table))
        super().__init__(X, table, numbers, weights, labels=())

    def finished(self, rules: RuleList) -> Model:
        """A list of the search, as all the real rows would have it. A rule without any goes."""
        language = self.language
        rules = tidied(rounded(carried_over(rules, language.grammar), self._sampled), language)
        kept = []
        decided = self._rows.evidence.decided(rules, pack(self._weights > 0))
        for rule, rows in zip([*rules.rules, Rule([], rules.default)], decided):
            if rows:
                is_in = unpack(rows, len(self._y))
                outcome = for_real_rows(
                    rule.outcome, self._y[is_in], self._weights[is_in], language
                )
                kept.append(Rule(rule.tests, outcome))
        rules = RuleList(kept[:-1], kept[-1].outcome)
        return Model(rules, self._rows.summed(rules, self._y, self._weights))


class ClassTraining(Training):
    """``costs`` has what an error on a row of each class costs, and ``sample_costs`` the same for a
    row of the sample, which may stand for several.
    """

    def __init__(self, X: Any, y: Any, sample_weight: Any = None, class_weight: Any = None) -> None:
        table = as_table(X)
        self.classes, numbers = read_labels(y, len(table))
        weights = read_weights(sample_weight, len(table))
        self._totals = np.bincount(numbers, weights).astype(float)
        self.costs = class_factors(class_weight, self.classes, self._totals)
        super().__init__(X, table, numbers, weights, plain_labels(self.classes))
        costs = self.costs / self._chances
        self.sample_costs = costs / (costs @ self.sample.shares or 1)

    def finished(self, rules: RuleList, only_labels: bool) -> ClassModel:
        """A list of the search, as all the rows would have it, and not only the sample.

        A rule without rows goes. Rules may merge if their labels, or else their shares, are equal.
        """
        language, before = self.language, None
        rules = rounded(carried_over(rules, language.grammar), self._sampled)
        while True:
            model = self._counted(rules)
            length = size_of(rules), len(rules.rules)
            if length == before:
                return model
            before, kept = length, []
            for rule, label, rows in zip([*rules.rules, Rule([], ())], model.labels, model.rows):
                if rows.any():
                    shares = language.grammar.constant(tuple((rows / rows.sum()).tolist()), Label)
                    kept.append(
                        Rule(rule.tests, language.labels[label] if only_labels else (shares,))
                    )
            rules = tidied(RuleList(kept[:-1], kept[-1].outcome), language)

    def _counted(self, rules: RuleList) -> ClassModel:
        rows = self._rows.counted(rules, self._y, len(self.classes), self._weights)
        # No rule is sure: each counts one more row, which has the whole table's shares.
        shares = (rows + self._totals / self._totals.sum()) * self.costs
        labels = shares.argmax(axis=1).tolist()
        rules = rules.with_outcomes([self.language.labels[label] for label in labels])
        return ClassModel(rules, rows, labels, shares / shares.sum(axis=1, keepdims=True))


def _columns_of(table: pd.DataFrame, is_named: bool, counts: Any) -> list[Column]:
    """Only the rows for which ``counts`` holds can show that a column has missing values."""
    columns = []
    for place, name in enumerate(table.columns.tolist()):
        cells = table.iloc[:, place]
        had_missing = bool(cells.isna().to_numpy()[counts].any())
        columns.append(
            Column(place, name if is_named else f"x{place}", kind_of(cells), had_missing)
        )
    # So the order of a table's columns does not change the result. x10 stays after x9.
    return sorted(columns, key=lambda column: (len(str(column.name)), str(column.name).casefold()))
