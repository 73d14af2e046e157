"""Many seeded runs of named configurations, with statistics, plots and a resumable store."""

from problems.studies._compare import compare
from problems.studies._differences import Difference
from problems.studies._grid import Grid, cross
from problems.studies._plots import check_figure_path, figure
from problems.studies._statistics import Summary, mean_interval, rate_interval, rate_test
from problems.studies._store import StudyError, read_runs
from problems.studies._study import Failure, Study
from problems.studies._table import Table

__all__ = [
    "Difference",
    "Failure",
    "Grid",
    "Study",
    "StudyError",
    "Summary",
    "Table",
    "check_figure_path",
    "compare",
    "cross",
    "figure",
    "mean_interval",
    "rate_interval",
    "rate_test",
    "read_runs",
]
