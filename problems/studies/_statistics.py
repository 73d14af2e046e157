"""Intervals, summaries and tests. scipy is imported late, since it takes a second."""

import math
import warnings
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from problems.studies._store import Record

CONFIDENCE = 0.95


def rate_interval(successes: int, runs: int) -> tuple[float, float]:
    """Wilson's 95% interval for a success rate.

    >>> [round(end, 3) for end in rate_interval(100, 100)]
    [0.963, 1.0]
    """
    from scipy import stats

    low, high = stats.binomtest(successes, runs).proportion_ci(CONFIDENCE, method="wilson")
    return float(low), float(high)


def rate_test(successes: int, runs: int, other_successes: int, other_runs: int) -> float:
    """Fisher's exact two-sided p-value for two success rates."""
    from scipy import stats

    counts = [[successes, runs - successes], [other_successes, other_runs - other_successes]]
    return float(stats.fisher_exact(counts).pvalue)


def mean_interval(values: Sequence[float]) -> tuple[float, float]:
    """Student's 95% interval for a mean; NaN for fewer than two values."""
    from scipy import stats

    mean, deviation = _mean_and_deviation(values)
    if len(values) < 2:
        return math.nan, math.nan
    half = float(stats.t.ppf((1 + CONFIDENCE) / 2, len(values) - 1)) * deviation
    return mean - half / math.sqrt(len(values)), mean + half / math.sqrt(len(values))


def measured(records: Sequence[Record], field: str) -> list[float]:
    """A field's values, from the runs that gave one."""
    return [record[field] for record in records if record.get(field) is not None]


def _mean_and_deviation(values: Sequence[float]) -> tuple[float, float]:
    with np.errstate(all="ignore"):  # an infinite fitness has no deviation
        mean = float(np.mean(values)) if len(values) else math.nan
        return mean, float(np.std(values, ddof=1)) if len(values) > 1 else math.nan


def median(values: Sequence[float]) -> float:
    return float(np.median(values)) if values else math.nan


@dataclass(frozen=True)
class Summary:
    """One configuration's finished runs. What they do not tell is NaN, or None for a count."""

    runs: int
    solved: int | None
    success_rate: float
    success_interval: tuple[float, float]
    median_evaluations: float  # of the solved runs
    evaluations_per_success: float  # of all runs, so the cost of restarting until one succeeds
    best_mean: float
    best_sd: float
    best_median: float
    size_mean: float
    size_sd: float

    @classmethod
    def of(cls, records: Sequence[Record]) -> "Summary":
        winners = [record for record in records if record.get("solved")]
        told = bool(measured(records, "solved"))
        spent, best = measured(records, "evaluations"), measured(records, "best")
        return cls(
            len(records),
            len(winners) if told else None,
            len(winners) / len(records) if told else math.nan,
            rate_interval(len(winners), len(records)) if told else (math.nan, math.nan),
            median(measured(winners, "evaluations")),
            sum(spent) / len(winners) if spent and winners else math.nan,
            *_mean_and_deviation(best),
            median(best),
            *_mean_and_deviation(measured(records, "size")),
        )


@dataclass(frozen=True)
class Difference:
    """Two-sided p-values for one field of two configurations; NaN where a test does not apply."""

    welch: float
    rank: float  # Mann-Whitney U

    @classmethod
    def of(cls, first: Sequence[Record], second: Sequence[Record], field: str) -> "Difference":
        from scipy import stats

        a, b = _sample(first, field), _sample(second, field)
        if min(len(a), len(b)) < 2:
            return cls(math.nan, math.nan)
        if len({*a, *b}) == 1:
            return cls(math.nan, 1.0)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", RuntimeWarning)  # a constant or infinite sample
            rank = float(stats.mannwhitneyu(a, b).pvalue)
            if len(set(a)) == len(set(b)) == 1 or not np.isfinite([*a, *b]).all():
                return cls(math.nan, rank)
            return cls(float(stats.ttest_ind(a, b, equal_var=False).pvalue), rank)


def _sample(records: Sequence[Record], field: str) -> list[float]:
    """A run that never succeeded ranks after all that did, however little it spent."""
    return [
        math.inf if field == "evaluations" and not record.get("solved", True) else record[field]
        for record in records
        if record.get(field) is not None
    ]


def success_test(first: Summary, second: Summary) -> float:
    if first.solved is None or second.solved is None:
        return math.nan
    return rate_test(first.solved, first.runs, second.solved, second.runs)
