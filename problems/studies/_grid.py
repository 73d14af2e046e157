"""Configurations crossed with problems."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from problems.studies._compare import compare
from problems.studies._paper_table import paper_table
from problems.studies._study import Study
from problems.studies._table import Table, cell
from problems.studies._tables import MEASURES, check_measures, compared, tests_table

Settings = Mapping[str, Mapping[str, Any]]  # by name


def cross(
    run: Callable[..., Mapping[str, Any]],
    configurations: Settings,
    problems: Settings,
    **options: Any,
) -> "Grid":
    """`compare` each configuration on each problem, with the same options, and return a `Grid`.

    A problem is a named dict of settings too, and a run gets both. Runs are stored under the name
    ``PROBLEM: CONFIGURATION``.

    >>> def run(seed, size, step):
    ...     return {"best": seed + size / step}
    >>> steps, sizes = {"slow": {"step": 1}, "fast": {"step": 2}}, {"big": {"size": 40}}
    >>> cross(run, steps, sizes, runs=5, jobs=1).table(maximise=False, baseline="slow")
    problem           slow      fast
    ----------------  --------  ------------
    big               42 (1.6)  *22 (1.6) +*
    wins/ties/losses  baseline  1/0/0
    """
    for label, group in ("configurations", configurations), ("problems", problems):
        is_filled = isinstance(group, Mapping) and group
        if not is_filled or not all(isinstance(each, Mapping) for each in group.values()):
            raise ValueError(f"{label} must map one or more names to dicts of settings")
    crossed = {}
    for problem, given in problems.items():
        for method, settings in configurations.items():
            if both := sorted(given.keys() & settings.keys()):
                raise ValueError(f"{problem!r} and {method!r} both set {', '.join(both)}")
            if (name := f"{problem}: {method}") in crossed:
                raise ValueError(f"two pairs of a problem and a configuration both read {name!r}")
            crossed[name] = {**given, **settings}
    whole, studies = compare(run, crossed, **options), {}
    for problem in problems:
        methods = {f"{problem}: {method}": method for method in configurations}
        failures = [replace(f, name=methods[f.name]) for f in whole.failures if f.name in methods]
        studies[problem] = Study({methods[name]: whole.records[name] for name in methods}, failures)
    return Grid(studies)


@dataclass(frozen=True, repr=False)
class Grid:
    """`studies[problem]` is a `Study` of the methods on that problem.

    `cross` returns one. Make your own if each problem needs its own function, tuning or seeds.
    """

    studies: Mapping[str, Study]

    def __post_init__(self) -> None:
        is_filled = isinstance(self.studies, Mapping) and self.studies
        if not is_filled or not all(isinstance(each, Study) for each in self.studies.values()):
            raise ValueError("studies must map one or more names to studies: Grid({'name': study})")

    def table(
        self,
        field: str = "best",
        *,
        maximise: bool,
        baseline: str | None = None,
        average: str = "mean",
        alpha: float = 0.05,
    ) -> Table:
        """A row for each problem and a column for each method, with each row's best in bold.

        :param maximise: Whether more of ``field`` is better.
        :param baseline: Mark a method ``+`` or ``-`` where it is better or worse than this one,
            by a Holm p below ``alpha``, and end with a row of wins, ties and losses.
        :param average: "mean" with the standard deviation, or "median" with the range.
        """
        if average not in ("median", "mean"):
            raise ValueError(f"average must be 'median' or 'mean', not {average!r}")
        if not 0 < alpha < 1:
            raise ValueError(f"alpha must be between 0 and 1, not {alpha!r}")
        self._check((field,), baseline)
        return paper_table(self.studies, field, 1 if maximise else -1, baseline, average, alpha)

    def tests(self, *fields: str, baseline: str | None = None) -> Table:
        """Each problem's `Study.tests`, in one table. Holm's correction is within a problem."""
        self._check(fields, baseline)
        rows = [
            {"problem": problem, **row}
            for problem, study in self.studies.items()
            if baseline is None or baseline in study.records
            for row in compared(study.records, fields or MEASURES, baseline)
        ]
        return tests_table(rows)

    def to_frame(self) -> Any:
        """Each problem's `Study.to_frame` in one DataFrame, with the problem as its index."""
        import pandas

        frames = [study.to_frame() for study in self.studies.values()]
        index = [problem for problem, frame in zip(self.studies, frames) for _ in frame.index]
        return pandas.concat(frames).set_axis(index)

    def __repr__(self) -> str:
        return "\n\n".join(f"{cell(problem)}\n\n{study}" for problem, study in self.studies.items())

    def _check(self, fields: tuple[str, ...], baseline: str | None) -> None:
        groups = [group for study in self.studies.values() for group in study.records.items()]
        check_measures([run for _, runs in groups for run in runs], fields)
        if baseline is not None and baseline not in dict(groups):
            raise ValueError(f"baseline must be one of {list(dict(groups))}, not {baseline!r}")
