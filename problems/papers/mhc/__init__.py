"""The experiments of Defoin Platel, Clergue and Collard (2003)."""

from problems.papers._report import Report
from problems.papers.mhc import _events, _hdf, _royal_road
from problems.papers.mhc._protocol import FULL, QUICK

__all__ = ["reproduce"]


def reproduce(report: Report, *, quick: bool) -> None:
    """Write Tables 1 and 2 and Figures 2 to 6."""
    scale = QUICK if quick else FULL
    best = _royal_road.table_1(report, scale)
    _events.table_2(report, best)
    _hdf.figures_2_and_3(report, scale)
    _royal_road.figure_4(report, scale)
    _royal_road.figure_5(report, best[16])
    _events.figure_6(report, best[8])
