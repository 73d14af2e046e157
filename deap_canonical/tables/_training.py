"""A table with labels, made ready for the operators."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from .._rules.rule_list import RuleList
from ._columns import Column, kind_of
from ._finish import finished
from ._inputs import (
    as_table,
    can_go_by_name,
    class_factors,
    plain_labels,
    read_labels,
    read_weights,
)
from ._language import Language
from ._model import Model, Rows
from ._sample import draw_sample


class Training:
    """``columns`` are in the order of the set's arguments, which is that of their names."""

    def __init__(self, X: Any, y: Any, sample_weight: Any = None, class_weight: Any = None) -> None:
        table = as_table(X)
        self.classes, self._numbers = read_labels(y, len(table))
        counts = read_weights(sample_weight, len(table))
        factors = class_factors(class_weight, self.classes, np.bincount(self._numbers, counts))
        self._weights = counts * factors[self._numbers]
        self.columns = _columns_of(table, is_named=table is X)
        self.by_name = table is X and can_go_by_name(table.columns)
        self.language = Language(self.columns, plain_labels(self.classes))
        self.sample = draw_sample(table, self.columns, self._numbers, counts, factors)
        sampled = dict(zip(self.columns, self.sample.values))
        self._sampled = Rows(self.language, len(self.sample.labels), sampled.__getitem__)
        self._rows = Rows(self.language, len(table), partial(Column.values, table=table))

    def finished(self, rules: RuleList) -> Model:
        """A list of the search, as all the rows would have it, and not only the sample."""
        return finished(rules, self._sampled, self._rows, self._numbers, self._weights)


def _columns_of(table: pd.DataFrame, is_named: bool) -> list[Column]:
    names = table.columns.tolist() if is_named else [f"x{place}" for place in table.columns]
    columns = [Column(i, name, kind_of(table.iloc[:, i])) for i, name in enumerate(names)]
    # So the order of a table's columns does not change the result. x10 stays after x9.
    return sorted(columns, key=lambda column: (len(str(column.name)), str(column.name).casefold()))
