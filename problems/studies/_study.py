"""The result of ``compare``: records by configuration, and the tables and plots made of them."""

import itertools
import math
import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from problems.studies._plots import draw_curves, figure
from problems.studies._statistics import Difference, Summary, measured, median, success_test
from problems.studies._store import Record
from problems.studies._table import Table, cell


@dataclass(frozen=True)
class Failure:
    """A run that raised. It counts in no statistic, and the same study tries it again."""

    name: str
    seed: int
    error: str
    traceback: str


def failure_lines(failures: Sequence[Failure]) -> list[str]:
    """One line for each configuration and error, with its seeds."""
    seeds: dict[tuple[str, str], list[int]] = {}
    for failure in failures:
        seeds.setdefault((failure.name, failure.error), []).append(failure.seed)
    return [f"{error} ({name}, {_seed_list(group)})" for (name, error), group in seeds.items()]


def _seed_list(seeds: list[int]) -> str:
    if len(seeds) > 2 and seeds[-1] - seeds[0] == len(seeds) - 1:
        return f"seeds {seeds[0]} to {seeds[-1]}"
    return f"seed{'s' * (len(seeds) > 1)} {', '.join(map(str, seeds))}"


@dataclass(frozen=True, repr=False)
class Study:
    """``records[name]`` holds a configuration's runs in order of seed. Print it for the tables."""

    records: dict[str, list[Record]]
    failures: Sequence[Failure] = ()

    def select(self, *names: str) -> "Study":
        """The study of these configurations alone."""
        failures = [failure for failure in self.failures if failure.name in names]
        return Study({name: self.records[name] for name in names}, failures)

    def values(self, name: str, field: str) -> list[Any]:
        """One field of a configuration's runs."""
        return measured(self.records[name], field)

    def summary(self, name: str) -> Summary:
        return Summary.of(self.records[name])

    def test(self, first: str, second: str, field: str = "best") -> Difference:
        """Welch's t-test and the Mann-Whitney rank test on any numeric field."""
        return Difference.of(self.records[first], self.records[second], field)

    def table(self, *fields: str) -> Table:
        """A row for each configuration, with the median of any further ``fields``."""
        rows = [
            {
                "configuration": name,
                **_summary_cells(self.summary(name)),
                **{f"{field} (median)": median(self.values(name, field)) for field in fields},
            }
            for name in self.records
        ]
        return _without_empty_columns(rows)

    def tests(self, *fields: str) -> Table:
        """P-values for each pair of configurations, not corrected for their number."""
        summaries = {name: self.summary(name) for name in self.records}
        rows: list[list[Any]] = []
        for first, second in itertools.combinations(self.records, 2):
            fisher = success_test(summaries[first], summaries[second])
            p_values = {"solved": (math.nan, math.nan, fisher)}
            for field in ("evaluations", "best", "size", *fields):
                difference = self.test(first, second, field)
                p_values[field] = (difference.welch, difference.rank, math.nan)
            rows += [
                [first, second, field, *(float(f"{p:.2g}") for p in values)]
                for field, values in p_values.items()
                if not all(map(math.isnan, values))
            ]
        return Table(["first", "second", "measure", "Welch p", "rank p", "Fisher p"], rows)

    def draw(self, ax: Any, field: str = "best_by_generation", *, average: str = "median") -> None:
        """Draw a field that is a list by generation on matplotlib axes."""
        draw_curves(self.records, field, ax, average)

    def plot(self, path: str | os.PathLike[str]) -> None:
        """Save fitness and, if the runs gave it, size by generation."""
        fields = ["best_by_generation"]
        if any(self.values(name, "size_by_generation") for name in self.records):
            fields.append("size_by_generation")
        with figure(path, 1, len(fields), squeeze=False) as axes:
            for ax, field in zip(axes[0], fields):
                self.draw(ax, field)

    def text(self, *fields: str) -> str:
        """The table, the tests and the failures, as ``print`` shows them."""
        tests = self.tests(*fields)
        parts = [str(self.table(*fields)), str(tests) if tests.rows else ""]
        parts.append("\n".join(f"failed: {line}" for line in failure_lines(self.failures)))
        return "\n\n".join(filter(None, parts))

    __repr__ = text


def _summary_cells(summary: Summary) -> dict[str, Any]:
    low, high = summary.success_interval
    places = len(str(max(summary.runs - 1, 10))) - 2  # enough to tell one failure from none
    rate = f"{summary.success_rate:.{places}%} ({100 * low:.{places}f} to {100 * high:.{places}f})"
    return {
        "runs": summary.runs,
        "solved": summary.solved,
        "rate (95% CI)": None if summary.solved is None else rate,
        "evals if solved": summary.median_evaluations,
        "evals per success": summary.evaluations_per_success,
        "best (sd)": _with_deviation(summary.best_mean, summary.best_sd),
        "size (sd)": _with_deviation(summary.size_mean, summary.size_sd),
    }


def _with_deviation(mean: float, deviation: float) -> str | None:
    return None if math.isnan(mean) else f"{cell(mean)} ({cell(deviation)})"


def _without_empty_columns(rows: list[dict[str, Any]]) -> Table:
    header = [
        column
        for column in rows[0]
        if column in ("configuration", "best (sd)") or any(cell(row[column]) != "-" for row in rows)
    ]
    return Table(header, [[row[column] for column in header] for row in rows])
