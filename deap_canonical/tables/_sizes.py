"""The best list of each size: which to keep, and how to score and show them."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from .._variation.goals import Floats
from ._model import ERROR, MEAN, SPREAD, WEIGHT, ClassModel


def best_of_each_size(
    models: list[Any], chosen: int, loss: Callable[[Floats], float]
) -> tuple[list[Any], int]:
    """Ever longer and better lists, and the place of the chosen one or of its better."""
    kept: list[Any] = []
    for model in sorted(models, key=lambda each: (each.size, round(loss(each.rows), 9))):
        if not kept or loss(model.rows) < loss(kept[-1].rows) - 1e-9:
            kept.append(model)
    return kept, sum(model.size <= models[chosen].size for model in kept) - 1


def r_squared(rows: Floats) -> float:
    """Of a list of formulas. If the targets are all equal, it is 1 for a perfect fit, or else 0."""
    mean = np.average(rows[:, MEAN], weights=rows[:, WEIGHT])
    spread = rows[:, SPREAD].sum() + rows[:, WEIGHT] @ np.square(rows[:, MEAN] - mean)
    error = rows[:, ERROR].sum()
    return float(1 - error / spread if spread else not error)


def accuracy(model: ClassModel, rows: Floats) -> float:
    return float(rows[range(len(rows)), model.labels].sum() / rows.sum())


def auc(model: ClassModel, rows: Floats) -> float:
    """The mean over the classes, of the chance that one of its rows ranks above another class's."""
    found = []
    for shares, own in zip(model.shares.T, rows.T):
        others = rows.sum(axis=1) - own
        if own.any() and others.any():
            wins = (np.sign(shares[:, None] - shares) + 1) / 2
            found.append(own @ wins @ others / own.sum() / others.sum())
    return float(np.mean(found)) if found else math.nan


def draw_sizes(table: pd.DataFrame, score: str, ax: Any) -> None:
    table.filter(like=score).plot(ax=ax, marker="o", ylabel=score)
    ax.axvline(table["chosen"].idxmax(), color="grey", linestyle=":", label="chosen")
    ax.xaxis.get_major_locator().set_params(integer=True)
    ax.legend()
