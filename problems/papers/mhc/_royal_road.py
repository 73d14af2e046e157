"""Table 1 with its t-tests, and Figures 4 and 5."""

import itertools
from typing import Any

from scipy import stats

from problems.papers._cells import Rounded, mean_cell, number_cell, rate_cell
from problems.papers._report import Report
from problems.papers.mhc._display import at_rate, draw_by_rate
from problems.papers.mhc._protocol import NAMES, PUBLISHED_RUNS, TABLE_1, Row, Scale
from problems.royal_road.experiment import run
from problems.studies import Study

_RATES = (0.0, 0.15, 0.3, 0.45, 0.75, 1.0)


def _settings(scale: Scale, n: int, operator: str, cxpb: float) -> dict[str, Any]:
    size = {"population": scale.population, "generations": scale.road_generations}
    return {"n": n, **at_rate(operator, cxpb), **size, "count_events": True}


def table_1(report: Report, scale: Scale) -> dict[int, Study]:
    """Return the study of each N, whose runs the other tables and figures use too."""
    studies, rows, tests = {}, [], []
    for n, published in TABLE_1.items():
        configurations = {
            NAMES[operator]: _settings(scale, n, operator, row.cxpb)
            for operator, row in published.items()
        }
        study = studies[n] = report.compare(run, configurations, scale.runs)
        rows += [[n, *_cells(study, NAMES[operator], row)] for operator, row in published.items()]
        tests += [[n, *_test(study, published, *pair)] for pair in itertools.combinations(NAMES, 2)]
    measures = ("fitness", "solved", "generations", "blocks")
    report.table(
        "table-1",
        f"Table 1. Royal Road, K=5: means of {scale.runs} runs of {scale.road_generations} "
        "generations, with 95% intervals. Generations are those of the solved runs.",
        ["N", "crossover", "rate", *(text for m in measures for text in (f"{m}, paper", m))],
        rows,
    )
    report.table(
        "table-1-tests",
        "Welch's t-tests for Table 1. The paper's come from its means and deviations. "
        "An unsolved run counts with all its generations.",
        ["N", "first", "second", "measure", "difference, paper", "p, paper", "difference", "p"],
        tests,
    )
    return studies


def _cells(study: Study, name: str, paper: Row) -> list[Any]:
    solved = [record["generations"] for record in study.records[name] if record["solved"]]
    return [
        name,
        paper.cxpb,
        paper.fitness,
        mean_cell(study.values(name, "best"), 0),
        None if paper.success is None else number_cell(paper.success, ".0%"),
        rate_cell(study.values(name, "solved")),
        paper.generations,
        mean_cell(solved, 0),
        number_cell(paper.blocks, ".2f"),
        mean_cell(study.values(name, "blocks"), 2),
    ]


def _test(study: Study, published: dict[str, Row], first: str, second: str) -> list[Any]:
    """Where the paper solved every run, only the generations can differ."""
    measure = "fitness" if published[first].fitness else "generations"
    field = {"fitness": "best"}.get(measure, measure)
    a, b = (
        (getattr(row, measure), getattr(row, f"{measure}_sd"), PUBLISHED_RUNS)
        for row in (published[first], published[second])
    )
    names = NAMES[first], NAMES[second]
    ours = [stats.tmean(study.values(name, field)) for name in names]
    return [
        *names,
        measure,
        round(a[0] - b[0]),
        number_cell(stats.ttest_ind_from_stats(*a, *b, equal_var=False).pvalue, ".2g"),
        Rounded(str(round(ours[0] - ours[1])), value=ours[0] - ours[1]),
        number_cell(study.test(*names, field).welch, ".2g"),
    ]


def figure_4(report: Report, scale: Scale) -> None:
    samples = {}
    for operator, cxpb in itertools.product(NAMES, _RATES):
        runs = scale.runs if cxpb == TABLE_1[16][operator].cxpb else scale.figure_4_runs
        name = NAMES[operator] if cxpb else "no crossover"  # as in Table 1, whose runs it reuses
        study = report.compare(run, {name: _settings(scale, 16, operator, cxpb)}, runs)
        samples[operator, cxpb] = study.values(name, "best")
    report.table(
        "figure-4",
        "Figure 4. Royal Road, N=16, by crossover rate.",
        ["crossover", "rate", "runs", "fitness"],
        [[NAMES[op], cxpb, len(best), mean_cell(best, 0)] for (op, cxpb), best in samples.items()],
    )
    with report.figure("figure-4") as ax:
        draw_by_rate(ax, samples)
        ax.set(title="Royal Road, N=16, K=5", ylabel="best fitness (mean, 95% interval)")


def figure_5(report: Report, study: Study) -> None:
    with report.figure("figure-5") as ax:
        study.draw(ax, "size_by_generation", average="mean")
        ax.set_title("Royal Road, N=16, K=5")
