"""Bearpark and Keane, "Canonical Representation in Genetic Programming" (2008)."""

from problems.papers._report import Report
from problems.papers.canonical import _populations, _rates, _trees


def reproduce(report: Report, *, quick: bool) -> None:
    runs = 3 if quick else 100
    _rates.write(report, runs)
    _populations.write(report, runs, other_runs=1 if quick else 20)
    _trees.write(report, runs)
