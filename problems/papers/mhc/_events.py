"""Table 2 and Figure 6: what crossover does to fitness, in the runs of Table 1."""

from collections import Counter, defaultdict
from typing import Any

from deap_mhc import CrossoverEvents
from problems.papers._cells import mean_cell
from problems.papers._report import Report
from problems.papers.mhc._protocol import NAMES, TABLE_2
from problems.studies import Study

KINDS = CrossoverEvents.KINDS
_FEWEST_EVENTS = 100  # behind a point of Figure 6


def _percentages(study: Study, name: str, field: str, kind: str) -> list[float]:
    """One for each run."""
    return [
        100 * sum(row[kind] for row in rows) / sum(row[each] for row in rows for each in KINDS)
        for rows in study.values(name, field)
        if rows
    ]


def table_2(report: Report, studies: dict[int, Study]) -> None:
    rows = []
    for n in (8, 16):
        for operator, name in NAMES.items():
            row: list[Any] = [n, name]
            for kind, published in zip(KINDS, TABLE_2.get((n, operator), [None] * 3)):
                row += [published, mean_cell(_percentages(studies[n], name, "events", kind), 2)]
            alone = _percentages(studies[n], name, "child_events", "deleterious")
            rows.append([*row, mean_cell(alone, 2)])
    columns = [text for kind in KINDS for text in (f"{kind}, paper", kind)]
    report.table(
        "table-2",
        "Table 2. Crossover events in percent: means over the runs, with 95% intervals.",
        ["N", "crossover", *columns, "deleterious, by one child"],
        rows,
    )


def figure_6(report: Report, study: Study) -> None:
    with report.figure("figure-6", 1, len(KINDS), size=(11, 3.6)) as axes:
        for marker, name in zip("os^", study.records):
            by_blocks: defaultdict[float, Counter[str]] = defaultdict(Counter)
            for record in study.records[name]:
                for row in record["events"]:
                    by_blocks[row["blocks"]].update({kind: row[kind] for kind in KINDS})
            # Parents that differ in their number of blocks are rare, and would make a saw of it.
            levels = [
                blocks
                for blocks in sorted(by_blocks)
                if blocks % 1 == 0 and by_blocks[blocks].total() >= _FEWEST_EVENTS
            ]
            for ax, kind in zip(axes, KINDS):
                shares = [100 * by_blocks[at][kind] / by_blocks[at].total() for at in levels]
                ax.plot(levels, shares, marker=marker, label=name)
        for ax, kind in zip(axes, KINDS):
            ax.set(title=kind, xlabel="blocks in the parents (N=8, K=5)")
            ax.grid(alpha=0.3)
        axes[0].set_ylabel("% of crossovers")
        axes[0].legend()
