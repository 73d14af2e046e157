"""Means with their intervals, as cells and as curves."""

import math
from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Any

from problems.papers.mhc._protocol import NAMES
from problems.studies import mean_interval, rate_interval


def mean_cell(values: Sequence[float], digits: int) -> str | None:
    if not values:
        return None
    low, high = mean_interval(values)
    interval = "" if math.isnan(low) else f" ({max(0, low):.{digits}f} to {high:.{digits}f})"
    return f"{fmean(values):.{digits}f}{interval}"


def rate_cell(outcomes: Sequence[bool]) -> str:
    low, high = rate_interval(sum(outcomes), len(outcomes))
    return f"{fmean(outcomes):.0%} ({100 * low:.0f} to {100 * high:.0f})"


def at_rate(operator: str, cxpb: float) -> dict[str, Any]:
    """At rate 0 the operators are all alike, and share their runs."""
    return {"operator": operator if cxpb else "none", "cxpb": cxpb}


def draw_by_rate(ax: Any, samples: Mapping[tuple[str, float], Sequence[float]]) -> None:
    for index, (operator, name) in enumerate(NAMES.items()):
        curve = {rate: values for (each, rate), values in samples.items() if each == operator}
        means = [fmean(values) for values in curve.values()]
        errors = [mean_interval(values)[1] - fmean(values) for values in curve.values()]
        rates = [rate + 0.008 * (index - 1) for rate in curve]  # apart, so that all bars show
        ax.errorbar(rates, means, errors, marker="os^"[index], capsize=2, label=name)
    ax.set_xlabel("crossover rate")
    ax.grid(alpha=0.3)
    ax.legend()
