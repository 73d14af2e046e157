"""Figures 2 and 3, and the share of HDF runs that are solved."""

import itertools
from statistics import fmean, median

from problems.hdf.experiment import run
from problems.papers._cells import mean_cell, rate_cell
from problems.papers._report import Report
from problems.papers.mhc._display import at_rate, draw_by_rate
from problems.papers.mhc._protocol import HDF_SOLVED, NAMES, Scale
from problems.studies import Study

_RATES = (0.0, 0.15, 0.45, 0.75, 1.0)
_TITLE = "HDF, N=16, size 80"
_GENERATION = 50  # at which the paper compares


def figures_2_and_3(report: Report, scale: Scale) -> None:
    def study(choices: dict[str, tuple[str, float]], generations: int) -> Study:
        size = {"population": scale.population, "generations": generations}
        configurations = {name: {**at_rate(*choice), **size} for name, choice in choices.items()}
        return report.compare(run, configurations, scale.runs)

    grid = {f"{NAMES[op]} at {rate}": (op, rate) for op, rate in itertools.product(NAMES, _RATES)}
    by_rate = study(grid, _GENERATION)
    report.table(
        "figure-2",
        f"Figure 2. {_TITLE}, at generation {_GENERATION}, by crossover rate.",
        ["crossover", "fitness", "solved"],
        [
            [name, mean_cell(by_rate.values(name, "best"), 2), _solved(by_rate, name, _GENERATION)]
            for name in grid
        ],
    )
    with report.figure("figure-2") as ax:
        draw_by_rate(ax, {choice: by_rate.values(name, "best") for name, choice in grid.items()})
        ax.set(title=f"{_TITLE}, generation {_GENERATION}", ylabel="distance (mean, 95% interval)")

    def cost(name: str) -> list[float]:
        return [fmean(by_rate.values(name, field)) for field in ("best", "evaluations")]

    best_names = [
        min((name for name, (op, rate) in grid.items() if op == operator and rate), key=cost)
        for operator in NAMES
    ]
    choices = {**{name: grid[name] for name in best_names}, "no crossover": ("none", 0.0)}
    longer = study(choices, 2 * _GENERATION)
    report.table(
        "figure-3",
        f"Figure 3. {_TITLE}, at each crossover's best rate above 0: runs solved.",
        ["crossover", "by generation 50, paper", "by 50", "by 100", "median generation if solved"],
        [
            [
                name,
                HDF_SOLVED.get(operator),
                _solved(longer, name, _GENERATION),
                _solved(longer, name, 2 * _GENERATION),
                _median_generation(longer, name),
            ]
            for name, (operator, _) in choices.items()
        ],
    )
    with report.figure("figure-3") as ax:
        longer.draw(ax, average="mean")
        ax.set(title=_TITLE, ylabel="distance to the target (mean, quartiles)")


def _solved(study: Study, name: str, generation: int) -> str:
    records = study.records[name]
    return rate_cell([each["solved"] and each["generations"] <= generation for each in records])


def _median_generation(study: Study, name: str) -> float | None:
    solved = [record["generations"] for record in study.records[name] if record["solved"]]
    return median(solved) if solved else None
