"""Intervals and summaries. scipy is imported late, since it takes a second."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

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

    middle, deviation = mean_and_deviation(values)
    if len(values) < 2:
        return math.nan, math.nan
    error = deviation / math.sqrt(len(values))
    half = float(stats.t.ppf((1 + CONFIDENCE) / 2, len(values) - 1)) * error
    return middle - half, middle + half


def measured(records: Sequence[Record], field: str) -> list[float]:
    """A field's values, from the runs that gave one."""
    if not isinstance(field, str):
        raise TypeError(f"a field must be one name, not {field!r}. Pass several one by one")
    return [record[field] for record in records if record.get(field) is not None]


def unit_of(values: Any) -> Any:
    """A power of two near the largest finite value. In this unit, squares stay in range."""
    largest = np.max(np.abs(values), axis=0, initial=0, where=np.isfinite(values))
    return np.ldexp(1.0, np.frexp(largest)[1] - 1)


def mean(values: Any) -> Any:
    """Along the first axis, without overflow."""
    with np.errstate(invalid="ignore"):
        unit = unit_of(values)
        return np.mean(values / unit, axis=0) * unit


def quantile(values: Any, share: float) -> Any:
    """Along the first axis. Unlike numpy's, it is finite if the values beside it are."""
    ordered = np.sort(values, axis=0)
    place = share * (len(ordered) - 1)
    low, high, weight = ordered[math.floor(place)], ordered[math.ceil(place)], place % 1
    with np.errstate(invalid="ignore"):
        between = np.where(low == high, low, low * (1 - weight) + high * weight)
    return np.where(np.isnan(ordered[-1]), math.nan, between)


def mean_and_deviation(values: Sequence[float]) -> tuple[float, float]:
    sample = np.array(values, float)
    if len(sample) < 2:
        return float(sample[0]) if len(sample) else math.nan, math.nan
    with np.errstate(all="ignore"):  # an infinite fitness has no deviation
        unit = unit_of(sample)
        return float(mean(sample)), float(np.std(sample / unit, ddof=1) * unit)


def median(values: Sequence[float]) -> float:
    return float(quantile(np.array(values, float), 0.5)) if values else math.nan


def why_no_figure(values: Sequence[float]) -> str:
    """What spoils a mean or a median of these values, if anything does."""
    if count := sum(value != value for value in values):
        return f"NaN in {count} of {len(values)} runs"
    return "both inf and -inf" if math.inf in values and -math.inf in values else ""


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
        winners = [record for record in records if is_solved(record)]
        told = bool(measured(records, "solved"))
        spent, best = measured(records, "evaluations"), measured(records, "best")
        return cls(
            len(records),
            len(winners) if told else None,
            len(winners) / len(records) if told else math.nan,
            rate_interval(len(winners), len(records)) if told else (math.nan, math.nan),
            median(measured(winners, "evaluations")),
            sum(spent) / len(winners) if spent and winners else math.nan,
            *mean_and_deviation(best),
            median(best),
            *mean_and_deviation(measured(records, "size")),
        )


def is_solved(record: Record) -> bool:
    """NaN is never a success, as the verdict or as the fitness."""
    solved, best = record.get("solved"), record.get("best")
    return bool(solved) and solved == solved and best == best
