"""Tests and effect sizes for two configurations, and the correction for making many tests."""

import math
import warnings
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from problems.studies._statistics import is_solved, unit_of
from problems.studies._store import Record


@dataclass(frozen=True)
class Difference:
    """What `Study.test` returns. What does not apply is NaN.

    :ivar welch: The two-sided p of Welch's t-test.
    :ivar rank: The two-sided p of the Mann-Whitney U test.
    :ivar effect: Vargha and Delaney's A: the chance that a run of the first configuration has the
        larger value, with ties counting half.
    """

    welch: float
    rank: float
    effect: float = math.nan

    @classmethod
    def of(cls, first: Sequence[Record], second: Sequence[Record], field: str) -> "Difference":
        from scipy import stats

        a, b = np.array(sample(first, field), float), np.array(sample(second, field), float)
        both = np.concatenate([a, b])
        if min(len(a), len(b)) < 2 or np.isnan(both).any():
            return cls(math.nan, math.nan)
        if len(set(both)) == 1:
            return cls(math.nan, 1.0, 0.5)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", RuntimeWarning)  # a constant or infinite sample
            ranks = stats.mannwhitneyu(a, b)
            rank, effect = float(ranks.pvalue), float(ranks.statistic) / (len(a) * len(b))
            if len(set(a)) == len(set(b)) == 1 or not np.isfinite(both).all():
                return cls(math.nan, rank, effect)
            unit = unit_of(both)  # scipy squares the variances
            welch = stats.ttest_ind(a / unit, b / unit, equal_var=False)
            return cls(float(welch.pvalue), rank, effect)


def sample(records: Sequence[Record], field: str) -> list[float]:
    """A run that never succeeded ranks after all that did, however little it spent."""
    return [
        math.inf if field == "evaluations" and _gave_up(record) else record[field]
        for record in records
        if record.get(field) is not None
    ]


def _gave_up(record: Record) -> bool:
    return record.get("solved") is not None and not is_solved(record)


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's step-down correction. A NaN is no test, and stays NaN.

    >>> holm([0.04, 0.01, 0.03])
    [0.06, 0.03, 0.06]
    """
    order = sorted((i for i, p in enumerate(p_values) if p == p), key=p_values.__getitem__)
    corrected, so_far = [math.nan] * len(p_values), 0.0
    for rank, index in enumerate(order):
        corrected[index] = so_far = max(so_far, min(1.0, (len(order) - rank) * p_values[index]))
    return corrected
