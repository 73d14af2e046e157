"""Many seeded runs of named configurations, with statistics, plots and a resumable store.

``_compare`` takes a study through these stages:

1. ``_identity`` digests all that each configuration can reach.
2. ``_store`` reads the folder, ``_folder`` sorts its runs by configuration, and ``_reuse`` decides
   which of them still hold.
3. ``_running`` carries out the rest: here, on workers or on Dask.
4. ``_study`` holds the records, and has ``_tables`` and ``_curves`` show them.
"""

from problems.studies._compare import compare
from problems.studies._differences import Difference
from problems.studies._plots import check_figure_path, figure
from problems.studies._statistics import Summary, mean_interval, rate_interval, rate_test
from problems.studies._store import StudyError, read_runs
from problems.studies._study import Failure, Study
from problems.studies._table import Table

__all__ = [
    "Difference",
    "Failure",
    "Study",
    "StudyError",
    "Summary",
    "Table",
    "check_figure_path",
    "compare",
    "figure",
    "mean_interval",
    "rate_interval",
    "rate_test",
    "read_runs",
]
