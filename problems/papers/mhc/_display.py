"""Results by crossover rate."""

from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Any

from problems.papers.mhc._protocol import NAMES
from problems.studies import mean_interval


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
