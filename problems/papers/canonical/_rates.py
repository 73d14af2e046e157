"""Table 1 and Figure 7: hits and average score against the rates."""

from typing import Any

import numpy as np

from problems.papers._cells import interval_cell, number_cell
from problems.papers._report import Report
from problems.papers.canonical._protocol import (
    CANONICAL_MIXES,
    CONVENTIONAL,
    MAX_SCORE,
    MUTATION_RATES,
    PAPER_HITS,
    PAPER_SCORES,
    Mix,
    name,
    settings,
)
from problems.robot import experiment as robot
from problems.studies import Study, mean_interval, rate_test

_ROWS = [(mutation, CONVENTIONAL) for mutation in MUTATION_RATES] + [
    (mutation, mix) for mutation in MUTATION_RATES for mix in CANONICAL_MIXES
]
_HEADER = [
    *("mutation %", "replacement %", "canonical crossover %"),
    *("paper's hits %", "our hits %", "95% CI", "Fisher p"),
    *("paper's score %", "our score %", "95% CI of score"),
]


def write(report: Report, runs: int) -> None:
    study = report.compare(robot.run, {name(*row): settings(*row) for row in _ROWS}, runs)
    title = f"Table 1: 2pillars, crossover 90%, {runs} runs a row"
    report.table("table-1", title, _HEADER, [_row(study, *row) for row in _ROWS])
    with report.figure("figure-7", 2, 2, sharex=True, sharey="row", size=(10, 7)) as axes:
        _draw(study, axes, runs)


def _hits(study: Study, mutation: int, mix: Mix) -> float:
    return 100 * study.summary(name(mutation, mix)).success_rate


def _scores(study: Study, mutation: int, mix: Mix) -> list[float]:
    return [100 * best / MAX_SCORE for best in study.values(name(mutation, mix), "best")]


def _row(study: Study, mutation: int, mix: Mix) -> list[Any]:
    summary, scores = study.summary(name(mutation, mix)), _scores(study, mutation, mix)
    column = MUTATION_RATES.index(mutation)
    paper_hits = PAPER_HITS[mix][column]
    return [
        mutation,
        *mix,
        paper_hits,
        number_cell(_hits(study, mutation, mix), ".0f"),
        interval_cell(np.multiply(100, summary.success_interval), ".0f"),
        number_cell(rate_test(paper_hits, 100, summary.solved or 0, summary.runs), ".2g"),
        number_cell(PAPER_SCORES[mix][column], ".1f"),
        number_cell(float(np.mean(scores)), ".1f"),
        interval_cell(np.clip(mean_interval(scores), 0, 100), ".1f"),
    ]


def _draw(study: Study, axes: Any, runs: int) -> None:
    for mix, marker in zip([*CANONICAL_MIXES, CONVENTIONAL], "o^vsDx"):
        style = {"marker": marker, "markersize": 4, "label": f"{mix[0]} / {mix[1]}"}
        if mix == CONVENTIONAL:
            style.update(color="black", linestyle="--", label="conventional GP")
        hits = [_hits(study, rate, mix) for rate in MUTATION_RATES]
        scores = [np.mean(_scores(study, rate, mix)) for rate in MUTATION_RATES]
        for ax, values in zip(axes.flat, (PAPER_HITS[mix], hits, PAPER_SCORES[mix], scores)):
            ax.plot(MUTATION_RATES, values, **style)
    axes[0, 0].set(title="The paper's Table 1", ylabel="hits, % of runs", ylim=(0, 103))
    axes[0, 1].set(title=f"Ours, {runs} runs a point")
    axes[1, 0].set(ylabel="average best score, % of the maximum")
    for ax in axes[1]:
        ax.set(xlabel="mutation rate, %", xticks=MUTATION_RATES)
    for ax in axes.flat:
        ax.grid(alpha=0.3)
    axes[0, 0].figure.legend(
        handles=axes[0, 0].lines,
        title="canonical replacement / canonical crossover, % of generations",
        loc="outside lower center",
        ncols=6,
    )
