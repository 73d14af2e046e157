"""A table with labels, made ready for the operators."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from deap import gp
from numpy.typing import NDArray

from .._logic.logic import Logic
from ._columns import Column, kind_of
from ._finish import counted, read_tree, rounded, tidied, without_idle_missing
from ._inputs import as_table, can_go_by_name, class_factors, read_labels, read_weights
from ._language import primitive_set
from ._model import Model, ValuesOf
from ._sample import draw_sample


class Training:
    """``columns`` are in the order of the set's arguments, which is that of their names."""

    def __init__(self, X: Any, y: Any, sample_weight: Any = None, class_weight: Any = None) -> None:
        table = as_table(X)
        self.classes, self._numbers = read_labels(y, len(table))
        counts = read_weights(sample_weight, len(table))
        factors = class_factors(class_weight, self.classes, np.bincount(self._numbers, counts))
        self._weights, self._values = counts * factors[self._numbers], ValuesOf(table)
        self.columns = _columns_of(table, is_named=table is X)
        self.by_name = table is X and can_go_by_name(table.columns)
        self.pset = primitive_set(self.columns, plain_labels(self.classes))
        self.sample = draw_sample(table, self.columns, self._numbers, counts, factors)

    def as_written(self, tree: gp.PrimitiveTree, logic: Logic) -> Model:
        """A plain list's own rules, with short thresholds."""
        model = read_tree(tree, logic, self.columns)
        return rounded(model, dict(zip(self.columns, self.sample.values)))

    def counted(self, model: Model) -> Model:
        return counted(model, self._values, self._numbers, self._weights, len(self.classes))

    def finished(self, model: Model) -> Model:
        """The rules as all the rows would have them, and not only the sample."""
        model = self.counted(model)
        while (tidy := tidied(model)) != model:
            model = self.counted(tidy)
        return without_idle_missing(model)


def _columns_of(table: pd.DataFrame, is_named: bool) -> list[Column]:
    names = table.columns.tolist() if is_named else [f"x{place}" for place in table.columns]
    columns = [Column(i, name, kind_of(table.iloc[:, i])) for i, name in enumerate(names)]
    # So the order of a table's columns does not change the result. x10 stays after x9.
    return sorted(columns, key=lambda column: (len(str(column.name)), str(column.name).casefold()))


def plain_labels(classes: NDArray[Any]) -> Sequence[Any]:
    """The classes as values that can be written in Python, or else as their text."""
    values = [each.item() if isinstance(each, np.generic) else each for each in classes.tolist()]
    is_plain = classes.dtype.kind not in "mM" and all(
        type(v) in (str, int, float, bool) for v in values
    )
    if is_plain:
        return values
    texts = [str(each) for each in pd.Index(classes, tupleize_cols=False)]
    return texts if len(set(texts)) == len(texts) else [*map(repr, values)]
