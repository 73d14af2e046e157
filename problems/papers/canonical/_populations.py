"""Figure 8: the generation of hits, by population size and mutation rate."""

from typing import Any

import numpy as np

from problems.papers._cells import interval_cell, number_cell
from problems.papers._report import Report
from problems.papers.canonical._protocol import (
    CANONICAL_MIXES,
    CONVENTIONAL,
    GENERATIONS,
    POPULATION,
    name,
    settings,
)
from problems.robot import experiment as robot

_POPULATIONS = [100, POPULATION, 400]
_MUTATION_RATES = [40, 90]
_BIN = 5
_HEADER = [
    *("population", "mutation %", "conventional runs", "conventional hits %"),
    *("canonical runs", "canonical hits %", "median hit generation", "quartiles"),
]


def write(report: Report, runs: int, other_runs: int) -> None:
    """The paper's population takes Table 1's ``runs`` a mix, and the others ``other_runs``."""
    rows = []
    shape = len(_MUTATION_RATES), len(_POPULATIONS)
    with report.figure("figure-8", *shape, sharex=True, sharey=True, size=(10, 5.5)) as axes:
        for population, column in zip(_POPULATIONS, axes.T):
            count = runs if population == POPULATION else other_runs
            for mutation, ax in zip(_MUTATION_RATES, column):
                rows.append(_panel(report, population, mutation, count, ax))
        for ax in axes[-1]:
            ax.set(xlabel="generation of the hit", xlim=(0, GENERATIONS))
        for ax in axes[:, 0]:
            ax.set(ylabel="% of runs")
    report.table("figure-8", "Figure 8: all five canonical mixes together", _HEADER, rows)


def _panel(report: Report, population: int, mutation: int, runs: int, ax: Any) -> list[Any]:
    """Draw one histogram, and return its row of the table."""
    mixes = [CONVENTIONAL, *CANONICAL_MIXES]
    configurations = {name(mutation, mix): settings(mutation, mix, population) for mix in mixes}
    conventional, *groups = report.compare(robot.run, configurations, runs).records.values()
    canonical = [record for group in groups for record in group]
    hits = [record["generations"] for record in canonical if record["solved"]]
    share = 100 * len(hits) / len(canonical)

    weights = np.full(len(hits), 100 / len(canonical))
    edges = np.arange(0, GENERATIONS + 1, _BIN) + 0.5
    ax.hist(np.maximum(hits, 1), edges, weights=weights, edgecolor="white")
    ax.set_title(f"population {population}, mutation {mutation}%", fontsize="medium")
    note = f"{share:.0f}% of {len(canonical)} runs hit"
    ax.text(0.97, 0.95, note, transform=ax.transAxes, ha="right", va="top")

    conventional_share = 100 * sum(record["solved"] for record in conventional) / runs
    row = [population, mutation, runs, number_cell(conventional_share, ".0f")]
    row += [len(canonical), number_cell(share, ".0f")]
    if not hits:
        return [*row, None, None]
    low, median, high = np.quantile(hits, [0.25, 0.5, 0.75])
    return [*row, median, interval_cell((low, high), "g")]
