"""The result of ``compare``: records by configuration, and the tables and plots made of them."""

import html
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from deap_mhc._shared.plotting import PicturePath, axes
from problems.studies._curves import draw_curves
from problems.studies._differences import Difference
from problems.studies._labels import describe
from problems.studies._plots import check_figure_path, new_figure, save_figure
from problems.studies._statistics import Summary, measured
from problems.studies._store import BOOKKEEPING, Record
from problems.studies._table import NO_MATH, Table
from problems.studies._tables import MEASURES, check_measures, compared, summary_table, tests_table


@dataclass(frozen=True)
class Failure:
    """A run that gave no result."""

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
    """What `compare` returns. `records[name]` holds a configuration's runs in order of seed.

    >>> study = Study({"a": [{"best": 1}, {"best": 2}], "b": [{"best": 3}, {"best": 5}]})
    >>> study.table()
    configuration  runs  best (sd)
    -------------  ----  ------------
    a              2     1.5 (0.7071)
    b              2     4 (1.414)
    >>> study.test("a", "b").effect
    0.0
    """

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
        """The numbers behind a configuration's row of the table."""
        return Summary.of(self.records[name])

    def test(self, first: str, second: str, field: str = "best") -> Difference:
        """The `Difference` between two configurations in any numeric field."""
        return Difference.of(self.records[first], self.records[second], field)

    def table(self, *fields: str) -> Table:
        """A row for each configuration, with the median of any further ``fields``."""
        return summary_table(self.records, [failure.name for failure in self.failures], fields)

    def tests(self, *fields: str, baseline: str | None = None) -> Table:
        """For each pair and measure: p-values, the effect size, and Holm's corrected p.

        :param fields: The measures, by default `solved`, `evaluations`, `best` and `size`.
        :param baseline: Test only this configuration against each other one.
        """
        check_measures([run for runs in self.records.values() for run in runs], fields)
        return tests_table(compared(self.records, fields or MEASURES, baseline))

    def to_frame(self) -> Any:
        """A DataFrame with each run's configuration, seed, fields and settings."""
        import pandas

        runs = [(name, run) for name, group in self.records.items() for run in group]
        taken = {"configuration"}.union(*(run for _, run in runs))
        rows = []
        for name, run in runs:
            row = {"configuration": name}
            for key, value in run.items():
                if key not in BOOKKEEPING:
                    row["run.configuration" if key == "configuration" else key] = value
            for key, value in describe(run.get("settings", {})).items():
                row[f"settings.{key}" if key in taken else key] = value
            rows.append(row)
        return pandas.DataFrame(rows)

    def draw(
        self,
        ax: Any,
        field: str = "best_by_generation",
        *,
        average: str = "median",
        by: str = "generation",
    ) -> None:
        """Draw one field's curves on matplotlib axes."""
        draw_curves(self.records, field, ax, average, by)

    def plot(
        self,
        path: PicturePath = None,
        ax: Any = None,
        *,
        average: str = "median",
        by: str = "generation",
    ) -> Any:
        """Draw the curves of fitness and size, and return their figure.

        :param path: Where to save the figure.
        :param ax: Axes to draw the fitness on, and to return, in place of a new figure.
        :param average: "median" or "mean".
        :param by: "generation" or "evaluations".
        """
        if ax is not None:
            with axes(path, ax):
                self.draw(ax, "best_by_generation", average=average, by=by)
            return ax
        if path is not None:
            check_figure_path(path)
        fields = ["best_by_generation"]
        if any(any(self.values(name, "size_by_generation")) for name in self.records):
            fields.append("size_by_generation")
        drawing = new_figure(1, len(fields))
        for ax, curve in zip(drawing.subplots(1, len(fields), squeeze=False)[0], fields):
            self.draw(ax, curve, average=average, by=by)
        if path is not None:
            save_figure(drawing, path)
        return drawing

    def text(self, *fields: str) -> str:
        """The table, the tests and the failures, with any ``fields`` as further measures."""
        parts = [*map(str, self._tables(fields)), "\n".join(self._failure_lines())]
        return "\n\n".join(filter(None, parts))

    def __repr__(self) -> str:
        return self.text()

    def _repr_html_(self) -> str:
        lines = self._failure_lines()
        notes = [f'<p class="{NO_MATH}">{html.escape(line)}</p>' for line in lines]
        return "\n".join([*(table.html() for table in self._tables(())), *notes])

    def _tables(self, fields: Sequence[str]) -> list[Table]:
        tests = tests_table(compared(self.records, (*MEASURES, *fields), None))
        return [table for table in (self.table(*fields), tests) if table.rows]

    def _failure_lines(self) -> list[str]:
        return [f"failed: {line}" for line in failure_lines(self.failures)]
